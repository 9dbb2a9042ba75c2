"""The solver's status, and the progress of slow work with a button to stop it."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar, QWidget

from svmstudio.engine.solver import Outcome
from svmstudio.jobs.warmup import first_launch
from svmstudio.project.comparison import Comparison
from svmstudio.project.live import LiveModel
from svmstudio.ui.task import Task
from svmstudio.ui.theme import colours, icon
from svmstudio.ui.widgets import ElidedLabel, label, row, tip

_OUTCOMES = {
    Outcome.OPTIMAL: "Optimal",
    Outcome.LOCAL_OPTIMUM: "Local optimum",
    Outcome.APPROXIMATE: "Approximate",
    Outcome.STOPPED: "Stopped before the optimum",
    Outcome.NOT_CONVERGED: "Not converged",
}


class StatusBar(QStatusBar):
    def __init__(self, models: Comparison, tasks: Sequence[Task]) -> None:
        super().__init__(sizeGripEnabled=False)
        self.models = models
        self._glyph, self.solver, self.advice = label(), label(), ElidedLabel(style="muted")
        self._look: tuple[str, str] | None = None
        self.solver.setToolTip(
            tip("KKT is the largest violation of the optimality conditions. 1e-6 or less is exact.")
        )
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.stop, self.resume = QPushButton("Stop"), QPushButton("Resume")
        self.stop.clicked.connect(lambda: self.models.stop())
        self.resume.clicked.connect(lambda: self.models.resume())
        self._tasks, self.work, self.cancel = tasks, ElidedLabel(), QPushButton("Cancel")
        self._work_bar = QProgressBar(textVisible=False)
        self._work_bar.setFixedWidth(140)
        self.cancel.clicked.connect(lambda: self._task.cancel() if self._task else None)
        for task in tasks:
            task.changed.connect(self._show_task)
        for button in (self.stop, self.resume, self.cancel):
            button.setObjectName("compact")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        content = QWidget()
        content.setFixedHeight(24)
        # Stop comes before the text, whose length changes, so that it stays under the pointer.
        layout = row(
            self._glyph,
            self.stop,
            self.resume,
            self._bar,
            self.solver,
            None,
            self.advice,
            self.work,
            self._work_bar,
            self.cancel,
            spacing=8,
        )
        layout.setContentsMargins(10, 0, 10, 2)
        content.setLayout(layout)
        self.addPermanentWidget(content, 1)
        self._show_task()

    @property
    def _task(self) -> Task | None:
        return next((task for task in self._tasks if task.busy), None)

    def _show_task(self) -> None:
        task = self._task
        self.advice.setVisible(task is None)
        for widget in (self.work, self._work_bar, self.cancel):
            widget.setVisible(task is not None)
        if task is not None:
            waiting = first_launch.is_set() and not task.fraction
            once = "  ·  compiling for this computer, first launch only"
            self.work.setText(task.title + (once if waiting else _left(task.seconds_left)))
            self._work_bar.setMaximum(100 if task.fraction else 0)  # at 0 it shows that it is busy
            self._work_bar.setValue(round(100 * task.fraction))

    def refresh(self) -> None:
        live, fraction = self.models.active, self.models.fraction
        text, good = _describe(live)
        if live.fraction is None and live.score_fraction is not None:
            text += "  ·  cross-validating"
        self.solver.setText(text + _left(None if fraction is None else live.seconds_left))
        c = colours()
        look = {
            True: ("check-circle", c.good),
            False: ("warning-circle", c.bad),
            None: ("circle-dashed", c.muted),
        }[good]
        if look != self._look:
            self._look = look
            self._glyph.setPixmap(icon(*look).pixmap(16, 16))
        self._bar.setValue(round(100 * (fraction or 0)))
        self._bar.setVisible(fraction is not None)
        self.stop.setVisible(fraction is not None)
        self.resume.setVisible(any(each.stopped for each in self.models.shown))


def _left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    count, unit = (seconds / 60, "min") if seconds >= 90 else (seconds, "s")
    return f"  ·  about {math.ceil(count):,} {unit} left"


def _describe(live: LiveModel) -> tuple[str, bool | None]:
    """The text, and whether it is good news, if it is news yet."""
    analysis, slow = live.analysis, live.fraction is not None
    if analysis is None:
        return (
            ("Stopped", False)
            if live.stopped
            else ("Fitting…" if live.fitting else "No model", None)
        )
    if analysis.results is not None and (live.stopped or slow):
        return (
            f"{'Fitting…' if slow else 'Stopped'}  ·  the picture is out of date",
            None if slow else False,
        )
    seconds, status = analysis.seconds, analysis.model.fit.status
    time = f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{int(seconds < 0.01)}f} ms"
    if status is None:
        return f"Baseline fitted  ·  {time}", True
    violation = f"{status.violation:.0e}".replace("e-0", "e-").replace("0e+00", "0")
    if analysis.results is None:
        name = _OUTCOMES[Outcome.STOPPED] if live.stopped else "Fitting…"
        return f"{name}  ·  KKT {violation}  ·  {time}", False if live.stopped else None
    good = status.outcome <= Outcome.LOCAL_OPTIMUM
    return f"{_OUTCOMES[status.outcome]}  ·  KKT {violation}  ·  {time}", good
