"""Example point sets. Each is a function from class sizes and noise to each class's points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator as Random

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Floats
from svmstudio.engine.parameters import Number, Parameter, resolve
from svmstudio.engine.samples import Goal

SIZE = Number(
    name="size",
    label="Points",
    help="How many points there are, over all classes.",
    default=200,
    low=10,
    high=10_000,
    least=10,
    most=100_000,
    log=True,
    whole=True,
)
NOISE = Number(
    name="noise",
    label="Noise",
    help="How far points stray from the ideal shape.",
    default=0.3,
    low=0,
    high=1,
    least=0,
    most=10,
)
IMBALANCE = Number(
    name="imbalance",
    label="Imbalance",
    help="How many times larger the first class is than each of the others.",
    default=1.0,
    low=1,
    high=30,
    least=1,
    most=1000,
    log=True,
)
SEED = Number(
    name="seed",
    label="Seed",
    help="The same seed always gives the same points.",
    default=1,
    low=0,
    high=100,
    least=0,
    most=2**32 - 1,
    whole=True,
)

# (random numbers, class, how many, noise) → (how many, 2)
Shape = Callable[[Random, int, int, float], Floats]


@dataclass(frozen=True)
class Generator:
    label: str
    help: str
    shape: Shape
    classes: int = 2
    imbalance: float = 1.0
    goal: Goal = Goal.CLASSIFY

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        imbalance = [replace(IMBALANCE, default=self.imbalance)] * (self.classes > 1)
        return SIZE, NOISE, *imbalance, SEED

    def __call__(self, draw: int = 0, **chosen: Any) -> Dataset:
        """Each `draw` is an independent sample with the same settings."""
        values = resolve(self.parameters, chosen)
        size, others = int(values["size"]), self.classes - 1
        small = max(2, int(size / (values.get("imbalance", 1) + others)))
        data = Dataset()
        for k, count in enumerate([size - others * small] + [small] * others):
            random = np.random.default_rng([int(values["seed"]), k, draw])
            data = data if k in data.classes else data.with_new_class()
            data = data.with_rows(self.shape(random, k, count, values["noise"]), k)
        return data


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _jitter(random: Random, points: Floats, spread: float) -> Floats:
    return points + spread * random.normal(size=points.shape)


def _separable(random: Random, k: int, n: int, noise: float) -> Floats:
    """Noise narrows the gap but never closes it."""
    across = 0.9 / (1 + 4 * noise) + (0.25 + 0.3 * noise) * random.rayleigh(size=n)
    along = 0.8 * random.normal(size=n)
    return np.outer(across * (2 * k - 1), [0.92, 0.39]) + np.outer(along, [-0.39, 0.92])


def _overlapping(random: Random, k: int, n: int, noise: float) -> Floats:
    return _jitter(random, np.tile([1.0, 0.35], (n, 1)) * (2 * k - 1), 0.5 + noise)


def _moons(random: Random, k: int, n: int, noise: float) -> Floats:
    arc = _polar(2.0, random.uniform(0, np.pi, n)) - [1.0, 0.5]
    return _jitter(random, arc * (1 - 2 * k), 1.2 * noise)


def _circles(random: Random, k: int, n: int, noise: float) -> Floats:
    return _jitter(random, _polar(2.0 - 1.2 * k, random.uniform(0, 2 * np.pi, n)), 0.6 * noise)


def _spirals(random: Random, k: int, n: int, noise: float) -> Floats:
    along = np.sqrt(random.uniform(0.02, 1, n))
    return _jitter(random, _polar(2.6 * along, np.pi * (2.6 * along + k)), 0.35 * noise)


def _cross(random: Random, k: int, n: int, noise: float) -> Floats:
    """The arms meet off-centre, so each has most of the other class on one side of it."""
    along = random.uniform(-2.6, 4.2, n)
    line = np.column_stack([0.85 * along - 0.7, 0.55 * along * (1 - 2 * k)])
    return _jitter(random, line, 0.2 * noise)


def _checkerboard(random: Random, k: int, n: int, noise: float) -> Floats:
    squares = np.array([(i, j) for i in range(4) for j in range(3) if (i + j) % 2 == k])
    points = squares[random.integers(len(squares), size=n)] + random.random((n, 2))
    return _jitter(random, 1.5 * (points - [2, 1.5]), 0.2 * noise)


def _imbalanced(random: Random, k: int, n: int, noise: float) -> Floats:
    centre = np.tile([1.2, 0.5] if k else [-0.4, -0.1], (n, 1))
    return _jitter(random, centre, (0.6 + noise) * (0.7 if k else 1.0))


def _multi_class(random: Random, k: int, n: int, noise: float) -> Floats:
    centre = [(-2.1, -0.5), (-0.6, 1.1), (0.6, -1.1), (2.1, 0.5)][k]
    return _jitter(random, np.tile(centre, (n, 1)), 0.25 + noise)


def _outliers(random: Random, k: int, n: int, noise: float) -> Floats:
    side = np.full((n, 1), 2.0 * k - 1)
    side[: max(1, n // 30)] *= -1.3
    return _jitter(random, side * [1.5, 0.4], 0.3 + 0.7 * noise)


def _wave(random: Random, k: int, n: int, noise: float) -> Floats:
    x = random.uniform(-4, 4, n)
    return np.column_stack([x, 1.2 * np.sin(1.3 * x) + 0.15 * x + noise * random.normal(size=n)])


def _clouds(random: Random, k: int, n: int, noise: float) -> Floats:
    points = _jitter(random, np.outer(random.choice([-1, 1], n), [1.5, 0.5]), 0.3 + 0.7 * noise)
    points[: n // 20] = random.uniform([-3.6, -2.2], [3.6, 2.2], (n // 20, 2))
    return points


GENERATORS = {
    "separable": Generator("Separable", "A clear gap: try a hard margin.", _separable),
    "overlapping": Generator("Overlapping", "No boundary is perfect: try C.", _overlapping),
    "moons": Generator("Moons", "Two arcs that need a curved boundary.", _moons),
    "circles": Generator("Circles", "One class inside the other.", _circles),
    "spirals": Generator("Spirals", "Needs a narrow kernel: raise γ.", _spirals),
    "cross": Generator("Cross", "An X, which the linear Twin SVM draws exactly.", _cross),
    "checkerboard": Generator("Checkers", "Many small regions: raise γ and C.", _checkerboard),
    "imbalanced": Generator(
        "Imbalanced", "One class is rare: try weights, or OVP.", _imbalanced, imbalance=9
    ),
    "multi-class": Generator("Multi-class", "Four classes.", _multi_class, classes=4),
    "outliers": Generator("Outliers", "A few points lie among the other class.", _outliers),
    "wave": Generator("Wave", "For regression: predict y from x.", _wave, 1, goal=Goal.REGRESS),
    "clouds": Generator(
        "Clouds", "For the one-class SVM: find the strays.", _clouds, 1, goal=Goal.ENCLOSE
    ),
}
