"""What was done, in sentences fit for the methods section of a paper."""

from importlib.metadata import version

from svmstudio import __version__
from svmstudio.data.dataset import Dataset
from svmstudio.engine.parameters import Choice, Trait, applicable
from svmstudio.engine.rules import Dial
from svmstudio.engine.samples import Goal
from svmstudio.engine.spec import MODEL, ModelSpec
from svmstudio.project.analysis import Analysis
from svmstudio.project.findings import phrase
from svmstudio.project.shortlist import Shortlist
from svmstudio.project.study import Run

LIBRARIES = "numpy", "scipy", "scikit-learn", "quadprog", "numba", "pandas"
_FILLS = {"mean": "the mean", "median": "the median", "zero": "zero"}
_SCALES = {
    "standard": "standardised to mean 0 and standard deviation 1",
    "range": "scaled to the range −1 to 1",
}


def versions() -> str:
    return ", ".join(
        [f"SVM Studio {__version__}", *(f"{name} {version(name)}" for name in LIBRARIES)]
    )


def settings_of(analysis: Analysis) -> list[tuple[str, str]]:
    """Every setting that applies, with what an automatic one came to."""
    data, lines = analysis.data, []
    for parameter, value in applicable([MODEL], analysis.spec.chosen, data.context):
        if parameter.needs not in data.traits or len(data.classes) < parameter.min_classes:
            continue
        if isinstance(parameter, Choice):
            text = parameter.option(value).label
        elif isinstance(value, dict):
            names = data.features if parameter.name == "importances" else data.classes
            text = ", ".join(
                f"{k.title(data.classes) if isinstance(k, Dial) else names[k]}: {v:.4g}"
                for k, v in value.items()
            )
        elif value is None:
            text = f"{analysis.model.automatic(parameter.name):.4g} (automatic)"
        else:
            text = data.classes[value] if parameter.name == "positive" else f"{value:.6g}"
        lines.append((parameter.label, text + " (tuned)" * (parameter.name in analysis.spec.tuned)))
    return lines


def _preparation(data: Dataset, spec: ModelSpec) -> str:
    values = spec.resolved(data.context)
    steps = [f"missing numbers were filled with {_FILLS[values['imputing']]}"] * (
        Trait.GAPS in data.traits
    )
    steps += ["missing categories with the commonest one"] * (
        Trait.GAPS in data.traits and bool(data.levels)
    )
    coded = "coded as 0/1 indicators" if values["coding"] == "indicators" else "numbered in order"
    steps += [f"categories were {coded}"] * bool(data.levels)
    steps += ["numeric features were log-transformed"] * (values["transform"] == "log")
    if scaled := _SCALES.get(values["scaling"]):
        steps.append(
            f"numeric features were "
            f"{'scaled without centring' if Trait.SPARSE in data.traits else scaled}"
        )
    if not steps:
        return "The features were used as they are."
    return f"Using the training rows alone, {'; '.join(steps)}."


def of_model(analysis: Analysis, folds: int | None) -> str:
    data, spec, status = analysis.data, analysis.spec, analysis.model.fit.status
    sentences = [
        f"A model was fitted to {len(data.training_rows):,} rows with {data.width:,} "
        f"features in SVM "
        f"Studio {__version__}: {spec.summary(data.context).replace(' · ', ', ')}.",
        _preparation(data, spec),
    ]
    if len(data.excluded_rows):
        sentences.append(f"{len(data.excluded_rows):,} rows were excluded beforehand.")
    if status is not None:
        sentences.append(
            f"The largest violation of the optimality conditions was {status.violation:.0e}."
        )
    if folds:
        kind = (
            "stratified " * (spec.goal == Goal.CLASSIFY) + f"{folds}-fold cross-validation (seed 0)"
        )
        kind += f", with rows grouped by {data.group}" * bool(data.group)
        sentences.append(
            f"It was scored by {kind}, in which every step was learned again for each fold."
        )
    if spec.hindsight:
        sentences.append(
            f"That score is optimistic, because {spec.hindsight} with all the rows in view."
        )
    if len(data.test_rows):
        seen = (
            "were set aside only after those choices"
            if spec.saw_tests
            else "took no part in fitting"
        )
        sentences.append(f"A further {len(data.test_rows):,} test rows {seen}.")
    return " ".join(sentences)


def of_run(run: Run) -> str:
    study = run.study
    tuned = [entrant.name for entrant in study.entrants if entrant.tuned]
    sentences = [
        f"The models ({', '.join(entrant.name for entrant in study.entrants)}) were "
        f"compared on the same splits. The protocol was: {study.description()}.",
        "All preparation was learned from each split's training part.",
    ]
    if tuned:
        finer = " and a finer one around its best cell" * study.method.refine
        sentences.append(
            f"The settings of {', '.join(tuned)} were chosen within each training part, "
            f"for {phrase(study.aim)}, "
            f"by {study.method.folds}-fold cross-validation over a logarithmic grid{finer}."
        )
    return " ".join(sentences)


def of_selection(found: Shortlist) -> str:
    recipe, selection = found.recipe, found.selection
    assert selection is not None
    drawn = (
        "from the leaves of a kd-tree of each class"
        if recipe.values["sampling"] == "kd"
        else "at random within each class"
    )
    settings = ", ".join(
        f"{name.replace('gamma', 'γ')} = {value:.3g}" for name, value in selection.settings.items()
    )
    sentences = [
        f"Features were ranked by {recipe.label} on each of {selection.pairs:,} resamples "
        f"(seed {recipe.seed}), "
        f"whose training parts were {recipe.values['share']:.0%} of the rows, drawn {drawn}.",
        f"Five-fold cross-validation chose {settings}." * bool(settings),
        "They were then ranked again by how often they were in the smallest subset with "
        "the best test score.",
        f"The shortest list within one standard error of the best mean score had "
        f"{selection.curve.size:,} features.",
        f"Its performance was estimated by repeating the whole procedure inside each of "
        f"{len(found.folds)} outer folds." * found.validated,
        "That is optimistic, as columns were excluded after an earlier selection." * found.pruned,
    ]
    return " ".join(filter(None, sentences))
