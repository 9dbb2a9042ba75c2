"""Scores along lines of a grid, within one fold. Nothing that is fitted leaves the fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from svmstudio.engine.arrays import Floats, Matrix, is_dense
from svmstudio.engine.evaluation.folds import Split
from svmstudio.engine.evaluation.grid import Axis
from svmstudio.engine.evaluation.measures import goodness
from svmstudio.engine.kernels import Kernel, fit_kernel
from svmstudio.engine.kernels.formula import DistanceKernel
from svmstudio.engine.kernels.gaussian import Distances
from svmstudio.engine.kernels.loops import finished
from svmstudio.engine.model import fit_model, selected, task_for
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.samples import Samples
from svmstudio.engine.solver import TOLERANCE, Outcome
from svmstudio.engine.solver.gram import stored_block
from svmstudio.engine.solver.path import along_penalties
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Progress, Stage, as_part
from svmstudio.engine.variants import VARIANTS

FAILED = -np.inf  # the score of a setting that cannot be fitted
_MOST_STORED = 4e7  # kernel values


def score_lines(
    samples: Samples, split: Split, spec: ModelSpec, along: Axis, lines: Sequence[Values], aim: str
) -> Stage[Floats]:
    """(lines, values along). Each line has its own settings, and each fit starts from the last."""
    training, test = samples.take(split[0]), samples.take(split[1])
    training, spec = yield from selected(training, spec)
    specs = [spec.with_values(**line) for line in lines]
    if _has_path(training, test, spec, along):
        return (yield from _by_paths(training, test, specs, along, aim))
    scores = np.full((len(lines), len(along.values)), FAILED)
    for row, own in zip(scores, specs, strict=True):
        model = None
        for at, value in enumerate(along.values):
            try:
                model = yield from as_part(
                    fit_model(training, own.with_values(**{along.name: value}), model), 0, 1
                )
            except SettingError:
                continue
            if not model.fit.status or model.fit.status.outcome != Outcome.NOT_CONVERGED:
                row[at] = goodness(aim, model.rule, (yield from model.values_at(test.x)), test)
            yield Progress()
    return scores


def _has_path(training: Samples, test: Samples, spec: ModelSpec, along: Axis) -> bool:
    values, n = spec.resolved(training.context), len(training.y)
    variables = n * (1 if training.target is None else 2)
    plain = along.name == "C" and values.get("bias", "fitted") == "fitted"
    definite = "sigmoid" not in values.values()
    small = variables * (variables + len(test.y)) <= _MOST_STORED
    # Many rows in few dimensions are quicker by the linear solver, which never forms K.
    small &= values.get("kernel") != "linear" or n <= 1500
    return bool(VARIANTS[spec.variant].penalised and plain and definite and small)


def _by_paths(
    training: Samples, test: Samples, specs: list[ModelSpec], along: Axis, aim: str
) -> Stage[Floats]:
    preparation, task = task_for(training, specs[0])
    penalties, n = np.array(along.values), len(training.y)
    parts = task.centred, task.recentred(preparation.apply(test.x))
    x = np.vstack(parts) if is_dense(training.x) else sparse.vstack(parts, format="csr")
    penalised, matrices = VARIANTS[specs[0].variant].penalised, _Matrices(x, n)
    assert penalised is not None
    scores = np.full((len(specs), len(penalties)), FAILED)
    for row, spec in zip(scores, specs, strict=True):
        values = spec.resolved(training.context)
        with np.errstate(over="ignore", invalid="ignore"):
            matrix = yield from matrices.of(fit_kernel(values, task.samples.x))
        if not np.abs(matrix.diagonal()).max() < 1e100:
            continue
        rule, problems = penalised(replace(task, values=values))
        surfaces, failed = np.empty((len(penalties), len(problems), len(test.y))), set()
        for k, (rows, p, ends, unit, centre) in enumerate(problems):
            whole = len(rows) == n and (np.diff(rows) > 0).all()
            block = (
                matrix
                if whole
                else matrix.take(rows, 0).take(np.append(rows, np.arange(n, x.shape[0])), 1)
            )
            found, missed = yield from along_penalties(block, p, ends, penalties, TOLERANCE)
            surfaces[:, k] = centre + unit * found[:, len(rows) :]
            failed |= set(missed.tolist())
        for at in set(range(len(penalties))) - failed:
            row[at] = goodness(aim, rule, surfaces[at], test)
        yield Progress()
    return scores


class _Matrices:
    """Kernel matrices of the first n rows against all. Distances serve every γ."""

    def __init__(self, x: Matrix, n: int) -> None:
        self._x, self._n = x, n
        self._distances: Floats | None = None

    def of(self, kernel: Kernel) -> Stage[Floats]:
        x, n = self._x, self._n
        if not isinstance(kernel, DistanceKernel):
            return (yield from stored_block(kernel, x, np.arange(n), np.arange(x.shape[0])))
        if self._distances is None:
            self._distances = yield from stored_block(
                Distances(), x, np.arange(n), np.arange(x.shape[0])
            )
            self._matrix = np.empty_like(self._distances)
        finished(kernel.formula, self._distances.reshape(-1), self._matrix.reshape(-1), 1.0, 0.0)
        return self._matrix
