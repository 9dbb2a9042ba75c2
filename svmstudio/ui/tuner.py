"""Searches for the active model's best settings. Auto-tune and the Tune page share it."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from svmstudio.engine.evaluation.grid import tunable
from svmstudio.engine.evaluation.tuning import Method, Search, search
from svmstudio.engine.steps import Steps
from svmstudio.jobs import pool
from svmstudio.jobs.lane import Post, Report, State
from svmstudio.project.editor import Editor
from svmstudio.project.live import advice
from svmstudio.project.problems import explain
from svmstudio.project.project import Tuning
from svmstudio.ui.task import Task


def settings_text(search: Search, settings: dict[str, float]) -> str:
    return ", ".join(
        f"{axis.parameter.label} = {float(f'{settings[axis.name]:.3g}'):g}" for axis in search.axes
    )


class Tuner(QObject):
    changed = Signal()
    said = Signal(str, bool)

    def __init__(self, editor: Editor, post: Post) -> None:
        super().__init__()
        self._editor, self.task = editor, Task("tune", post)
        self.tuning: Tuning | None = None
        self._applying = False
        self.task.changed.connect(self.changed)
        editor.listeners.append(self._edited)

    def _edited(self) -> None:
        """Auto-tune ends as soon as its answer could no longer be used."""
        if not (self._applying and self.task.busy and (tuning := self.tuning)):
            return
        document = self._editor.document
        if not (self.current or (tuning.data is document.data and tuning.spec == document.model)):
            self.task.discard()
            self.said.emit("Tuning stopped, as the data or the model changed.", False)

    @property
    def possible(self) -> bool:
        document = self._editor.document
        return (
            bool(tunable(document.model, document.data.context))
            and advice(document.data, document.model.goal)[0]
        )

    @property
    def current(self) -> bool:
        """Whether the search was for these data and this model, but for what it varied."""
        document, tuning = self._editor.document, self.tuning
        if tuning is None or tuning.search is None or tuning.data is not document.data:
            return False
        same = tuning.search.settings((0, 0))
        both = (
            spec.with_values(**same).resolved(document.data.context)
            for spec in (tuning.spec, document.model)
        )
        return next(both) == next(both) and tuning.spec.features == document.model.features

    def start(self, method: Method | None = None, then_apply: bool = True) -> None:
        document = self._editor.document
        data, spec = document.data, document.model
        self.tuning, self._applying = Tuning(data, spec), then_apply

        def arrived(report: Report[Search]) -> None:
            if report.result is not None and self.tuning:
                self.tuning = replace(self.tuning, search=report.result)
            if report.error is not None:
                self.said.emit(f"Tuning failed. {explain(report.error)}", True)
            elif report.state == State.DONE and then_apply:
                self._apply_best()

        def job(_: object) -> Steps[Search]:
            return search(
                data.training_samples(spec.goal), spec, method or Method(), spread=pool.spread
            )

        self.task.start("Tuning", job, arrived)

    def _apply_best(self) -> None:
        found = self.tuning.search if self.tuning else None
        if not self.current or self._editor.in_gesture:
            self.said.emit(
                "The data or the model changed during tuning, so nothing was set.", False
            )
        elif found and found.best:
            self.apply(found.best[0])
            self.said.emit(
                f"Tuned to {settings_text(found, found.best[0])}. Evaluate > Tune shows every "
                f"score that was tried.",
                False,
            )

    def apply(self, settings: dict[str, float]) -> None:
        document = self._editor.document
        self._editor.apply("Tune", document.with_model(document.model.with_tuned(**settings)))
