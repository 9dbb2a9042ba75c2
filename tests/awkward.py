"""Seeded awkward problems, and a KKT check that shares no code with the engine."""

import numpy as np
from scipy.interpolate import BSpline
from scipy.spatial.distance import cdist
from scipy.special import diric

from svmstudio.engine.model import fit_model
from svmstudio.engine.parameters import Trait
from svmstudio.engine.samples import Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run

KINDS = ("plain", "duplicates", "conflicting", "grid", "collinear", "noise", "unscaled", "lopsided")


def samples_of(x, y, plane=True):
    return Samples(
        np.asarray(x, float),
        np.asarray(y, np.intp),
        np.arange(len(y)),
        traits=Trait.PLANE if plane else Trait.TABLE,
    )


def fitted(samples, variant="svc", **values):
    return run(fit_model(samples, ModelSpec.of(variant, **values)))


def awkward_data(kind, rng):
    n = int(rng.choice([4, 12, 40, 150, 400]))
    d = int(rng.choice([1, 2, 2, 2, 5, 30]))
    x = rng.normal(size=(n, d))
    if kind in ("duplicates", "conflicting"):
        x = x[rng.integers(max(2, n // 4), size=n)]
    elif kind == "grid":
        x = rng.integers(-2, 3, size=(n, d)).astype(float)
    elif kind == "collinear":
        x = np.outer(x[:, 0], rng.normal(size=d)) + rng.normal(size=d)
    lean = x @ rng.normal(size=d) + np.sin(3 * x[:, 0])
    if kind != "duplicates":
        lean += rng.choice([0.0, 0.5]) * rng.normal(size=n)
    y = (lean > np.quantile(lean, 0.95 if kind == "lopsided" else 0.5)).astype(int)
    if kind == "noise":
        y = rng.integers(2, size=n)
    elif kind == "conflicting":
        y ^= rng.random(n) < 0.3
    elif kind == "unscaled":
        x = x * 10 ** rng.uniform(-2, 2, size=d) + rng.normal(size=d) * 10
    y[:2] = 0, 1
    return samples_of(x, y)


def awkward_problem(seed):
    """C runs from 1e-4 to 1e6 or is a hard margin, and γ from 1e-4 to 1e4 for the RBF kernel."""
    rng = np.random.default_rng(seed)
    samples = awkward_data(KINDS[seed % len(KINDS)], rng)
    kernel = str(rng.choice(["linear", "poly", "rbf", "rbf"]))
    values = {"kernel": kernel, "C": 10 ** rng.uniform(-4, 6), "degree": int(rng.integers(2, 5))}
    if kernel == "rbf":
        values["gamma"] = 10 ** rng.uniform(-4, 4)
    if rng.random() < 0.1:
        values["margin"] = "hard"
    if rng.random() < 0.2:
        values["class_weight"] = "balanced"
    return samples, ModelSpec.of("twin" if rng.random() < 0.25 else "svc", **values)


def kernel_matrix(kernel, a, b):
    """From the textbook formulas, with the scales that the kernel has learned."""
    if kernel.key in ("sum", "product"):
        first, second = (kernel_matrix(part, a, b) for part in (kernel.first, kernel.second))
        return first + second if kernel.key == "sum" else first * second
    u, v = a[:, None, :], b[None, :, :]
    match kernel.key:
        case "rbf":
            return np.exp(-kernel.gamma * cdist(a, b, "sqeuclidean"))
        case "exponential":
            return np.exp(-kernel.gamma * cdist(a, b))
        case "poly":
            return (kernel.gamma * a @ b.T + kernel.coef0) ** kernel.degree
        case "sigmoid":
            return np.tanh(kernel.gamma * a @ b.T + kernel.coef0)
        case "anova":
            return np.exp(-kernel.gamma * (u - v) ** 2).sum(axis=2) ** kernel.degree
        case "fourier":
            return diric(2 * np.pi * kernel.frequency * (u - v), 2 * kernel.harmonics + 1).prod(
                axis=2
            )
        case "bspline":
            bell = BSpline.basis_element(np.arange(-kernel.order - 1, kernel.order + 2), False)
            return (np.nan_to_num(bell(kernel.gamma * (u - v))) / bell(0)).prod(axis=2)
        case "spline":
            u, v = (kernel.scale * (each - kernel.origin) for each in (u, v))
            return (_spline(u, v) / np.sqrt(_spline(u, u) * _spline(v, v))).prod(axis=2)
    return a @ b.T


def _spline(u, v):
    m = np.maximum(np.minimum(u, v), 0)
    return 1 + u * v + u * v * m - (u + v) * m**2 / 2 + m**3 / 3


def kkt_afresh(model, samples):
    """The violation of a two-class C-SVM in extended precision, and what float64 can resolve."""
    (dual,) = model.fit.duals
    x = samples.x - samples.x.mean(axis=0) if model.kernel.key == "linear" else samples.x
    matrix = kernel_matrix(model.kernel, x, x)
    beta, y = dual.beta, np.where(samples.y == samples.y.max(), 1.0, -1.0)
    alpha = beta * y
    assert (alpha >= 0).all()
    assert (alpha <= dual.caps).all()
    assert abs(beta.sum()) <= 1e-12 * alpha.sum()
    f = matrix.astype(np.longdouble) @ beta - y
    can_fall = np.where(y > 0, alpha > 0, alpha < dual.caps)
    can_rise = np.where(y > 0, alpha < dual.caps, alpha > 0)
    violation = f[can_fall].max() - f[can_rise].min()
    return float(violation), max(1e-6, 1e-15 * (np.abs(matrix) @ alpha).max())
