"""All that a project file holds."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from svmstudio.data.dataset import Dataset
from svmstudio.engine.batch import Spread
from svmstudio.engine.evaluation.cross_validation import CrossValidation
from svmstudio.engine.evaluation.tuning import Search
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.picture import QUICK
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Stage, as_part
from svmstudio.project.analysis import analyse
from svmstudio.project.document import Document
from svmstudio.project.live import advice
from svmstudio.project.predictor import Fitted
from svmstudio.project.scene import Scene, scene_of
from svmstudio.project.shortlist import Shortlist, shortlist
from svmstudio.project.study import Run, conduct, curves_for, permutations_for


@dataclass(frozen=True)
class Tuning:
    data: Dataset
    spec: ModelSpec
    search: Search | None = None


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    runs: tuple[Run, ...] = ()
    shortlists: tuple[tuple[str, Shortlist], ...] = ()  # each with its title
    tuning: Tuning | None = None
    view: Values = field(default_factory=dict)  # what each workspace had on show, by its name

    @property
    def results(self) -> tuple[object, ...]:
        search = self.tuning and self.tuning.search
        return *self.runs, *(found for _, found in self.shortlists), *filter(None, [search])


class Examined(NamedTuple):
    scene: Scene
    score: CrossValidation | None


def examine(document: Document) -> Stage[list[Examined | str]]:
    """Each of its models fitted, drawn and scored, or the reason why it cannot be."""
    found, count = list[Examined | str](), 2 * len(document.models)
    for spec in document.models:
        enough, why = advice(document.data, spec.goal)
        try:
            if not enough:
                raise SettingError(why)
            analysis = yield from as_part(
                analyse(document.data, spec, False, None), 2 * len(found), count
            )
            score = yield from as_part(
                Fitted(document.data, spec, "").with_score(), 2 * len(found) + 1, count
            )
            found.append(Examined(scene_of(analysis, document.view, None, QUICK, None), score))
        except SettingError as error:
            found.append(str(error))
    return found


def rerun(project: Project, spread: Spread) -> Stage[Project]:
    """Every comparison and selection again, from its own data, settings and seed."""
    count, runs = len(project.runs) + len(project.shortlists), list[Run]()
    lists: list[tuple[str, Shortlist]] = []
    for old in project.runs:
        run = yield from as_part(conduct(old.study, spread), len(runs), count)
        curves, tests = {}, {}
        for index in old.curves:
            curves[index] = yield from as_part(curves_for(run, index, spread), len(runs), count)
        for (index, model), found in old.permutations.items():
            steps = permutations_for(run, index, model, len(found.chance), spread)
            tests[index, model] = yield from as_part(steps, len(runs), count)
        runs.append(replace(run, curves=curves, permutations=tests))
    for title, earlier in project.shortlists:
        selection = shortlist(earlier.data, earlier.recipe, spread, earlier.pruned)
        lists.append((title, (yield from as_part(selection, len(runs) + len(lists), count))))
    return replace(project, runs=tuple(runs), shortlists=tuple(lists))
