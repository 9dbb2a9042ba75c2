"""k(u, v) = Πⱼ sin((p + ½) tⱼ) / ((2p + 1) sin(tⱼ / 2)), with t = u − v mapped into a period."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from svmstudio.engine.arrays import Matrix, dense
from svmstudio.engine.kernels.elementary import sin_pi
from svmstudio.engine.kernels.formula import SeparableKernel
from svmstudio.engine.parameters import Number, Values


class Dirichlet(NamedTuple):
    frequency: float
    terms: float  # 2p + 1

    def start(self) -> float:
        return 1.0

    def fold(self, total: Any, u: Any, v: Any) -> Any:
        turns = self.frequency * (u - v)
        turns = abs(turns - np.rint(turns)) + 1e-30  # the ratio tends to 1 at zero
        return total * sin_pi(self.terms * turns) / (self.terms * sin_pi(turns))

    def finish(self, total: Any) -> Any:
        return total


@dataclass(frozen=True)
class Fourier(SeparableKernel):
    key = "fourier"
    label = "Fourier"
    help = "Sines and cosines along each feature. The boundary repeats outside the data."
    parameters = (
        Number(
            name="harmonics",
            label="Harmonics",
            help="How many frequencies there are. More allow finer detail.",
            default=3,
            low=1,
            high=20,
            least=1,
            most=1000,
            whole=True,
            grid=(1, 2, 3, 5, 8),
        ),
    )

    frequency: float
    harmonics: int

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        """The widest feature spans half a period, so that its ends do not meet. With more than
        two features it spans less, which keeps the product from vanishing."""
        span = float(np.ptp(dense(x), axis=0).max()) or 1.0
        return cls(0.5 * min(1.0, (2 / x.shape[1]) ** 0.5) / span, int(values["harmonics"]))

    @property
    def formula(self) -> Dirichlet:
        return Dirichlet(self.frequency, 2.0 * self.harmonics + 1)

    def cost(self, features: float) -> float:
        return 40 * features
