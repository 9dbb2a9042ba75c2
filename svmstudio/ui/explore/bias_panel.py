"""Below the canvas: the bias strip, and the ROC point and confusion matrix that follow it."""

from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from svmstudio.engine.bias import Tradeoff
from svmstudio.engine.evaluation.roc import Roc
from svmstudio.engine.rules import Dial
from svmstudio.project.analysis import Analysis
from svmstudio.project.editor import Editor
from svmstudio.project.live import LiveModel
from svmstudio.ui.confusion import ConfusionView
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.explore.bias_strip import BiasStrip
from svmstudio.ui.roc import RocPlot
from svmstudio.ui.theme import icon, theme
from svmstudio.ui.widgets import Card, ElidedLabel, label, row, tip

_FRAME_MS = 30
_GLIDE, _REST = 8, 5  # frames for each step of the descent


class BiasPanel(QWidget):
    def __init__(self, editor: Editor, live: LiveModel) -> None:
        super().__init__()
        self._editor, self._live = editor, live
        self._analysis: Analysis | None = None
        self._dial: Dial | None = None
        self._titles: list[str] = []
        self._curves: tuple[object, Tradeoff, Roc] | None = None
        self._frames: list[tuple[float, str]] = []
        self._player = QTimer(self, interval=_FRAME_MS)
        self._player.timeout.connect(self._next_frame)
        self.strip, self.roc, self.matrix = BiasStrip(), RocPlot(), ConfusionView()
        self.strip.setToolTip(
            tip(
                "Bars: the scores of each class's training points. Curve: the error, averaged over "
                "the classes, at each position of the boundary. Drag the line to shift the bias."
            )
        )
        self.strip.grabbed.connect(lambda: editor.begin_gesture())
        self.strip.released.connect(lambda: editor.end_gesture())
        self.strip.shifted.connect(self._shift)
        self.dials = ComboBox("Boundary shown in the bias strip")
        self.dials.setObjectName("compact")
        self.dials.setFixedWidth(104)
        self.dials.activated.connect(self._choose_dial)
        self.play = QPushButton("Play OVP")
        self.play.setObjectName("compact")
        self.play.setToolTip(tip("Watch OVP's stepwise descent move the bias to a lower error."))
        self.play.clicked.connect(self._play)
        self.caption, self._area = ElidedLabel(style="small"), label(style="small")
        self._empty: list[tuple[QWidget, QWidget]] = []
        layout = row(spacing=8)
        for title, view, extras, stretch, empty in (
            (
                "Bias",
                self.strip,
                (self.caption, self.dials, self.play),
                9,
                "Draw two classes to see their scores.",
            ),
            ("ROC", self.roc, (self._area,), 4, "No model yet."),
            ("Confusion", self.matrix, (label("training", "small"),), 4, "No model yet."),
        ):
            card, placeholder = Card(title), label(empty, "muted", wrap=True)
            card.body.setContentsMargins(10, 7, 8, 6)
            card.body.setSpacing(2)
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
            for extra in extras:
                card.header.addWidget(extra)
            card.body.addWidget(view, 1)
            card.body.addWidget(placeholder, 1)
            self._empty.append((view, placeholder))
            layout.addWidget(card, stretch)
        self.setLayout(layout)
        self.setMinimumHeight(150)
        editor.listeners.append(self._player.stop)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self.play.setIcon(icon("play"))

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def show_analysis(self, analysis: Analysis | None) -> None:
        if analysis is not None and analysis.training is None:
            if self._editor.in_gesture:
                return  # a slow fit under way: keep what there is
            analysis = None
        self._analysis = analysis
        for view, placeholder in self._empty:
            view.setVisible(analysis is not None)
            placeholder.setVisible(analysis is None)
        self.play.setEnabled(
            analysis is not None and (self._live.current or self._editor.in_gesture)
        )
        self.dials.setVisible(analysis is not None and len(analysis.model.rule.dials) > 1)
        if analysis is None or analysis.training is None:
            self.caption.clear()
            self._area.clear()
            return
        rule, names = analysis.model.rule, analysis.data.classes
        self._dial = dial = self._dial if self._dial in rule.dials else rule.dials[0]
        if (titles := [each.title(names) for each in rule.dials]) != self._titles:
            self._titles = titles
            self.dials.clear()
            self.dials.addItems(titles)
        self.dials.setCurrentIndex(rule.dials.index(dial))
        shift, others = (
            rule.shifts.get(dial, 0.0),
            {d: s for d, s in rule.shifts.items() if d != dial},
        )
        key = analysis.model.fit, dial, others
        if self._curves is None or self._curves[0] != key:
            tradeoff = Tradeoff.of(rule, dial, analysis.training.values, analysis.data.y)
            self._curves = key, tradeoff, Roc.of(tradeoff.scores, tradeoff.labels == dial.positive)
        _, tradeoff, roc = self._curves
        self.strip.show_tradeoff(tradeoff, dial, shift, names)
        self.roc.show_roc(roc, -shift)
        self.roc.setToolTip(
            tip(f"On the training points. The positive class is {names[dial.positive]}.")
        )
        self._area.setText(f"training AUC {roc.area:.3f}")
        self.matrix.show_confusion(analysis.training.confusion, names)
        step = self._frames[0][1] if self.playing and self._frames else "training"
        self.caption.setText(f"{step} error {tradeoff.error(shift) / tradeoff.classes:.1%}")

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
        self._frames = (
            [(0.0, "start:" if len(path) > 1 else "no step lowers the")]
            * (3 if len(path) > 1 else 10)
            * _REST
        )
        for number, (start, end) in enumerate(pairwise(path), 1):
            shares = (min(frame / _GLIDE, 1) for frame in range(1, _GLIDE + _REST))
            self._frames += [
                (start + (end - start) * s, f"step {number}/{len(path) - 1}:") for s in shares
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
        self._live.follow(document, gesture=self.playing)
