"""k(u, v) = (Σⱼ exp(−γ (uⱼ − vⱼ)²))^p."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.base import GAMMA, gamma_for
from svmstudio.engine.kernels.elementary import decay, power
from svmstudio.engine.kernels.formula import FormulaKernel
from svmstudio.engine.kernels.polynomial import DEGREE
from svmstudio.engine.parameters import Values


class SumOfBells(NamedTuple):
    gamma: float
    degree: int

    def start(self) -> float:
        return 0.0

    def fold(self, total: Any, u: Any, v: Any) -> Any:
        return total + decay(-self.gamma * (u - v) * (u - v))

    def finish(self, total: Any) -> Any:
        return power(total, self.degree)


@dataclass(frozen=True)
class Anova(FormulaKernel):
    key = "anova"
    label = "ANOVA"
    help = "A Gaussian on each feature, summed and raised to a power: k = (Σ exp(−γ t²))^degree."
    parameters = (
        replace(DEGREE, help="How many features may interact. At 1, each acts alone.", default=2),
        GAMMA,
    )

    gamma: float
    degree: int

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls(gamma_for(values, x, times=x.shape[1]), int(values["degree"]))

    @property
    def formula(self) -> SumOfBells:
        return SumOfBells(self.gamma, self.degree)

    def cost(self, features: float) -> float:
        return 17 * features + 8
