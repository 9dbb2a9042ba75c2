"""The solver's status, and the progress of slow work with a button to stop it."""

from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar, QWidget

from svmstudio.engine.solver import Outcome
from svmstudio.project.live import LiveModel
from svmstudio.ui.theme import colours, icon
from svmstudio.ui.widgets import ElidedLabel, label, row, tip

_OUTCOMES = {
    Outcome.OPTIMAL: "Optimal",
    Outcome.LOCAL_OPTIMUM: "Local optimum",
    Outcome.STOPPED: "Stopped before the optimum",
    Outcome.NOT_CONVERGED: "Not converged",
}


class StatusBar(QStatusBar):
    def __init__(self, live: LiveModel) -> None:
        super().__init__(sizeGripEnabled=False)
        self._live = live
        self._glyph, self.solver, self.advice = label(), label(), ElidedLabel(style="muted")
        self._look: tuple[str, str] | None = None
        self.solver.setToolTip(
            tip("KKT is the largest violation of the optimality conditions. 1e-6 or less is exact.")
        )
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.stop, self.resume = QPushButton("Stop"), QPushButton("Resume")
        self.stop.clicked.connect(lambda: live.stop())
        self.resume.clicked.connect(lambda: live.refit())
        for button in (self.stop, self.resume):
            button.setObjectName("compact")
        content = QWidget()
        content.setFixedHeight(24)
        layout = row(
            self._glyph,
            self.solver,
            self._bar,
            self.stop,
            self.resume,
            None,
            self.advice,
            spacing=8,
        )
        layout.setContentsMargins(10, 0, 10, 2)
        content.setLayout(layout)
        self.addPermanentWidget(content, 1)

    def refresh(self) -> None:
        live, c = self._live, colours()
        analysis = live.analysis
        look, text = ("circle-dashed", c.muted), "Fitting…" if live.fitting else "No model"
        if live.stopped and (analysis is None or analysis.training is not None):
            look, text = (
                ("stop-circle", c.bad),
                "Stopped" + " · the picture is out of date" * bool(analysis),
            )
        elif analysis is not None:
            status = analysis.model.fit.status
            name = _OUTCOMES[status.outcome]
            if live.fraction is not None or (analysis.training is None and not live.stopped):
                name = "Fitting…"
            elif status.outcome <= Outcome.LOCAL_OPTIMUM:
                look = "check-circle", c.good
            else:
                look = "warning-circle", c.bad
            text = f"{name}  ·  KKT {status.violation:.0e}  ·  {_duration(analysis.seconds)}"
            if live.fraction is not None and analysis.training is not None:
                text = "Fitting… the picture is out of date"
        self.solver.setText(text.replace("e-0", "e-").replace("0e+00", "0"))
        if look != self._look:
            self._look = look
            self._glyph.setPixmap(icon(*look).pixmap(16, 16))
        fraction = live.score_fraction if live.fraction is None else live.fraction
        if live.fraction is None and fraction is not None:
            self.solver.setText(self.solver.text() + "  ·  cross-validating")
        self._bar.setValue(round(100 * (fraction or 0)))
        self._bar.setVisible(fraction is not None)
        self.stop.setVisible(fraction is not None)
        self.resume.setVisible(live.stopped)


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{int(seconds < 0.01)}f} ms"
