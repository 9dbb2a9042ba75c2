"""The Predict workspace: a model applied to a new table, and the ways to take a model elsewhere."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from svmstudio.data.numbers import written
from svmstudio.data.source import Source
from svmstudio.data.words import counted, listed
from svmstudio.engine.evaluation.scores import Residuals
from svmstudio.engine.steps import Stage
from svmstudio.jobs.lane import Post, Report, State
from svmstudio.project import libsvm_model, script
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.project.live import advice
from svmstudio.project.predictions import OUTSIDE, Predictions, predict, write_predictions
from svmstudio.project.predictor import Fitted, Predictor, predictor_of
from svmstudio.project.problems import explain
from svmstudio.project.storage.files import load, save
from svmstudio.ui.files import choose_table, usual_folder
from svmstudio.ui.grid import Cell, Content, Grid, next_sorting
from svmstudio.ui.saving import ask_where
from svmstudio.ui.task import Task
from svmstudio.ui.theme import font
from svmstudio.ui.widgets import (
    Card,
    ElidedLabel,
    Notice,
    Sheet,
    button,
    column,
    label,
    row,
    scrolling,
)

_EMPTY = (
    "Open a table of new rows, drop one here, or paste one.\n\nIts columns are matched by "
    "name, in any order."
)
_FORMATS = {"Row": "", "Reliability": ".0%", "Score": ".3f"}
_HELP = {
    "Score": (
        "With two classes, above zero means the positive class. With more, the lead over the "
        "nearest rival."
    ),
    "Reliability": "The chance that the label is right, judged by cross-validation.",
    OUTSIDE: "Far from every training row, or with a category that none of them has.",
    "Values filled in": "Missing values that the model replaced.",
}


class Predict(QWidget):
    wants_selection = Signal()

    def __init__(self, editor: Editor, models: Comparison, post: Post) -> None:
        super().__init__()
        self._editor, self._models, self.task = editor, models, Task("predict", post)
        self.opened: tuple[str, Predictor] | None = None  # from a file, in place of the canvas's
        self.predictions: Predictions | None = None
        self._source: Source | None = None
        self._asked: object = None  # what the predictions, or the message, are for
        self._own: tuple[object, Predictor] | None = None
        self._sorted: tuple[int, bool] | None = None
        self._origin = editor.document.origin
        self.unused_features: Callable[[], int] = lambda: 0  # in a list that it could use
        self.name, self.about = label(wrap=True), label(style="muted", wrap=True)
        self.grid, self.metrics, self.notice = Grid("Predictions"), Sheet(), Notice()
        self.title, self.hint = ElidedLabel(style="muted"), label(_EMPTY, "muted", wrap=True)
        self.buttons = {
            "table": button("Open a table…", "The rows to predict.", self._choose_table, "primary"),
            "open": button(
                "Open a model…", "Use a model that was saved earlier.", self._choose_model, ""
            ),
            "canvas": button("Use the model in Explore", "", partial(self._use, None), ""),
            "selected": button("", "Those that Features chose.", self.wants_selection.emit, ""),
            "save": button(
                "Save the model…",
                "One file, with its preparation and selection inside.",
                self.save_model,
                "",
            ),
            "libsvm": button(
                "Export for LIBSVM…",
                "A model for svm-predict, and ranges for svm-scale.",
                self._export_libsvm,
                "",
            ),
            "python": button(
                "Copy as Python", "A script that fits this model again.", self._copy_script, ""
            ),
            "csv": button("Export CSV…", "", partial(self._export, "csv", "CSV")),
            "xlsx": button("Export Excel…", "", partial(self._export, "xlsx", "Excel workbook")),
        }
        self._lay_out()
        editor.listeners.append(self._edited)
        self.notice.dismissed.connect(lambda: self.tell(""))
        self.grid.horizontalHeader().sectionClicked.connect(self._sort)

    def _edited(self) -> None:
        """Rows that were meant for a model of other data are let go."""
        before, self._origin = self._origin, self._editor.document.origin
        if before is not self._origin and self.opened is None:
            self._source = None
            self.tell("")
        self.refresh()

    @property
    def reported(self) -> tuple[str, Predictions] | None:
        """The predictions, with their model's name, unless that model has changed since."""
        document = self._editor.document
        fresh = self._asked == (self._source, self.opened or (document.data, document.model))
        return (self.name.text(), self.predictions) if self.predictions and fresh else None

    def _lay_out(self) -> None:
        b, model, self._out, self._scores, stage = (
            self.buttons,
            Card("Model"),
            Card("Take it with you"),
            Card("Against the true answers"),
            Card(),
        )
        self.name.setFont(font(14, bold=True))
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        model.hold(self.name, self.about, b["selected"], b["open"], b["canvas"])
        self._out.hold(b["save"], b["libsvm"], b["python"])
        self._scores.hold(self.metrics)
        stage.hold(row(self.title, None, b["csv"], b["xlsx"]), self.notice)
        stage.body.addWidget(self.grid, 1)
        stage.body.addWidget(self.hint, 1)
        left = scrolling(column(model, self._scores, self._out, None, spacing=8))
        left.setFixedWidth(290)
        layout = row(column(left, b["table"], spacing=8), stage, spacing=8)
        layout.setContentsMargins(4, 4, 8, 2)
        self.setLayout(layout)

    def tell(self, text: str, serious: bool = False) -> None:
        self.notice.say(text, serious, dismissable=True)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _work(
        self, title: str, job: Callable[[], Stage[Any]], done: Callable[[Any], None], failed: str
    ) -> None:
        def arrived(report: Report[Any]) -> None:
            if report.error is not None:
                self.tell(f"{failed} {explain(report.error)}", serious=True)
            elif report.state == State.DONE:
                done(report.result)
            self.refresh()

        self.task.start(title, lambda _: job(), arrived)

    @property
    def _fitted(self) -> Fitted:
        document, live = self._editor.document, self._models.active
        known = (
            live.analysis.model
            if live.analysis and live.current and not live.analysis.held
            else None
        )
        return Fitted(
            document.data, document.model, document.title, known, live.score if known else None
        )

    def _predictor(self) -> Callable[[], Stage[Predictor]]:
        """The work of getting it, which is none if it is at hand."""
        fitted, opened, own = self._fitted, self.opened, self._own

        def job() -> Stage[Predictor]:
            if opened or (own and own[0] == (fitted.data, fitted.spec)):
                return opened[1] if opened else own[1]  # type: ignore[index]
            self._own = (fitted.data, fitted.spec), (made := (yield from predictor_of(fitted)))
            return made

        return job

    def _choose_table(self) -> None:
        if path := choose_table(self, "Open the rows to predict"):
            self.apply_to(Source.of(path))

    def apply_to(self, source: Source) -> None:
        self._source, self._asked = source, None
        self.refresh()

    def _choose_model(self) -> None:
        kinds = "SVM Studio models (*.svmmodel);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Open a model", str(usual_folder()), kinds)[0]:
            self.open_model(Path(name))

    def open_model(self, path: Path) -> None:
        self._work(
            f"Opening {path.name}",
            partial(load, path, Predictor),
            lambda found: self._use((path.name, found)),
            f"{path.name} could not be opened.",
        )

    def _use(self, opened: tuple[str, Predictor] | None) -> None:
        self.opened = opened
        self.tell("")
        self.refresh()

    def _write(self, path: Path | None, job: Callable[[Path], Stage[Any]], more: str = "") -> None:
        if path is not None:
            self._work(
                f"Writing {path.name}",
                partial(job, path),
                lambda _: self.tell(f"Saved {path.name}{more}."),
                f"{path.name} could not be saved.",
            )

    def save_model(self) -> None:
        predictor = self._predictor()

        def job(path: Path) -> Stage[Path]:
            return (yield from save((yield from predictor()), path))

        self._write(ask_where(self, "Save the model", "model.svmmodel", "SVM Studio model"), job)

    def _export(self, suffix: str, kind: str) -> None:
        if self.predictions is not None:
            path = ask_where(self, "Export the predictions", f"predictions.{suffix}", kind)
            self._write(path, partial(write_predictions, self.predictions))

    def _export_libsvm(self) -> None:
        fitted = self._fitted
        if why := libsvm_model.obstacle(
            fitted.spec.resolved(fitted.data.context), len(fitted.data.context.sizes)
        ):
            self.tell(why, serious=True)
        elif path := ask_where(self, "Export for LIBSVM", "svm.model", "LIBSVM model"):
            self._write(
                path,
                partial(libsvm_model.write_libsvm_model, fitted),
                f", and {path.stem}.range for svm-scale -r",
            )

    def _copy_script(self) -> None:
        fitted, path = self._fitted, None
        if script.needs_file(fitted.data):
            name, kind = (
                ("training.csv", "CSV")
                if isinstance(fitted.data.x, np.ndarray)
                else ("training.libsvm", "LIBSVM")
            )
            if (
                path := ask_where(
                    self, "Save the training rows, for the script to read", name, kind
                )
            ) is None:
                return

        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.tell("The script is on the clipboard.")

        self._work(
            "Writing the script",
            partial(script.script_for, fitted, path),
            copied,
            "There is no script.",
        )

    def _sort(self, side: int) -> None:
        self._sorted = next_sorting(self._sorted, side)
        self._show_rows()

    def _arrived(self, predictions: Predictions) -> None:
        self.predictions, self._sorted = predictions, None
        self.tell(" ".join(predictions.notes[:5]), serious=True)
        self._show_rows()
        self.grid.fit_columns(least=80, most=220)

    def _show_rows(self) -> None:
        if (found := self.predictions) is None:
            return
        names, columns = list(found.columns), list(found.columns.values())
        rows = np.arange(len(found))
        if self._sorted:
            rows = columns[self._sorted[0]].argsort(kind="stable")[:: -1 if self._sorted[1] else 1]

        def cell(line: int, side: int) -> Cell:
            name, value = names[side], columns[side][rows[line]]
            if isinstance(value, str):
                alarming = (name, value) in ((OUTSIDE, "yes"), ("Right", "no"))
                return Cell(
                    value, ink="bad" if alarming else "ink", ground="hint" * (name == "Predicted")
                )
            unsure = name == "Reliability" and found.columns[OUTSIDE][rows[line]] == "yes"
            text = "" if value != value or unsure else format(value, _FORMATS.get(name, ".5g"))
            return Cell(text, True, ground="hint" * (name == "Predicted"), full=written(value))

        self.grid.verticalHeader().hide()
        self.grid.show_content(
            Content(
                len(rows),
                len(names),
                cell,
                names.__getitem__,
                explain=lambda side: _HELP.get(names[side], names[side]),
            )
        )

    def refresh(self) -> None:
        if not self.isVisible():
            return
        document, opened, source = self._editor.document, self.opened, self._source
        count = 0 if opened else self.unused_features()
        self.buttons["selected"].setText(f"Use only the {count:,} selected")
        self.buttons["selected"].setVisible(count > 0)
        usable, why = (True, "") if opened else advice(document.data, document.model.goal)
        asked = source, opened or (document.data, document.model)
        if asked != self._asked:
            self._asked, self.predictions = asked, None
            if source is not None and usable:
                predictor = self._predictor()

                def job() -> Stage[Predictions]:
                    return (yield from predict((yield from predictor()), source))

                self.tell("")
                self._work(
                    f"Predicting {source.name}",
                    job,
                    self._arrived,
                    f"{source.name} could not be predicted.",
                )
        self._describe(why if not usable else "")
        found = self.predictions
        self._out.setVisible(opened is None)
        self._out.setEnabled(usable)
        self.buttons["table"].setEnabled(usable)
        self.buttons["canvas"].setVisible(opened is not None)
        self._scores.setVisible(bool(found and found.metrics))
        self.metrics.show_rows(found.metrics if found else [])
        self.title.setText(f"{found.name}: {counted(len(found), 'row')}" if found else "")
        for widget in (self.grid, self.buttons["csv"], self.buttons["xlsx"]):
            widget.setVisible(found is not None)
        self.hint.setVisible(found is None)

    def _describe(self, why_not: str) -> None:
        document = self._editor.document
        if self.opened:
            name, predictor = self.opened
            features = predictor.template.features
            self.name.setText(predictor.name)
            self.about.setText(
                f"From {name}. {predictor.about}\n\nIt needs "
                f"{counted(len(features), 'column')}: {listed(features, 6)}."
            )
        else:
            self.name.setText(document.model.summary(document.data.context))
            trained = (
                f"The model in Explore, trained on "
                f"{counted(len(document.data.training_rows), 'row')} of {document.title}."
            )
            model, score = (fitted := self._fitted).model, fitted.score
            if model is not None:
                used = len(np.unique(model.preparation.sources))
                trained += f" It uses {counted(used, 'feature')}."
            if score is not None and isinstance(score.score, Residuals):
                kind = "optimistic" if score.optimistic else "cross-validated"
                trained += f" Its typical error is {score.score.rmse:.2g} (RMSE, {kind})."
            self.about.setText(f"There is no model yet. {why_not}" if why_not else trained)
