"""One run from the history: its table, and the views of the model that is picked in it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSplitter, QWidget

from svmstudio.data.numbers import decimal_mark, parse_number
from svmstudio.engine.samples import Goal
from svmstudio.project.findings import (
    PER_CLASS,
    Findings,
    best_model,
    flags,
    measures,
    paper_table,
    ranks_sentence,
    results_table,
)
from svmstudio.project.study import Part, Run
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.evaluate.follow_ups import Learning, Significance
from svmstudio.ui.evaluate.views import Curves, Focus, Matrix, Reliabilities, Residuals, View
from svmstudio.ui.findings_table import ROW, FindingsTable
from svmstudio.ui.widgets import Card, ElidedLabel, Tabs, copy_button, label, row, tip


def _offer(box: ComboBox, names: list[str], default: int) -> None:
    if names != [box.itemText(at) for at in range(box.count())]:
        box.clear()
        box.addItems(names)
        box.setCurrentIndex(default)


class Results(QSplitter):
    rows_chosen = Signal(object, object)  # a data set, and rows of it

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=8, childrenCollapsible=False)
        self.run: Run | None = None
        self._number, self._model = -1, -1
        self._shown: object = None
        self.table, self.paper = FindingsTable("Scores"), FindingsTable("Scores on all data sets")
        self.data, self.positive, self.measure = (
            ComboBox("Data set"),
            ComboBox("Positive class"),
            ComboBox("Measure"),
        )
        self.prevalence = QLineEdit(placeholderText="%", alignment=Qt.AlignmentFlag.AlignRight)
        self.prevalence.setAccessibleName("Prevalence in percent")
        self.prevalence.setToolTip(
            tip("The percentage of positives among those who will be tested. It adds PPV and NPV.")
        )
        self.caption, self.notes = ElidedLabel(style="small"), label(style="small", wrap=True)
        self.curves, self.matrix, self.reliability = Curves(), Matrix(), Reliabilities()
        self.residuals, self.learning, self.significance = Residuals(), Learning(), Significance()
        self.tabs = Tabs(
            {
                "ROC": self.curves,
                "Confusion": self.matrix,
                "Reliability": self.reliability,
                "Predictions": self.residuals,
                "Learning curve": self.learning,
                "Is it real?": self.significance,
            }
        )
        self._lay_out()
        for box in (self.data, self.positive, self.measure):
            box.activated.connect(self.refresh)
        self.prevalence.textChanged.connect(self.refresh)
        self.table.picked.connect(self._pick)
        self.tabs.changed.connect(self.refresh)
        self.matrix.chosen.connect(self._choose)

    def _lay_out(self) -> None:
        top, self._bottom = Card(), Card()
        self._about_class, self._about_all, self._prevalence = QWidget(), QWidget(), QWidget()
        self._prevalence.setLayout(row(label("Prevalence", "muted"), self.prevalence))
        self._about_class.setLayout(
            row(label("Positive class", "muted"), self.positive, self._prevalence)
        )
        self._about_all.setLayout(row(label("Show", "muted"), self.measure))
        for widget, width in (
            (self.data, 190),
            (self.positive, 130),
            (self.measure, 170),
            (self.prevalence, 48),
        ):
            widget.setFixedWidth(width)
            widget.setObjectName("compact")
        copy = copy_button("The table and its caption, for a spreadsheet or a paper.", self._copy)
        top.hold(row(self.data, self.caption, None, self._about_class, self._about_all, copy))
        top.body.addWidget(self.table, 1)
        top.body.addWidget(self.paper, 1)
        top.hold(self.notes)
        top.body.addStretch(0)
        self._bottom.hold(self.tabs)
        self._bottom.setMinimumHeight(230)
        self.addWidget(top)
        self.addWidget(self._bottom)
        self.setStretchFactor(1, 1)

    def _choose(self, rows: object) -> None:
        if focus := self.focus:
            self.rows_chosen.emit(focus.part.data, rows)

    def _copy(self) -> None:
        (self.paper if self.paper.isVisible() else self.table).copy()

    def _pick(self, model: int) -> None:
        self._model = model
        self.refresh()

    @property
    def _index(self) -> int:
        """Of the data set, or −1 for all of them."""
        return self.data.currentIndex() - 1 if self.run and len(self.run.study.subjects) > 1 else 0

    @property
    def focus(self) -> Focus | None:
        run, index = self.run, self._index
        if run is None or not 0 <= index < len(run.parts) or not run.parts[index].records:
            return None
        part, at = run.parts[index], self.positive.currentIndex()
        model = self._model if self._model >= 0 else best_model(run, part) * run.finished
        return Focus(run, index, model, at if 0 <= at < len(part.classes) else None)

    def forget(self) -> None:
        self.run, self._number = None, -1

    def show_run(self, number: int, run: Run) -> None:
        fresh, self._number, self.run = number != self._number, number, run
        if fresh:
            self._model, study = -1, run.study
            self.data.clear()
            self.data.addItems(["All data sets", *(subject.name for subject in study.subjects)])
            self.data.setVisible(len(study.subjects) > 1)
            self._measures = [*measures(study.goal), *[PER_CLASS] * (study.goal == Goal.CLASSIFY)]
            self.measure.clear()
            self.measure.addItems(
                [m.label.replace("Balanced", "Balanced accuracy") for m in self._measures]
            )
            self.measure.setCurrentIndex(
                [m.key for m in self._measures].index(study.headline or study.aim)
            )
            self.setSizes(
                [top := min(104 + ROW * (len(study.entrants) + 1), 350), self.height() - top]
            )
        self.refresh()

    def refresh(self) -> None:
        if (run := self.run) is None:
            return
        overall, classify = self._index < 0, run.study.goal == Goal.CLASSIFY
        part = run.parts[self._index] if 0 <= self._index < len(run.parts) else None
        if part and part.records:
            names = list(part.classes.values())
            _offer(
                self.positive,
                names + ["Class average"] * (len(names) > 2),
                len(names) - (len(names) < 3),
            )
        focus = self.focus
        for widget, visible in (
            (self.paper, overall),
            (self._about_all, overall),
            (self.table, not overall),
            (self._about_class, classify and focus is not None),
            (self._prevalence, focus is not None and focus.positive is not None),
            (self._bottom, focus is not None and bool(focus.record.trials)),
        ):
            widget.setVisible(visible)
        pooled = any(each.records and each.splits.pooled for each in run.parts)
        self.caption.setText(
            f"{run.study.description()}. " + ("With 95% intervals." if pooled else "Mean ± SD.")
        )
        measure = self._measures[self.measure.currentIndex()]
        paper = paper_table(run, measure.key) if overall else Findings([], [])
        verdict = "" if measure is PER_CLASS else ranks_sentence(paper)
        self.notes.setText(" ".join([*self._notes(run, part), verdict]).strip())
        self.table.caption = f"{part.name if part else ''}: {self.caption.text()}"
        self.paper.caption = (
            f"{self.measure.currentText()}: {self.caption.text()} {self.notes.text()}".strip()
        )
        self.notes.setVisible(bool(self.notes.text()))
        if overall:
            self.paper.show_findings(paper)
            self.paper.setMaximumHeight(self.paper.sizeHint().height() + 12)
        elif focus is None:
            self.table.show_findings(Findings([], []))
        else:
            findings = results_table(run, focus.part, focus.positive, self._stated_prevalence())
            self.table.show_findings(findings, len(focus.part.entrants), focus.model)
            self.tabs.offer(
                {
                    "ROC": classify,
                    "Confusion": classify,
                    "Reliability": classify,
                    "Predictions": not classify,
                }
            )
            if focus.record.trials and isinstance(view := self.tabs.page, View):
                view.show_focus(focus)

    def _stated_prevalence(self) -> float | None:
        text = self.prevalence.text().strip()
        value = parse_number(text, decimal_mark([text]) or ("," if "," in text else "."))
        return value / 100 if value is not None and 0 < value < 100 else None

    def _notes(self, run: Run, part: Part | None) -> list[str]:
        if not run.parts:
            return ["Nothing has finished."]
        if part is None:
            return [f"{each.name}: {each.problem}" for each in run.parts if each.problem]
        if part.problem:
            return [part.problem]
        notes = [
            f"{entrant.name}: {text}"
            for at, entrant in enumerate(part.entrants)
            for word, text in flags(run, part, at)
            if word in ("failed", "optimistic")
        ]
        if self.prevalence.text().strip() and self._stated_prevalence() is None:
            notes.insert(0, "The prevalence must be a percentage between 0 and 100.")
        return [*part.notes(), *notes[:3]]
