"""Elimination by fitting afresh at each step, from the last fit. It suits every kernel and
ranker."""

from dataclasses import replace

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix
from svmstudio.engine.kernels import KERNELS, fit_kernel
from svmstudio.engine.kernels.formula import DotProductKernel
from svmstudio.engine.model import Model, fit_model
from svmstudio.engine.rules import Rule
from svmstudio.engine.samples import Samples
from svmstudio.engine.selection.ground import Ground
from svmstudio.engine.steps import Progress, Stage, as_part
from svmstudio.engine.surfaces import Expansions, Planes


class Refitting:
    def __init__(self, ground: Ground, training: Samples, test: Matrix) -> None:
        self._ground, self._training, self._test = ground, training, test
        self._model: Model | None = None
        kernel = KERNELS[ground.spec.resolved(training.context).get("kernel", "linear")]
        self._stretches = issubclass(kernel, DotProductKernel)  # the others average over features

    @property
    def rule(self) -> Rule:
        assert self._model is not None
        return self._model.rule

    def fit(self, active: Ints, dropped: Ints) -> Stage[Floats]:
        ground, self._active = self._ground, active
        inputs, stretch = ground.inputs(active), ground.gain(len(active)) ** (self._stretches / 2)
        samples = replace(self._training, x=self._training.x[:, inputs] * stretch)
        steps = fit_model(samples, ground.spec, self._model, tolerance=ground.tolerance)
        self._model = model = yield from as_part(steps, 0, 1)
        return (yield from model.values_at(self._test[:, inputs] * stretch))

    def criterion(self) -> Stage[Floats]:
        model, ground = self._model, self._ground
        assert model is not None
        surfaces = model.fit.surfaces
        if isinstance(surfaces, Planes):
            return ground.summed(np.square(surfaces.w).sum(axis=0), self._active)
        assert isinstance(surfaces, Expansions)
        values = {
            name: model.automatic(name) if v is None else v for name, v in model.values.items()
        }
        vectors, rows = surfaces.vectors, np.arange(len(surfaces.weights))
        owners = np.repeat(np.arange(len(self._active)), np.diff(ground.starts)[self._active])
        x = self._training.x[:, ground.inputs(self._active)]

        def norm(kept: Ints) -> float:
            kernel, own = fit_kernel(values, x[:, kept]), vectors[:, kept]
            return float(
                (surfaces.weights * kernel.product(own, rows, own, rows, surfaces.weights)).sum()
            )

        whole, changes = norm(np.arange(len(owners))), np.empty(len(self._active))
        for feature in range(len(changes)):
            changes[feature] = whole - norm((owners != feature).nonzero()[0])
            yield Progress()
        return changes
