"""The bias strip, and the ROC point and confusion matrix that follow it."""

from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from svmstudio.engine.bias import Scored, Tradeoff, needs_held_out, target_of
from svmstudio.engine.evaluation.roc import Roc
from svmstudio.engine.evaluation.scores import Confusion
from svmstudio.engine.rules import Dial
from svmstudio.project.analysis import Analysis
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.ui.confusion import ConfusionView
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.explore.bias_strip import BiasStrip
from svmstudio.ui.roc import RocPlot
from svmstudio.ui.theme import icon, theme
from svmstudio.ui.widgets import Figure, row, shortened, tip

_FRAME_MS = 30
_GLIDE, _REST = 10, 6  # frames for each step of the descent
_ERRORS = {"plain": "Error", "cost": "Cost-weighted error"}
_STRIP_HELP = (
    "Bars: the scores of each class's points. Curve: the error at each position of the boundary. "
    "Drag the line to shift the bias."
)


class BiasPanel(QWidget):
    def __init__(self, editor: Editor, models: Comparison) -> None:
        super().__init__()
        self._editor, self._models = editor, models
        self._analysis: Analysis | None = None
        self._dial: Dial | None = None
        self._titles: list[str] = []
        self._curves: tuple[object, Tradeoff, Roc] | None = None
        self._frames: list[tuple[float, str]] = []
        self._held_out_target = False
        self._player = QTimer(self, interval=_FRAME_MS)
        self._player.timeout.connect(self._next_frame)
        self.strip, self.roc, self.matrix = BiasStrip(), RocPlot(), ConfusionView()
        self.strip.grabbed.connect(lambda: editor.begin_gesture())
        self.strip.released.connect(lambda: editor.end_gesture())
        self.strip.shifted.connect(self._shift)
        self.figures = [Figure(view) for view in (self.strip, self.roc, self.matrix)]
        self.source, self.dials = ComboBox("Scores shown"), ComboBox("Boundary shown")
        self.source.addItems(["Training scores", "Cross-validated scores"])
        self.source.setToolTip(tip("Which scores these three views show."))
        self.source.activated.connect(lambda: self.show_analysis(self._analysis))
        self.dials.setToolTip(tip("Which of the boundaries the strip and the ROC curve show."))
        self.dials.activated.connect(self._choose_dial)
        self.play = QPushButton("Play OVP")
        self.play.setToolTip(tip("Watch OVP's stepwise descent move the bias to a lower error."))
        self.play.clicked.connect(self._play)
        self.source.setFixedWidth(170)
        self.dials.setFixedWidth(210)
        self.controls = QWidget()  # for the header of whatever holds this panel
        self.controls.setLayout(row(self.dials, self.source, self.play))
        for control in (self.dials, self.source, self.play):
            control.setObjectName("compact")
        layout = row(spacing=14)
        for figure, stretch in zip(self.figures, (9, 4, 4), strict=True):
            layout.addWidget(figure, stretch)
        self.setLayout(layout)
        editor.listeners.append(self._player.stop)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self.play.setIcon(icon("play"))

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def show_analysis(self, analysis: Analysis | None) -> None:
        """Of a finished classifier."""
        self._analysis = analysis
        if analysis is None:
            return
        model, names, live = analysis.model, analysis.data.classes, self._models.active
        self.play.setEnabled(live.current or self._editor.in_gesture or self.playing)
        dial = self._list_dials(analysis)
        if self._held_out_target != (wanted := needs_held_out(model.values)):
            self._held_out_target = wanted
            if wanted:  # show the scores that the shift was fitted on
                self.source.setCurrentIndex(1)
        held_out = (model.held_out or live.held_out) if self.source.currentIndex() else None
        scored, shift = held_out or analysis.training_scores(), model.rule.shifts.get(dial, 0.0)
        tradeoff, roc = self._curves_of(analysis, dial, scored, bool(held_out))
        self.strip.show_tradeoff(tradeoff, dial, shift, names)
        self.roc.show_roc(roc, -shift)
        predicted = model.predict(scored.values)
        self.matrix.show_confusion(Confusion.of(model.rule.classes, scored.y, predicted), names)
        chosen = analysis.spec.tuned or replace(analysis.spec, settings={}).by_eye
        rows = "training" if not held_out else "optimistic" if chosen else "cross-val."
        # The shift was chosen with these rows in view, whichever scores they have.
        shifted = "optimistic" if held_out and model.rule.shifts else rows
        aim = target_of(model.values).key
        name, value = _ERRORS.get(aim, "Class-average error"), tradeoff.error(shift)
        step = self._frames[0][1] if self.playing and self._frames else shifted
        self.figures[0].describe(f"{name} {value:.1%} · {step}", _STRIP_HELP)
        self.figures[1].describe(
            f"AUC {roc.area:.3f} · {rows}",
            f"The ROC curve. The positive class is {names[dial.positive]}.",
        )
        self.figures[2].describe(f"Confusion · {shifted}", "")

    def _list_dials(self, analysis: Analysis) -> Dial:
        dials = analysis.model.rule.dials
        names = {k: shortened(name, 12) for k, name in analysis.data.classes.items()}
        self._dial = dial = self._dial if self._dial in dials else dials[0]
        if (titles := [each.title(names) for each in dials]) != self._titles:
            self._titles = titles
            self.dials.clear()
            self.dials.addItems(titles)
        self.dials.setCurrentIndex(dials.index(dial))
        self.dials.setVisible(len(dials) > 1)
        return dial

    def _curves_of(
        self, analysis: Analysis, dial: Dial, scored: Scored, held_out: bool
    ) -> tuple[Tradeoff, Roc]:
        """Kept while only this dial's shift changes, so that dragging it redraws little."""
        model = analysis.model
        others = {d: shift for d, shift in model.rule.shifts.items() if d != dial}
        aim = (
            target_of(model.values).key,
            model.values.get("positive"),
            model.values.get("cost_ratio"),
        )
        key = model.fit, dial, others, aim, held_out
        if self._curves is None or self._curves[0] != key:
            tradeoff = Tradeoff.of(model.rule, dial, scored, model.values)
            self._curves = key, tradeoff, Roc.of(tradeoff.scores, tradeoff.labels == dial.positive)
        return self._curves[1:]

    def _choose_dial(self, index: int) -> None:
        if self._analysis is not None:
            self._dial = self._analysis.model.rule.dials[index]
            self.show_analysis(self._analysis)

    def _shift(self, shift: float) -> None:
        if self._analysis is not None and self._dial is not None:
            shifts = {**self._analysis.model.rule.shifts, self._dial: shift}
            self._editor.apply(
                "Shift bias", self._editor.document.with_settings(bias="manual", shifts=shifts)
            )

    def _play(self) -> None:
        """The document goes straight to the result; only the picture takes the scenic route."""
        if self._analysis is None or self._dial is None:
            return
        path = self._analysis.descent_path(self._dial)
        self._editor.apply("OVP descent", self._editor.document.with_settings(bias="descent"))
        moves = len(path) - 1
        self._frames = [(0.0, "start")] * 2 * _REST if moves else [(0.0, "no step lowers it")] * 60
        for number, (start, end) in enumerate(pairwise(path), 1):
            shares = (min(frame / _GLIDE, 1) for frame in range(1, _GLIDE + _REST))
            self._frames += [
                (start + (end - start) * s, f"step {number} of {moves}") for s in shares
            ]
        self._player.start()
        self._next_frame()

    def _next_frame(self) -> None:
        document = self._editor.document
        if self._frames:
            document = document.with_settings(
                bias="manual", shifts={self._dial: self._frames.pop(0)[0]}
            )
        else:
            self._player.stop()
        self._models.active.follow(document.data, document.model, gesture=self.playing)
