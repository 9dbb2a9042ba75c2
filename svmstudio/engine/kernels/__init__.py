"""The kernels. A new one is a file in this folder and an entry in SINGLE."""

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.anova import Anova
from svmstudio.engine.kernels.b_spline import BSpline
from svmstudio.engine.kernels.base import Kernel
from svmstudio.engine.kernels.combined import Product, Sum
from svmstudio.engine.kernels.exponential import Exponential
from svmstudio.engine.kernels.fourier import Fourier
from svmstudio.engine.kernels.gaussian import Gaussian
from svmstudio.engine.kernels.polynomial import Linear, Polynomial
from svmstudio.engine.kernels.sigmoid import Sigmoid
from svmstudio.engine.kernels.spline import Spline
from svmstudio.engine.parameters import Choice, Option, Trait, Values

__all__ = ["KERNELS", "Kernel", "Linear", "fit_kernel", "kernel_choice"]

SINGLE = (Linear, Polynomial, Gaussian, Exponential, Sigmoid, Anova, Fourier, Spline, BSpline)
KERNELS: dict[str, type[Kernel]] = {k.key: k for k in (*SINGLE, Sum.of(SINGLE), Product.of(SINGLE))}


def kernel_choice(default: str, vast: str = Linear.key) -> Choice:
    return Choice(
        name="kernel",
        label="Kernel",
        help="How the likeness of two points is measured. It sets the shapes a boundary can take.",
        default=default,
        defaults={Trait.VAST: vast},
        options=tuple(Option(k.key, k.label, k.help, k.parameters) for k in KERNELS.values()),
    )


def fit_kernel(values: Values, x: Matrix) -> Kernel:
    """Linear for a model that has no choice of kernel."""
    return KERNELS[values.get("kernel", Linear.key)].fitted(values, x)
