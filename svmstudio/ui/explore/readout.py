"""The fitted model in numbers, each saying which rows it comes from."""

from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy

from svmstudio.data.words import as_text, counted
from svmstudio.engine.evaluation.folds import FOLDS
from svmstudio.engine.evaluation.scores import Confusion, Screening
from svmstudio.project.live import LiveModel
from svmstudio.ui.widgets import Card, Sheet, column, icon_button, label, row, tip


class Tile(QFrame):
    def __init__(self, title: str, help_: str) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setToolTip(tip(help_))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title, self.figure = label(title, "small"), label(style="figure")
        layout = column(self.title, self.figure, spacing=0)
        layout.setContentsMargins(8, 6, 0, 5)
        self.setLayout(layout)


class Readout(Card):
    def __init__(self) -> None:
        super().__init__("Result")
        self.training = Tile("Training", "On the points that it was fitted to. This flatters it.")
        self.validated = Tile(
            "Cross-val.",
            "Cross-validated: on training points left out of the fit, a fold at a time. The "
            "preparation, automatic γ, the A matrix and OVP are learned again in every fold.",
        )
        self.test = Tile("Test", "On the hollow points, which it has never seen.")
        self._tiles = self.training, self.validated, self.test
        self.remark = label(style="small", wrap=True)
        self.details, self.facts = Sheet(), Sheet()
        self.details.setContentsMargins(0, 0, 0, 4)
        self.header.addWidget(icon_button(self, "Copy these figures", "copy", self._copy))
        self.body.addLayout(row(*self._tiles, spacing=5))
        for widget in (self.details, self.remark, self.facts):
            self.body.addWidget(widget)
        self.body.addStretch(1)

    def refresh(self, live: LiveModel, stale: bool) -> None:
        analysis = live.analysis
        results = analysis.results if analysis else None
        validation = live.score if live.current else None
        scores = [
            results.training if results else None,
            validation.score if validation else None,
            results.test if results else None,
        ]
        if analysis and (positive := analysis.model.values.get("positive")) is not None:
            scores = [
                Screening(s.classes, s.counts, positive) if isinstance(s, Confusion) else s
                for s in scores
            ]
        first = scores[0]
        waiting = "…" if results and not live.score_problem else "–"
        for tile, score in zip(self._tiles, scores, strict=True):
            tile.figure.setText(score.headline if score else waiting)
        self.test.setVisible(scores[2] is not None)
        self.heading.setText(f"RESULT · {first.measure.upper()}" if first else "RESULT")
        self.validated.title.setText(
            "Optimistic" if validation and validation.optimistic else "Cross-val."
        )
        self.test.title.setText("Test, seen" if analysis and analysis.spec.saw_tests else "Test")
        self.remark.setText(" ".join(_remarks(live)))
        self.remark.setVisible(bool(self.remark.text()))
        facts = analysis.facts() if analysis else []
        self.facts.show_rows([(f.label, f.text) for f in facts], [f.help for f in facts])
        self.details.setVisible(results is not None)
        if analysis and first:
            shown = [tile.title.text() for tile in self._tiles][: 2 + bool(scores[2])]
            tables = [s.details(analysis.data.classes) if s else None for s in scores[: len(shown)]]
            names = first.details(analysis.data.classes)
            rows = [[key[1], *(t.get(key, "–") if t else waiting for t in tables)] for key in names]
            self.details.show_rows(rows, headings=["", *shown])
        for widget in (self.training, self.test, self.facts, self.details):
            widget.setEnabled(not stale)

    def _copy(self) -> None:
        tiles = [tile for tile in self._tiles if tile.isVisible()]
        rows = [
            ["", *(tile.title.text() for tile in tiles)],
            [
                self.heading.text().rpartition(" · ")[2].capitalize(),
                *(t.figure.text() for t in tiles),
            ],
            *self.details.rows * self.details.isVisible(),
            *self.facts.rows,
        ]
        lines = ("\t".join(as_text(cell.replace("−", "-")) for cell in cells) for cells in rows)
        QApplication.clipboard().setText("\n".join(lines))


def _remarks(live: LiveModel) -> list[str]:
    if live.analysis is None:
        return ["Results appear once there is a model."]
    if not live.current or (score := live.score) is None:
        return [live.score_problem]
    left_out = len(live.analysis.data.excluded_rows)
    lone = 1 in live.analysis.data.training_counts.values() and live.analysis.model.rule.dials
    return [
        text
        for applies, text in (
            (
                score.optimistic,
                f"Cross-validation is optimistic: {score.optimistic} with these points in view.",
            ),
            (bool(live.analysis.spec.tuned), "Evaluate tunes inside each fold, for a fair score."),
            (
                live.analysis.spec.saw_tests and len(live.analysis.data.test_rows) > 0,
                "The test score is optimistic too: its rows were set aside only afterwards.",
            ),
            (left_out, f"{counted(left_out, 'excluded row')} took no part in any score."),
            (not score.converged, "The solver did not converge in every fold."),
            (score.folds < FOLDS, f"Only {score.folds} folds, as there are so few points."),
            (lone, "A class with one point is not cross-validated."),
        )
        if applies
    ]
