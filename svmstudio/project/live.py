"""Keeps a fit, its picture and a cross-validated score up to date for one model.

Every method here is called on the owner's thread. Three lanes do the work, so that panning never
restarts a slow fit and scoring never delays a drag.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from svmstudio.data.dataset import Dataset
from svmstudio.engine.bias import Scored
from svmstudio.engine.evaluation.cross_validation import CrossValidation, cross_validate
from svmstudio.engine.overlays import Window
from svmstudio.engine.picture import FINE, QUICK, Detail
from svmstudio.engine.projection import View
from svmstudio.engine.samples import Goal
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Steps
from svmstudio.jobs.lane import Lane, Post, Report, State
from svmstudio.project.analysis import Analysis, analyse
from svmstudio.project.problems import explain
from svmstudio.project.scene import Scene, scene_of

_PATIENCE = 0.2
_SHARPEN_AFTER = 0.15
_SCORE_AFTER = 0.3


class Change(Enum):
    SCENE = auto()
    STATUS = auto()


class LiveModel:
    def __init__(self, post: Post) -> None:
        self.listeners: list[Callable[[Change], None]] = []
        self.scene: Scene | None = None  # the last good one, which may be stale
        self.score: CrossValidation | None = None  # never stale
        self.score_problem = ""
        self.hint = ""  # what to draw next
        self.problem = ""  # why there is no fit
        self.fraction: float | None = None  # of a slow fit
        self.score_fraction: float | None = None  # of a slow cross-validation
        self.seconds_left: float | None = None  # of either
        self.stopped = False
        self._data, self._spec = Dataset(), ModelSpec()
        self._held_out: tuple[object, Scored] | None = None
        self._gesture = self._sharp = self._halted = False
        self._analysis: Analysis | None = None
        self._window: Window | None = Window(-1, 1, -1, 1)
        self._view = View()
        self._fits: Lane[Analysis] = Lane("fit", post, self._fitted, _PATIENCE)
        self._pictures: Lane[Scene] = Lane("picture", post, self._drawn)
        self._scores: Lane[CrossValidation] = Lane("score", post, self._scored)

    @property
    def analysis(self) -> Analysis | None:
        """The one on show."""
        return self.scene.analysis if self.scene else None

    @property
    def current(self) -> bool:
        """Whether the scene is a finished fit of the present data and settings."""
        if (shown := self.analysis) is None or shown.results is None:
            return False
        return shown.data is self._data and shown.spec == self._spec

    @property
    def held_out(self) -> Scored | None:
        """Out-of-fold scores for the fit on show. They outlive a change of bias."""
        kept, shown = self._held_out, self.analysis
        return kept[1] if kept and shown and kept[0] is shown.model.fit else None

    @property
    def fitting(self) -> bool:
        return self._fits.busy

    @property
    def idle(self) -> bool:
        return not (self._fits.busy or self._pictures.busy or self._scores.busy)

    def follow(self, data: Dataset, spec: ModelSpec, gesture: bool) -> None:
        released, self._gesture = self._gesture and not gesture, gesture
        if data is not self._data or spec != self._spec:
            old = self._data
            if not (data.drawable and old.drawable) and (
                data.features is not old.features or data.drawable != old.drawable
            ):
                self._fits.discard()  # a picture of other columns would mean nothing here
                self._forget()
            self._data, self._spec, self.score, self.score_problem = data, spec, None, ""
            self.refit()
        elif released and not self.stopped and (self.fitting or not self._exact):
            self.refit()

    @property
    def _exact(self) -> bool:
        return self._analysis is None or not self._analysis.held

    def refit(self) -> None:
        enough, self.hint = advice(self._data, self._spec.goal)
        self.stopped, self.problem, self.score_fraction = False, "", None
        self._halted = False
        self._scores.discard()
        if enough:
            self._fits.submit(partial(analyse, self._data, self._spec, self._gesture))
        else:
            self._fits.discard()
            self._forget()
        self._tell(Change.STATUS)

    def look_at(self, window: Window | None) -> None:
        """None keeps all the points of a table in view, wherever they move."""
        if window != self._window:
            self._window = window
            self._draw(QUICK)

    def look_as(self, view: View) -> None:
        if view != self._view:
            self._view = view
            self._draw(QUICK)

    def stop(self) -> None:
        self._fits.stop()
        self._halted = True
        if self._scores.busy:
            self._scores.discard()
            self.score_problem, self.score_fraction = "Cross-validation was stopped.", None
            self._tell(Change.STATUS)

    def close(self) -> None:
        for lane in (self._fits, self._pictures, self._scores):
            lane.close()

    def _forget(self) -> None:
        self._pictures.discard()
        self.scene = self._analysis = self.fraction = None
        self._tell(Change.SCENE)

    def _draw(self, detail: Detail, delay: float = 0.0) -> None:
        if (analysis := self._analysis) is not None:
            window, view = self._window, self._view

            def job(last: Scene | None) -> Steps[Scene]:
                yield from ()
                return scene_of(analysis, view, window, detail, last)

            self._pictures.submit(job, delay)
            self._sharp = detail is FINE

    def _fitted(self, report: Report[Analysis]) -> None:
        newest = self._fits.is_newest(report)
        self.fraction = report.fraction if report.state == State.RUNNING else None
        self.seconds_left = report.seconds_left
        if report.result is not None:
            self._analysis = report.result
            self._draw(QUICK)
        if newest and report.state == State.DONE:
            data, spec = self._data, self._spec
            self._scores.submit(
                lambda _: cross_validate(data.training_samples(spec.goal), spec), _SCORE_AFTER
            )
            if self._halted:  # Stop came just as the fit ended
                self.stop()
            return  # the picture that follows brings the news
        if newest and report.error is not None:
            self.problem = explain(report.error)
            self._forget()
        self.stopped = newest and report.state == State.STOPPED
        self._tell(Change.STATUS)

    def _drawn(self, report: Report[Scene]) -> None:
        if report.error is not None:
            self.problem = explain(report.error)
            self._forget()
        elif report.result is not None:
            self.scene = report.result
            if self._pictures.is_newest(report) and not self._sharp and self.current:
                self._draw(FINE, _SHARPEN_AFTER)
            self._tell(Change.SCENE)

    def _scored(self, report: Report[CrossValidation]) -> None:
        self.score = report.result
        if report.result is not None and self._analysis is not None:
            self._held_out = self._analysis.model.fit, report.result.scored
        self.score_fraction = report.fraction if report.state == State.RUNNING else None
        self.seconds_left = report.seconds_left
        self.score_problem = explain(report.error) if report.error else ""
        self._tell(Change.STATUS)

    def _tell(self, change: Change) -> None:
        for listener in self.listeners:
            listener(change)


def advice(data: Dataset, goal: Goal) -> tuple[bool, str]:
    """Whether there is enough to fit, and what to do next."""
    counts = data.training_counts
    present = [data.classes[k] for k, count in counts.items() if count]
    single = [data.classes[k] for k, count in counts.items() if count == 1]
    if not data.drawable and (obstacle := table_obstacle(data, goal)):
        return False, obstacle
    if not present:
        return False, "Click to add points, or pick an example on the left."
    if goal != Goal.CLASSIFY:
        enough = len(data.training_rows) > 1
        return enough, "" if enough else "Add some more points."
    if len(present) == 1:
        return False, f"All points are in class {present[0]}. Pick another class and add some."
    if single:
        return True, f"Class {single[0]} has only one point, so it cannot be cross-validated."
    return True, ""


def table_obstacle(data: Dataset, goal: Goal) -> str:
    """Why this kind of model cannot be fitted to the table, if it cannot."""
    remedy = "Choose another model, or another target in File > Import Settings."
    if len(data.training_rows) < 2:
        return "At least two training rows are needed. Include some in Data."
    if goal == Goal.REGRESS and data.numeric_target is None:
        return f"Regression needs a target that is a number. {remedy}"
    if goal == Goal.CLASSIFY and data.response is not None:
        return f"The target is a number, and this model needs classes. {remedy}"
    if goal == Goal.CLASSIFY and len(data.context.sizes) < 2:
        return f"This model needs training rows of two classes. {remedy}"
    return ""
