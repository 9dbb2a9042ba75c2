"""The sum or the product of two kernels, each with its own parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix
from svmstudio.engine.kernels.base import Kernel
from svmstudio.engine.parameters import Choice, Option, Values

SIDES = ("first", "second")


@dataclass(frozen=True)
class Combination(Kernel):
    """Parameters are named "first.kernel", "first.gamma", "second.kernel" and so on."""

    parts: ClassVar[dict[str, type[Kernel]]] = {}
    join: ClassVar[np.ufunc]

    first: Kernel
    second: Kernel

    @classmethod
    def of(cls, kernels: Sequence[type[Kernel]]) -> type[Self]:
        """Offer these kernels on each side."""
        cls.parts = {kernel.key: kernel for kernel in kernels}
        cls.parameters = tuple(map(_side, SIDES, ("rbf", "linear"), [kernels] * 2))
        return cls

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        def part(side: str) -> Kernel:
            own = {n.partition(".")[2]: v for n, v in values.items() if n.startswith(f"{side}.")}
            return cls.parts[own["kernel"]].fitted(own, x)

        return cls(*map(part, SIDES))

    def setting(self, name: str) -> float | None:
        side, _, own = name.partition(".")
        return (self.first if side == SIDES[0] else self.second).setting(own)

    @property
    def definite(self) -> bool:
        return self.first.definite and self.second.definite

    def cost(self, features: float) -> float:
        return self.first.cost(features) + self.second.cost(features) + 10

    def diagonal(self, x: Matrix) -> Floats:
        return np.asarray(self.join(self.first.diagonal(x), self.second.diagonal(x)))

    def block(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints) -> Floats:
        result = self.first.block(a, rows, b, columns)
        self.join(result, self.second.block(a, rows, b, columns), out=result)
        return result


def _side(side: str, default: str, kernels: Sequence[type[Kernel]]) -> Choice:
    options = (
        Option(
            k.key, k.label, k.help, tuple(replace(p, name=f"{side}.{p.name}") for p in k.parameters)
        )
        for k in kernels
    )
    return Choice(
        name=f"{side}.kernel",
        label=side.title(),
        help=f"The {side} of the two kernels.",
        default=default,
        options=tuple(options),
    )


class Sum(Combination):
    key = "sum"
    label = "Sum of two"
    help = "Adds two kernels, such as a straight trend and local bends."
    join = np.add

    @property
    def grid_cost(self) -> float:
        return self.first.grid_cost + self.second.grid_cost

    def product(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints, weights: Floats) -> Floats:
        operands = a, rows, b, columns, weights
        return self.first.product(*operands) + self.second.product(*operands)

    def on_grid(self, xs: Floats, ys: Floats, vectors: Floats, weights: Floats) -> Floats:
        operands = xs, ys, vectors, weights
        return self.first.on_grid(*operands) + self.second.on_grid(*operands)


class Product(Combination):
    key = "product"
    label = "Product of two"
    help = "Multiplies two kernels: points are alike only if both find them so."
    join = np.multiply
