"""LS-SVM: minimise ½‖w‖² + ½ Σ Cᵢ (yᵢ − f(xᵢ))², which is one linear system."""

from dataclasses import replace

from svmstudio.engine.kernels import kernel_choice
from svmstudio.engine.steps import Steps, as_part, gather
from svmstudio.engine.variants.base import CLASS_WEIGHT, PENALTY, Variant
from svmstudio.engine.variants.fit import Fit
from svmstudio.engine.variants.margin import MULTI_CLASS, MarginFit, split_classes
from svmstudio.engine.variants.ridge import Space
from svmstudio.engine.variants.task import Task


def _fit(task: Task) -> Steps[Fit]:
    space, weights = (yield from Space.of(task)), task.values["C"] * task.row_weights()
    rule, problems = split_classes(task)
    parts = [
        space.least_squares(key, rows, signs, weights[rows], 1.0) for key, rows, signs in problems
    ]
    solved = yield from as_part(gather(parts, side_by_side=space.worth_threads), 0, 1)
    surfaces = space.surfaces([function for _, function in solved])
    return MarginFit(surfaces, rule, [space.labelled(dual) for dual, _ in solved], space.notes)


LS_SVM = Variant(
    key="ls-svc",
    label="LS-SVM",
    help="Least squares: every point pulls the score towards ±1, so all are support vectors.",
    parameters=(
        kernel_choice("rbf"),
        replace(PENALTY, help="The price of a squared error. A larger C fits more tightly."),
        CLASS_WEIGHT,
        MULTI_CLASS,
    ),
    fit=_fit,
)
