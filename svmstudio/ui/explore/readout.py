"""The fitted model in numbers, each saying which rows it comes from."""

import math

from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy

from svmstudio.data.points import as_text
from svmstudio.engine.evaluation.confusion import Confusion
from svmstudio.engine.evaluation.cross_validation import FOLDS
from svmstudio.project.live import LiveModel
from svmstudio.ui.widgets import Card, Sheet, column, icon_button, label, row, tip


class _Tile(QFrame):
    def __init__(self, title: str, help_: str) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setToolTip(tip(help_))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title, self.figure = label(title, "small"), label(style="figure")
        layout = column(self.title, self.figure, spacing=0)
        layout.setContentsMargins(10, 6, 6, 5)
        self.setLayout(layout)


class Readout(Card):
    def __init__(self, live: LiveModel) -> None:
        super().__init__("Result")
        self._live = live
        self.training = _Tile(
            "Training accuracy", "The share right among the points it was fitted on. It flatters."
        )
        self.validated = _Tile(
            "Cross-validated",
            "The share right among points left out of the fit, a fold at a time. "
            "Scaling, automatic γ and OVP are learned again in every fold.",
        )
        self.remark = label(style="small", wrap=True)
        self.classes = Sheet(("Accuracy by class", "Training", "Cross-val."))
        self.classes.setContentsMargins(0, 6, 0, 0)
        self.facts = Sheet()
        self.header.addWidget(icon_button(self, "Copy these figures", "copy", self._copy))
        self.body.addLayout(row(self.training, self.validated))
        for widget in (self.remark, self.facts, self.classes):
            self.body.addWidget(widget)
        self.body.addStretch(1)

    def refresh(self, stale: bool) -> None:
        live = self._live
        analysis = live.analysis
        trained = analysis.training.confusion if analysis and analysis.training else None
        score = live.score if trained and live.current else None
        validated, waiting = (
            score and score.confusion,
            "…" if trained and not live.score_problem else "–",
        )
        self.training.figure.setText(_percent(trained.accuracy) if trained else "–")
        self.validated.figure.setText(_percent(validated.accuracy) if validated else waiting)
        marked = score and score.optimistic
        self.validated.title.setText("Cross-val., optimistic" if marked else "Cross-validated")
        remarks = [
            live.score_problem
            if trained
            else ""
            if analysis
            else "Results appear once there is a model."
        ]
        if score and score.optimistic:
            remarks.append("Optimistic: the bias was dragged while looking at these points.")
        if score and not score.converged:
            remarks.append("The solver did not converge in every fold.")
        if score and score.folds < FOLDS:
            remarks.append(
                f"Only {score.folds} folds, since a class has only {score.folds} points."
            )
        self.remark.setText(" ".join(filter(None, remarks)))
        self.remark.setVisible(bool(self.remark.text()))
        facts = analysis.facts() if analysis else []
        self.facts.show_rows([(f.label, f.text) for f in facts], [f.help for f in facts])
        self.classes.setVisible(trained is not None)
        if analysis and trained:
            names = [*(analysis.data.classes[k] for k in trained.classes), "Mean of the classes"]
            second = _rates(validated) if validated else [waiting] * len(names)
            self.classes.show_rows(list(zip(names, _rates(trained), second, strict=True)))
        for widget in (self.training, self.facts, self.classes):
            widget.setEnabled(not stale)

    def _copy(self) -> None:
        rows = [
            *((tile.title.text(), tile.figure.text()) for tile in (self.training, self.validated)),
            *self.facts.rows,
            *(
                [("Class", "Training", "Cross-validated"), *self.classes.rows]
                * self.classes.isVisible()
            ),
        ]
        lines = ("\t".join(as_text(cell.replace("−", "-")) for cell in cells) for cells in rows)
        QApplication.clipboard().setText("\n".join(lines))


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


def _rates(confusion: Confusion) -> list[str]:
    return [_percent(rate) for rate in (*confusion.per_class, confusion.balanced_accuracy)]
