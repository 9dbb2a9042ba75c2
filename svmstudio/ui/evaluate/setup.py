"""What to compare, on which data, and how."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from svmstudio.data.bundled import BUNDLED
from svmstudio.data.dataset import Dataset
from svmstudio.data.words import made_distinct
from svmstudio.engine.evaluation.grid import tunable
from svmstudio.engine.evaluation.protocols import GROUP, PROTOCOL, SEED
from svmstudio.engine.evaluation.trial import Entrant
from svmstudio.engine.evaluation.tuning import Method
from svmstudio.engine.parameters import Choice, Option, Parameter, Values, applicable, resolve
from svmstudio.engine.samples import Goal
from svmstudio.project.editor import Editor
from svmstudio.project.experiments import bundled, stock_for
from svmstudio.project.study import Study, Subject, group_columns
from svmstudio.ui.evaluate.tune_page import aim_choice
from svmstudio.ui.form import Form
from svmstudio.ui.importing.dialog import describe
from svmstudio.ui.widgets import Card, button, column, label, tip

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_LINE = 24  # pixels


class _Ticks(QTreeWidget):
    def __init__(self, name: str, columns: int) -> None:
        super().__init__(columnCount=columns)
        self.setObjectName("ticks")
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setHeaderHidden(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the name ticks the box too, so Qt's own handling of the box is left out."""
        index = self.indexAt(event.position().toPoint())
        state = index.data(Qt.ItemDataRole.CheckStateRole)
        self.setCurrentIndex(index)
        if state is not None and event.button() == Qt.MouseButton.LeftButton:
            item, side = self.itemFromIndex(index), index.column()
            item.setCheckState(side, _OFF if item.checkState(side) == _ON else _ON)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    @property
    def lines(self) -> list[QTreeWidgetItem]:
        return self.findItems("", Qt.MatchFlag.MatchContains)


