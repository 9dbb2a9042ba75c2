"""The kernels. A new one is a file in this folder and an entry in KERNELS."""

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.base import Kernel
from svmstudio.engine.kernels.gaussian import Gaussian
from svmstudio.engine.kernels.polynomial import Linear, Polynomial
from svmstudio.engine.parameters import Choice, Option, Values

__all__ = ["KERNELS", "Kernel", "Linear", "fit_kernel", "kernel_choice"]

KERNELS: dict[str, type[Kernel]] = {kernel.key: kernel for kernel in (Linear, Polynomial, Gaussian)}


def kernel_choice(default: str) -> Choice:
    return Choice(
        name="kernel",
        label="Kernel",
        help="How the likeness of two points is measured. It sets the shapes a boundary can take.",
        default=default,
        options=tuple(Option(k.key, k.label, k.help, k.parameters) for k in KERNELS.values()),
    )


def fit_kernel(values: Values, x: Matrix) -> Kernel:
    return KERNELS[values["kernel"]].fitted(values, x)
