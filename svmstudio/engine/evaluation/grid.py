"""The grid that a search covers, from the parameters' own declarations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmstudio.engine.model import task_for
from svmstudio.engine.parameters import Context, Number, applicable
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.spec import MODEL, ModelSpec

STEP = 4.0  # the ratio of neighbours on a logarithmic axis
_MOST = 25  # values on an axis
_LOOKED_AT = 5000  # rows


@dataclass(frozen=True)
class Axis:
    parameter: Number
    values: tuple[float, ...]  # rising

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def continuous(self) -> bool:
        return self.parameter.log and not self.parameter.whole

    def around(self, value: float) -> "Axis":
        """Quarter steps, as far as half a step to each side."""
        if not self.continuous or len(self.values) < 2:
            return Axis(self.parameter, (value,))
        ratio = (self.values[1] / self.values[0]) ** 0.25
        near = (value * ratio**k for k in range(-2, 3))
        return Axis(
            self.parameter,
            tuple(v for v in near if self.parameter.least <= v <= self.parameter.most),
        )


def tunable(spec: ModelSpec, context: Context) -> list[Number]:
    """The most useful first. Without classes or a target, there is no score to tune for."""
    if spec.goal == Goal.ENCLOSE:
        return []
    found = (p for p, _ in applicable([MODEL], spec.chosen, context) if isinstance(p, Number))
    return sorted((p for p in found if p.grid), key=lambda p: p.grid_rank)


def spanning(parameter: Number, low: float, high: float) -> Axis:
    low, high = sorted((low, high))
    if parameter.log and not parameter.whole:
        count = int(np.clip(round(np.log(high / low) / np.log(STEP)) + 1, 5, _MOST))
        values = np.geomspace(low, high, count)
    else:
        values = np.linspace(low, high, 10).round(0 if parameter.whole else 4)
    return Axis(parameter, tuple(np.unique(values).tolist()))


def usual_axes(samples: Samples, spec: ModelSpec, names: Sequence[str] = ()) -> tuple[Axis, ...]:
    """For the named parameters, or else the two most useful. They follow the data's scale."""
    offered = tunable(spec, samples.context)
    named = [p for name in names for p in offered if p.name == name]
    automatic = spec.with_values(**{p.name: None for p in offered if p.automatic})
    rows = np.arange(0, len(samples.y), 1 + len(samples.y) // _LOOKED_AT)
    task = task_for(samples.take(rows), automatic, samples.context)[1]
    size = float(np.abs(task.kernel.diagonal(task.samples.x)).mean())
    axes = []
    for parameter in named[:2] or offered[:2]:
        scale = task.kernel.setting(parameter.name) if parameter.automatic else 1.0
        scale = 1 / size if parameter.against_kernel and size > 0 else scale
        scale = STEP ** round(np.log(scale or 1.0) / np.log(STEP))
        values = {min(max(scale * v, parameter.least), parameter.most) for v in parameter.grid}
        axes.append(Axis(parameter, tuple(sorted(values))))
    return tuple(axes)
