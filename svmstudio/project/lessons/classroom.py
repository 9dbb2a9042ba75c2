"""The lesson in progress. It has a document of its own, so the user's is never touched."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.engine.parameters import Parameter, applicable, resolve
from svmstudio.engine.spec import MODEL
from svmstudio.engine.steps import then
from svmstudio.jobs.lane import Lane, Post, Report, State
from svmstudio.project.comparison import Comparison
from svmstudio.project.document import Document
from svmstudio.project.editor import Editor
from svmstudio.project.lessons.exhibit import Exhibit, numbers_of
from svmstudio.project.lessons.lesson import EXHIBITS, Lesson, Step, holds, lessons
from svmstudio.project.lessons.margins import HANDLES, best_line
from svmstudio.project.live import Change
from svmstudio.project.problems import explain

_PATIENCE = 0.4


class Classroom:
    def __init__(self, post: Post) -> None:
        self.editor, self.models = Editor(Document()), Comparison(post)
        self.listeners: list[Callable[[], None]] = []
        self.number = self.step_number = 0
        self.knobs: dict[str, Any] = {}
        self.exhibit: Exhibit | None = None
        self.problem = ""
        self._lane: Lane[Exhibit] = Lane("lesson", post, self._made, _PATIENCE)
        self.editor.review = lambda _, after: self.lesson.snapped(after)
        self.editor.listeners.append(
            lambda: self.models.follow(self.editor.document, self.editor.in_gesture)
        )
        self.models.listeners.append(
            lambda _, change: self._make() if change == Change.SCENE else None
        )

    @property
    def lesson(self) -> Lesson:
        return lessons()[self.number]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.step_number]

    @property
    def busy(self) -> bool:
        return self._lane.busy

    @property
    def current(self) -> bool:
        return not self.busy and all(live.current for live in self.models.shown)

    def open(self, number: int) -> None:
        self._lane.discard()
        self.number, self.step_number, self.exhibit, self.problem = number, 0, None, ""
        self.editor.reset(Document())  # so that the last lesson's picture goes at once
        document, self.knobs = self.lesson.state_after(0)
        self.editor.reset(document)
        self._tell()

    def go_to(self, step_number: int) -> None:
        self.step_number = step_number
        self._tell()

    def show_me(self) -> None:
        """The state that the step describes, whatever was done before. Undo takes it back."""
        document, knobs = self.lesson.state_after(self.step_number + 1)
        self.knobs = knobs
        if knobs.get(HANDLES.name) == "best":
            knobs[HANDLES.name] = best_line(
                document, np.array(self.lesson.start.knobs[HANDLES.name])
            )
        self.editor.apply("Show me", document)
        self._make()
        self._tell()

    def turn(self, **knobs: Any) -> None:
        self.knobs = {**self.knobs, **knobs}
        self._make()
        self._tell()

    def controls(self) -> list[tuple[Parameter, Any]]:
        """The exhibit's knobs, and those of the model's settings that the lesson offers."""
        document, maker = self.editor.document, EXHIBITS.get(self.lesson.exhibit)
        knobs = list(applicable(maker.knobs if maker else (), self.knobs))
        settings = applicable([MODEL], document.model.chosen, document.data.context)
        offered = [each for each in settings if each[0].name in self.lesson.controls]
        return knobs + offered * holds(self.lesson.controls_when, self.knobs)

    def change(self, parameter: Parameter, value: Any) -> None:
        if parameter.name in self.lesson.controls:
            changed = self.editor.document.with_settings(**{parameter.name: value})
            self.editor.apply(f"Change {parameter.label}", changed)
        else:
            self.turn(**{parameter.name: value})

    def numbers(self) -> dict[str, Any]:
        """Of the last model, and of a model pinned before it under names that start with other_."""
        found: dict[str, Any] = {}
        scenes, exhibit = [live.scene for live in self.models.shown], self.exhibit or Exhibit()
        if self.lesson.exhibit and self.exhibit is None:
            return found
        for prefix, scene in (("other_", scenes[0]), ("", exhibit.scene or scenes[-1])):
            if scene and scene.analysis.results:
                found |= {
                    prefix + name: value for name, value in numbers_of(scene.analysis).items()
                }
        return found | dict(exhibit.numbers)

    @property
    def found(self) -> bool:
        """Whether the step's finding is true of the numbers on show."""
        return holds(self.step.when, self.numbers())

    def _make(self) -> None:
        live, maker = self.models.shown[-1], EXHIBITS.get(self.lesson.exhibit)
        scene = live.scene
        if maker is None or scene is None:
            self._lane.discard()
            self.exhibit = None
            self._tell()
        elif scene.analysis.results and (live.current or self.editor.in_gesture):
            knobs, last = resolve(maker.knobs, self.knobs), self.exhibit
            self._lane.submit(
                lambda _: then(
                    maker.make(scene, knobs, last),
                    lambda made: replace(made, numbers={**made.numbers, **knobs}),
                )
            )

    def _made(self, report: Report[Exhibit]) -> None:
        if report.state in (State.DONE, State.FAILED):
            self.exhibit, self.problem = (
                report.result,
                explain(report.error) if report.error else "",
            )
            self._tell()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()

    def close(self) -> None:
        self.models.close()
        self._lane.close()
