"""What every kernel can do, given its formula."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from svmstudio.engine import native
from svmstudio.engine.arrays import Floats, Ints, Matrix, dense, is_dense
from svmstudio.engine.kernels.loops import Formula, sweep
from svmstudio.engine.parameters import Number, Parameter, Values

_WIDE = 256  # features beyond which a matrix product beats the compiled loop
_CHUNK = 1 << 20  # kernel values held at once
_NO_WEIGHTS = np.empty(0)

GAMMA = Number(
    name="gamma",
    label="γ",
    help="How local the kernel is. A larger γ bends the boundary around single points.",
    default=None,
    automatic="1 / (features × variance)",
    low=1e-3,
    high=1e3,
    log=True,
)


def gamma_for(values: Values, x: Matrix) -> float:
    """The chosen γ, or scikit-learn's "scale" rule where it is left automatic."""
    if values["gamma"] is not None:
        return float(values["gamma"])
    variance = x.var() if is_dense(x) else x.multiply(x).mean() - x.mean() ** 2
    return float(1 / (x.shape[1] * variance)) if variance > 0 else 1.0


def grid_points(xs: Floats, ys: Floats) -> Floats:
    """(len(ys) · len(xs), 2), with x running fastest."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


@dataclass(frozen=True)
class Kernel(ABC):
    key: ClassVar[str]
    label: ClassVar[str]
    help: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]] = ()

    @classmethod
    @abstractmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        """The kernel for these settings, with automatic ones learned from the training rows."""

    @property
    @abstractmethod
    def formula(self) -> Formula: ...

    def setting(self, name: str) -> float | None:
        """The value in use for one of its parameters."""
        return getattr(self, name, None)

    def totals(self, a: Matrix, b: Matrix) -> Floats:
        """The formula folded over all features, (len(a), len(b)), without compiled code."""
        return self._folded(dense(a)[:, None, :], dense(b)[None, :, :])

    def _folded(self, a: Floats, b: Floats) -> Floats:
        formula = self.formula
        total = np.array(formula.start())
        for k in range(a.shape[-1]):
            total = formula.fold(total, a[..., k], b[..., k])
        return total

    def diagonal(self, x: Matrix) -> Floats:
        return np.asarray(self.formula.finish(self._folded(dense(x), dense(x))))

    def block(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints) -> Floats:
        """k(a[rows], b[columns]), (len(rows), len(columns))."""
        if not _suits_loop(a, b, len(rows) * len(columns)):
            return np.asarray(self.formula.finish(self.totals(a[rows], b[columns])))
        out = np.empty((len(rows), len(columns)))
        self._sweep(b, columns, a, rows, _NO_WEIGHTS, out)
        return out

    def product(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints, weights: Floats) -> Floats:
        """k(a[rows], b[columns]) @ weights, where weights is (len(columns),) or (…, m)."""
        out = np.zeros((len(rows), *weights.shape[1:]))
        if not len(columns):
            return out
        if weights.size == len(columns) and _suits_loop(a, b, len(rows) * len(columns)):
            self._sweep(a, rows, b, columns, weights.flatten(), out.reshape(1, -1))
            return out
        step = max(16, _CHUNK // len(columns))

        def fill(part: slice) -> None:
            some, target = rows[part], out[part]
            for i in range(0, len(some), step):
                target[i : i + step] = self.block(a, some[i : i + step], b, columns) @ weights

        native.over_rows(fill, len(rows), _work(a, rows, columns))
        return out

    def on_grid(self, xs: Floats, ys: Floats, vectors: Floats, weights: Floats) -> Floats:
        """The expansions with weights (s, m) over a grid in the plane, (m, len(ys), len(xs))."""
        points = grid_points(xs, ys)
        values = self.product(
            points, np.arange(len(points)), vectors, np.arange(len(vectors)), weights
        )
        return values.T.reshape(-1, len(ys), len(xs))

    def _sweep(
        self, a: Floats, rows: Ints, b: Floats, columns: Ints, weights: Floats, out: Floats
    ) -> None:
        # Read-only throughout, so that one compiled version serves every caller.
        a, b, formula = _frozen(a), _frozen(b), self.formula
        native.over_rows(
            lambda part: sweep(formula, a, rows[part], b, columns, weights, out, part.start),
            len(rows),
            _work(a, rows, columns),
        )


def _frozen(x: Floats) -> Floats:
    view = np.ascontiguousarray(x).view()
    view.flags.writeable = False
    return view


def _work(a: Matrix, rows: Ints, columns: Ints) -> float:
    return float(len(rows) * len(columns) * (a.shape[1] + 16))


def _suits_loop(a: Matrix, b: Matrix, size: int) -> bool:
    waiting = native.compiling.is_set() and size * a.shape[1] < 1e8
    return is_dense(a) and is_dense(b) and a.shape[1] <= _WIDE and not waiting
