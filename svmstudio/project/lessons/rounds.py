"""The exhibit of the solver: its quadprog rounds, one at a time."""

from dataclasses import replace

import numpy as np

from svmstudio.engine.overlays import Role
from svmstudio.engine.parameters import Number, Values
from svmstudio.engine.picture import QUICK, draw
from svmstudio.engine.solver import TOLERANCE, KernelGram, Problem
from svmstudio.engine.solver.solve import quadprog_rounds
from svmstudio.engine.steps import Progress, Stage
from svmstudio.engine.surfaces import expand
from svmstudio.project.lessons.exhibit import Exhibit, Graph, Maker, Series, with_marks
from svmstudio.project.scene import Scene

ROUND = Number(
    name="round",
    label="Round",
    help="How many times quadprog has been called.",
    default=1,
    low=1,
    high=12,
    least=1,
    most=1000,
    whole=True,
)
_FLOOR = 1e-12  # of the logarithmic axis


def _rounds(scene: Scene, knobs: Values, _: Exhibit | None) -> Stage[Exhibit]:
    analysis = scene.analysis
    model, x, (final,) = analysis.model, analysis.data.x, analysis.model.fit.duals
    ends = final.signs * final.caps
    problem = Problem(
        KernelGram.of(model.kernel, x),
        -final.signs,
        np.minimum(ends, 0),
        np.maximum(ends, 0),
        (0.0,),
    )
    rounds = []
    for each in quadprog_rounds(problem):
        rounds.append(each)
        yield Progress()
    at = min(int(knobs[ROUND.name]), len(rounds))
    block, solution = rounds[at - 1]
    dual = replace(final, beta=solution.beta, b=-solution.levels[0])
    surfaces = expand(model.kernel, x, [(dual.rows, dual.beta)], np.array([dual.b]))
    fit = replace(model.fit, surfaces=surfaces, duals=[dual])
    marks = {role: fit.marks()[role] for role in (Role.FREE, Role.BOUNDED)} | {Role.WORKING: block}
    shown = Scene(
        with_marks(analysis, marks), draw(replace(model, fit=fit), scene.picture.window, QUICK)
    )
    counts = np.arange(1.0, len(rounds) + 1)
    objectives = np.array([each.objective for _, each in rounds])
    violations = np.array([max(each.status.violation, _FLOOR) for _, each in rounds])
    limit = Series("Tolerance", counts[[0, -1]], np.full(2, TOLERANCE), "good")
    graphs = (
        Graph(
            "The objective",
            "Round",
            "",
            [Series("", counts, objectives, "accent", dots=True)],
            at,
            whole=True,
        ),
        Graph(
            "The KKT violation",
            "Round",
            "",
            [limit, Series("", counts, violations, "accent", dots=True)],
            at,
            (False, True),
            whole=True,
        ),
    )
    numbers = {
        "at": at,
        "rounds": len(rounds),
        "working": len(block),
        "objective": solution.objective,
        "first_objective": objectives[0],
        "optimum": final.objective,
        "violation": solution.status.violation,
    }
    return Exhibit(numbers, shown, graphs)


ROUNDS = Maker(_rounds, (ROUND,))
