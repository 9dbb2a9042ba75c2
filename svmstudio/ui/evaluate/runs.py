"""The history of runs, and the background work that adds to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from svmstudio.engine.steps import Steps
from svmstudio.jobs import pool
from svmstudio.jobs.lane import Post, Report
from svmstudio.project.problems import explain
from svmstudio.project.study import Run, Study, conduct, curves_for, permutations_for
from svmstudio.ui.task import Task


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
        job = partial(curves_for, self.history[number], index, pool.spread)
        self._work(
            "Learning curves",
            number,
            job,
            lambda run, found: replace(run, curves={**run.curves, index: found}),
        )

    def permute(self, number: int, index: int, model: int, count: int) -> None:
        self._work(
            "Permutation test",
            number,
            partial(permutations_for, self.history[number], index, model, count, pool.spread),
            lambda run, found: replace(
                run, permutations={**run.permutations, (index, model): found}
            ),
        )
