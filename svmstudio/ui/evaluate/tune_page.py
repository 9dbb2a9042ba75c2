"""A search over the active model's settings, with its map."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from svmstudio.engine.evaluation.grid import Axis, spanning, tunable
from svmstudio.engine.evaluation.measures import AIMS
from svmstudio.engine.evaluation.tuning import Method
from svmstudio.engine.parameters import Choice, Number, Option, Parameter, applicable, resolve
from svmstudio.engine.samples import Goal
from svmstudio.project.editor import Editor
from svmstudio.project.findings import formatted, phrase
from svmstudio.ui.evaluate.heat_map import SearchMap
from svmstudio.ui.form import Form
from svmstudio.ui.model_panel import ModelPanel
from svmstudio.ui.theme import theme
from svmstudio.ui.tuner import Tuner, settings_text
from svmstudio.ui.widgets import Card, Figure, button, column, label, row, scrolling

_REFINE = Choice(
    name="refine",
    label="Then",
    help="A second pass tries smaller steps around the best cell.",
    default=True,
    options=(Option(True, "A finer second pass"), Option(False, "Stop")),
)


def aim_choice(goal: Goal) -> Choice:
    options = AIMS.get(goal, AIMS[Goal.CLASSIFY])
    help_ = "The measure that settings are chosen by."
    return Choice(name="aim", label="Tune for", help=help_, default=options[0].key, options=options)


def _axis_choice(name: str, offered: list[Number], default: int) -> Choice:
    """Of a parameter, and then of its range."""

    def option(p: Number) -> Option:
        ends = tuple(
            replace(
                p,
                name=f"{p.name}.{end}",
                label=end.title(),
                default=value,
                defaults={},
                automatic="",
                help=f"Where the search for {p.label} {verb}.",
            )
            for end, verb, value in (("from", "starts", p.grid[0]), ("to", "ends", p.grid[-1]))
        )
        ranges = Option(False, "To suit the data"), Option(True, "My own", parameters=ends)
        own = Choice(
            name=f"{p.name}.own",
            label="Range",
            help="The values that are tried.",
            default=False,
            options=ranges,
        )
        return Option(
            p.name, p.label + f" ({p.name.split('.')[0]})" * ("." in p.name), p.help, (own,)
        )

    options = (*map(option, offered), *[Option("", "Nothing")] * (name == "up"))
    first = options[min(default, len(options) - 1)].key
    return Choice(
        name=name,
        label=name.title(),
        help="A setting to search over.",
        default=first,
        options=options,
    )


class TunePage(QWidget):
    def __init__(self, editor: Editor, tuner: Tuner) -> None:
        super().__init__()
        self._editor, self._tuner, self._chosen = editor, tuner, dict[str, Any]()
        self.model, self.form = ModelPanel(editor), Form(editor, self._edit)
        self.start = button(
            "Search", "Cross-validate every setting on the grid.", self._start, "primary"
        )
        self.use = button("Use the best", "Set the model to the starred cell.", self._use_best)
        self.coarse, self.fine = SearchMap("Map of the search"), SearchMap("Map of the finer pass")
        self._figures = Figure(self.coarse), Figure(self.fine)
        self.summary, self.hint = label(wrap=True), label(style="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        search, stage, self._maps = Card("Search"), Card("Cross-validated scores"), QWidget()
        search.hold(self.form)
        stage.header.addWidget(self.use)
        maps = row(spacing=18)
        side = column()
        side.addWidget(self._figures[1], 3)
        side.addWidget(self.summary, 2, Qt.AlignmentFlag.AlignTop)
        maps.addWidget(self._figures[0], 9)
        maps.addLayout(side, 5)
        self._maps.setLayout(maps)
        stage.body.addWidget(self._maps, 1)
        stage.body.addWidget(self.hint, 1)
        left = scrolling(column(self.model, search, None, spacing=8))
        left.setFixedWidth(290)
        self.setLayout(row(column(left, self.start, spacing=8), stage, spacing=8))
        for each in (self.coarse, self.fine):
            each.chosen.connect(self._apply)
        tuner.changed.connect(self.refresh)
        theme().changed.connect(self.refresh)
        editor.listeners.append(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _parameters(self) -> list[Parameter]:
        document = self._editor.document
        if not (offered := tunable(document.model, document.data.context)):
            return []
        across = _axis_choice("across", offered, 0)
        first = self._kept(across)
        up = _axis_choice("up", [p for p in offered if p.name != first], 0)
        aim = aim_choice(document.model.goal)
        for choice in (up, aim):
            self._kept(choice)
        return [across, up, aim, _REFINE]

    def _kept(self, choice: Choice) -> Any:
        """Its value, which is forgotten if the model no longer offers it."""
        if self._chosen.get(choice.name) not in [option.key for option in choice.options]:
            self._chosen.pop(choice.name, None)
        return self._chosen.get(choice.name, choice.default)

    def _edit(self, parameter: Parameter, value: Any) -> None:
        self._chosen[parameter.name] = value
        self.refresh()

    def _start(self) -> None:
        document, values = self._editor.document, resolve(self._parameters(), self._chosen)
        offered = {p.name: p for p in tunable(document.model, document.data.context)}
        axes = tuple(
            spanning(offered[name], values[f"{name}.from"], values[f"{name}.to"])
            if values[f"{name}.own"]
            else Axis(offered[name], ())
            for name in filter(None, (values["across"], values["up"]))
        )
        self._tuner.start(Method(values["aim"], values["refine"], axes=axes), then_apply=False)

    def _apply(self, settings: dict[str, float]) -> None:
        if self._tuner.current:
            self._tuner.apply(settings)

    def _use_best(self) -> None:
        tuning = self._tuner.tuning
        if tuning and tuning.search and tuning.search.best:
            self._apply(tuning.search.best[0])

    def refresh(self) -> None:
        if not self.isVisible():
            return
        tuner, document = self._tuner, self._editor.document
        self.model.refresh(None)
        self.form.show_values(list(applicable(self._parameters(), self._chosen)))
        self.start.setEnabled(tuner.possible)
        search = tuner.tuning.search if tuner.tuning and tuner.current else None
        self._maps.setVisible(search is not None)
        self.hint.setVisible(search is None)
        self.use.setEnabled(bool(search and search.best))
        self.hint.setText(
            "Searching…"
            if tuner.task.busy
            else "Press Search to map this model's settings. A click on the map then sets them."
            if tuner.possible
            else "This model has nothing to tune, or cannot be fitted to these data."
        )
        if search is None:
            return
        now = document.model.resolved(document.data.context)
        self.coarse.show_search(search, search, now)
        self.fine.show_search(search.fine, search, now)
        self._figures[1].setVisible(search.fine is not None)
        self._figures[0].describe(
            f"Mean {phrase(search.aim)} over {len(search.scores)} folds. ★ is the best; "
            f"the outline is the model now.",
            "",
        )
        self._figures[1].describe("The finer pass", "")
        best = search.best
        self.summary.setText(
            f"The best is {settings_text(search, best[0])}, with "
            f"{formatted(search.aim, abs(best[1]))}.\n\n"
            "That score is optimistic, as the best of many tried on the same rows. Compare gives a "
            "fair one, by tuning again inside each fold."
            if best
            else ""
        )
