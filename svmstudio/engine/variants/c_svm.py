"""C-SVM: minimise ½‖w‖² + Σ Cᵢ ξᵢ subject to yᵢ f(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0."""

from dataclasses import replace

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.kernels import kernel_choice
from svmstudio.engine.overlays import Role
from svmstudio.engine.parameters import Choice, Option
from svmstudio.engine.rules import Dial, Rule
from svmstudio.engine.solver import Gram
from svmstudio.engine.steps import Steps, then
from svmstudio.engine.variants.base import CLASS_WEIGHT, PENALTY, Penalised, Variant
from svmstudio.engine.variants.dual import Dual
from svmstudio.engine.variants.margin import MULTI_CLASS, MarginFit, fit_margins, split_classes
from svmstudio.engine.variants.task import Task

_HARD = 1e9  # C · max K: as near to an infinite C as float64 allows with digits to spare

MARGIN = Choice(
    name="margin",
    label="Margin",
    help="A soft margin lets points in at a price. A hard one allows none, so the classes must "
    "be separable.",
    default="soft",
    options=(
        Option("soft", "Soft", "Points may enter the margin, at a price.", (PENALTY, CLASS_WEIGHT)),
        Option("hard", "Hard", "No point may enter the margin."),
    ),
)


def fit_c_svm(task: Task) -> Steps[MarginFit]:
    hard, weights = task.values.get(MARGIN.name) == "hard", task.row_weights()

    def two_class(dial: Dial, gram: Gram, rows: Ints, signs: Floats) -> Steps[Dual]:
        if hard:
            caps = np.full(len(rows), _HARD / (np.abs(gram.diagonal).max() or 1.0))
        else:
            caps = task.values["C"] * weights[rows]
        return task.solve(dial, gram, rows, signs, caps, -signs, (0.0,))

    return then(fit_margins(task, two_class), _as_hard if hard else lambda fit: fit)


def _penalised(task: Task) -> tuple[Rule, list[Penalised]]:
    (rule, problems), weights = split_classes(task), task.row_weights()
    return rule, [Penalised(rows, -signs, signs * weights[rows]) for _, rows, signs in problems]


def _as_hard(fit: MarginFit) -> MarginFit:
    fit = replace(fit, hard=True, notes=())
    clashes = len(fit.marks()[Role.CLASH])
    note = (
        "No hard margin was found: with this kernel the classes overlap, or are too close for the "
        f"computer's precision. The clashing points are marked ({clashes:,}). Use a soft margin or "
        "another kernel, or standardise."
    )
    return replace(fit, notes=(note,)) if clashes else fit


C_SVM = Variant(
    key="svc",
    label="C-SVM",
    help="The standard SVM: one boundary with the widest margin.",
    parameters=(kernel_choice("rbf"), MARGIN, MULTI_CLASS),
    fit=fit_c_svm,
    penalised=_penalised,
)
