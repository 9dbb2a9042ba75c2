"""The history of runs, and the background work that adds to it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from svmstudio.engine.evaluation.folds import stratified_folds
from svmstudio.engine.evaluation.learning import LearningCurves, learning_curves
from svmstudio.engine.evaluation.significance import permutation_test
from svmstudio.engine.steps import Steps
from svmstudio.jobs import pool
from svmstudio.jobs.lane import Post, Report
from svmstudio.project.problems import explain
from svmstudio.project.study import Run, Study, conduct
from svmstudio.ui.task import Task

_CURVE_SPLITS = 5


class Runs(QObject):
    changed = Signal()
    said = Signal(str, bool)

    def __init__(self, post: Post) -> None:
        super().__init__()
        self.history: list[Run] = []
        self.task = Task("evaluate", post)

    def _work(
        self, title: str, number: int, job: Callable[[], Steps[Any]], add: Callable[[Run, Any], Run]
    ) -> None:
        def arrived(report: Report[Any]) -> None:
            if report.result is not None:
                self.history[number] = add(self.history[number], report.result)
            if report.error is not None:
                self.said.emit(explain(report.error), True)
            self.changed.emit()

        self.task.start(title, lambda _: job(), arrived)
        self.changed.emit()

    def start(self, study: Study) -> None:
        self.history.append(Run(study))
        self._work(
            "Evaluating",
            len(self.history) - 1,
            lambda: conduct(study, pool.spread),
            lambda _, run: run,
        )

    def learn(self, number: int, index: int) -> None:
        study, part = self.history[number].study, self.history[number].parts[index]

        def job() -> Steps[LearningCurves]:
            splits = part.splits.parts[:_CURVE_SPLITS]
            if part.splits.single_rows:
                rows = part.given[0]
                own = part.samples.take(rows)
                splits = [
                    (rows[a], rows[b]) for a, b in stratified_folds(own.y, study.seed, own.groups)
                ]
            return learning_curves(
                part.samples, splits, part.entrants, study.method, study.seed, pool.spread
            )

        self._work(
            "Learning curves",
            number,
            job,
            lambda run, found: replace(run, curves={**run.curves, index: found}),
        )

    def permute(self, number: int, index: int, model: int, count: int) -> None:
        study, part = self.history[number].study, self.history[number].parts[index]
        asked = part.samples, part.given, part.entrants[model], study.protocol, study.method
        self._work(
            "Permutation test",
            number,
            lambda: permutation_test(*asked, study.aim, study.seed, count, pool.spread),
            lambda run, found: replace(
                run, permutations={**run.permutations, (index, model): found}
            ),
        )