class Setup(QWidget):
    changed = Signal()
    wants_file = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._chosen = editor, dict[str, Any]()
        self._entrants: dict[str, Entrant] = {}  # by a key that outlives a change of name
        self._subjects: dict[str, Subject] = {}
        self._added: dict[str, Dataset] = {}
        self._ticks: dict[tuple[str, int], bool] = {}
        self.models, self.tables = _Ticks("Models to compare", 2), _Ticks("Data sets", 1)
        self.form, self.note = Form(editor, self._edit), label(style="small", wrap=True)
        self.add = button("Add files…", "Compare on other tables as well.", self.wants_file.emit)
        models, protocol, tables = Card("Models"), Card("Protocol"), Card("Data sets")
        self._counted = {"Models": (models, self.models), "Data sets": (tables, self.tables)}
        models.hold(self.note)
        models.body.addWidget(self.models, 1)
        protocol.hold(self.form)
        tables.header.addWidget(self.add)
        tables.hold(self.tables)
        self.models.setMinimumHeight(5 * _LINE)
        self.tables.setMinimumHeight(3 * _LINE + 10)
        for tree in (self.models, self.tables):
            tree.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        layout = column(protocol, spacing=8)
        layout.insertWidget(0, models, 3)
        layout.addWidget(tables, 2)
        self.setLayout(layout)
        self.models.itemChanged.connect(self._ticked, Qt.ConnectionType.QueuedConnection)
        self.tables.itemChanged.connect(self._ticked, Qt.ConnectionType.QueuedConnection)

    def view_state(self) -> Values:
        return {
            "protocol": dict(self._chosen),
            "ticks": dict(self._ticks),
            "tables": dict(self._added),
        }

    def restore(self, state: Values) -> None:
        self._chosen, self._ticks, self._added = (
            dict(state.get(name, {})) for name in ("protocol", "ticks", "tables")
        )
        self.refresh()

    def add_table(self, name: str, data: Dataset) -> None:
        self._added[name] = data
        self._ticks[f"file {name}", 0] = True
        self.refresh()

    def _on(self, key: str, side: int = 0) -> bool:
        """To begin with: the canvas's models and data, and the two usual SVMs. Every stock model
        is tuned, so that none of them starts with an advantage."""
        usual = key in ("Linear SVM", "RBF SVM", "Linear ε-SVR", "RBF ε-SVR")
        return self._ticks.get(
            (key, side), not side if key.startswith("own") else usual or bool(side)
        )

    def _ticked(self) -> None:
        for tree, keys in ((self.models, self._entrants), (self.tables, self._subjects)):
            for item, key in zip(tree.lines, keys, strict=True):
                self._ticks[key, 0] = item.checkState(0) == _ON
                if item.text(1) == "Tune" and not self._entrants[key].spec.tuned:
                    self._ticks[key, 1] = item.checkState(1) == _ON
        self.refresh()

    def _edit(self, parameter: Parameter, value: Any) -> None:
        self._chosen[parameter.name] = value
        self.refresh()

    def refresh(self) -> None:
        document = self._editor.document
        data, goal = document.data, document.model.goal
        own = [spec for spec in document.models if spec.goal == goal != Goal.ENCLOSE]
        names = made_distinct(f"Canvas: {spec.untuned().summary(data.context)}" for spec in own)
        self._entrants = {
            f"own {at}": Entrant(name, spec)
            for at, (name, spec) in enumerate(zip(names, own, strict=True))
        }
        for name, spec in stock_for(goal).items():
            model = document.model
            spec = replace(spec, preparation=model.preparation, pruned=model.pruned)
            seen = model.pruned and model.saw_tests
            self._entrants[name] = Entrant(name, spec.having_seen_tests() if seen else spec)
        self._subjects = {"own": Subject(document.title, data, document.origin)}
        self._subjects |= {
            f"file {name}": Subject(name, each) for name, each in self._added.items()
        }
        fitting = (
            t
            for t in BUNDLED
            if t.regression == (goal == Goal.REGRESS) and t.label != document.title
        )
        self._subjects |= {table.key: bundled(table.key) for table in fitting}
        self._list(self.models, {key: entrant.name for key, entrant in self._entrants.items()})
        self._list(self.tables, {key: subject.name for key, subject in self._subjects.items()})
        for title, (card, tree) in self._counted.items():
            ticked = sum(item.checkState(0) == _ON for item in tree.lines)
            card.heading.setText(f"{title.upper()} · {ticked}")
        self.note.setText(
            "A one-class model has no right answers to be scored on. Choose another in Explore."
        )
        self.note.setVisible(goal == Goal.ENCLOSE)
        self.form.show_values(list(applicable(self._parameters(), self._chosen)))
        self.changed.emit()

    def _list(self, tree: _Ticks, names: dict[str, str]) -> None:
        tree.blockSignals(True)
        if tree.topLevelItemCount() != len(names):
            tree.clear()
            tree.addTopLevelItems([QTreeWidgetItem() for _ in names])
        for item, (key, name) in zip(tree.lines, names.items(), strict=True):
            item.setText(0, name)
            data = self._subjects[key].data if tree is self.tables else None
            item.setToolTip(0, tip(f"{name}: {describe(data)}" if data and data.target else name))
            item.setCheckState(0, _ON if self._on(key) else _OFF)
            if tree is self.models:
                spec = self._entrants[key].spec
                shown = self._on(key) and tunable(spec, self._editor.document.data.context)
                item.setText(1, "Tune" if shown else "")
                state = _ON if spec.tuned or self._on(key, 1) else _OFF
                item.setData(1, Qt.ItemDataRole.CheckStateRole, state if shown else None)
                why = " It must be, as its settings were tuned on these rows." * bool(spec.tuned)
                item.setToolTip(
                    1, tip(f"Search for its best settings inside each fold.{why}" * bool(shown))
                )
        tree.blockSignals(False)

    def _ticked_entrants(self) -> tuple[Entrant, ...]:
        context = self._editor.document.data.context
        return tuple(
            replace(entrant, tune=self._on(key, 1) and bool(tunable(entrant.spec, context)))
            for key, entrant in self._entrants.items()
            if self._on(key)
        )

    def _parameters(self) -> list[Parameter]:
        document = self._editor.document
        tuned = any(entrant.tuned for entrant in self._ticked_entrants())
        names = group_columns(document.data)[:200]
        names = names if document.data.group else ["", *names]
        columns = tuple(Option(name, name or "Choose one") for name in names)
        group = replace(Choice(**vars(GROUP), options=columns), default=names[0])
        options = tuple(
            replace(option, parameters=tuple(group if p is GROUP else p for p in option.parameters))
            for option in PROTOCOL.options
        )
        aim = aim_choice(document.model.goal)
        for choice in (group, aim):
            if self._chosen.get(choice.name) not in [option.key for option in choice.options]:
                self._chosen.pop(choice.name, None)
        return [
            replace(PROTOCOL, options=options, default="double" if tuned else "folds"),
            *[aim] * tuned,
            SEED,
        ]

    def study(self) -> Study | None:
        """None until something is ticked in both lists."""
        values = resolve(self._parameters(), self._chosen)
        subjects = tuple(subject for key, subject in self._subjects.items() if self._on(key))
        entrants, aim, seed = self._ticked_entrants(), values.pop("aim", None), values.pop("seed")
        return (
            Study(subjects, entrants, values, Method(aim), seed) if subjects and entrants else None
        )
