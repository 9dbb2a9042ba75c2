"""From a source to a Dataset, with every guess open to change. For the dialog and `inspect`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from svmstudio.data.assembly import Assembly, Plan, assemble
from svmstudio.data.dataset import DataError
from svmstudio.data.joining import companion, joined, names_columns, read_labels
from svmstudio.data.orientation import has_genes_in_rows, turned
from svmstudio.data.readers import read_table
from svmstudio.data.roles import NO_TARGET, Survey
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Note, Role, Table
from svmstudio.data.words import listed, quoted
from svmstudio.engine.steps import Progress, Stage, relay


@dataclass(frozen=True)
class Choices:
    """What the user has said. Whatever is None is guessed."""

    layout: Layout = field(default_factory=Layout)
    turned: bool | None = None  # features in rows
    labels: Path | None = None
    marks: tuple[str, ...] | None = None  # for a missing value
    target: int | str | None = None  # a position, or as typed: a name or a number from 1
    positive: str | None = None
    roles: Mapping[int, Role] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[object, ...]:
        """Those that decide what the columns are."""
        return self.layout, self.turned, self.labels


@dataclass(frozen=True, eq=False)
class Reading:
    source: Source
    choices: Choices
    raw: Table
    survey: Survey  # of the table once it is turned and joined
    plan: Plan
    result: Assembly | None
    problem: str  # why there is no result
    notes: list[Note]

    @property
    def table(self) -> Table:
        return self.survey.table

    @property
    def certain(self) -> bool:
        """Whether it can be opened without a look."""
        return self.result is not None and not any(note.doubt for note in self.notes)


def read(source: Source, choices: Choices, last: Reading | None = None) -> Stage[Reading]:
    """The file is not read again where the last reading has what is needed."""
    last = (
        last if last and last.source is source and last.choices.layout == choices.layout else None
    )
    steps = read_table(source, choices.layout)
    raw = last.raw if last else (yield from relay(steps, lambda p: Progress(0.9 * p.fraction)))
    survey, problem = last.survey if last else Survey(raw), ""
    if not last or last.choices.shape != choices.shape or last.result is None:
        try:
            survey = Survey((yield from _shaped(source, raw, choices)))
        except DataError as error:
            survey, problem = Survey(raw), str(error)
    yield Progress(0.9)
    try:
        target = _target(survey, choices.target)
    except DataError as error:
        target, problem = NO_TARGET, problem or str(error)
    plan, result = _plan(survey, choices, target), None
    yield Progress(0.95)
    try:
        result = None if problem else assemble(survey, plan)
    except DataError as error:
        problem = str(error)
    notes = [
        *(result.notes if result else ()),
        *_doubts(survey, choices, plan),
        *survey.table.notes,
    ]
    notes.sort(key=lambda note: (not note.doubt, not note.text.startswith("Labels")))
    return Reading(source, choices, raw, survey, plan, result, problem, notes)


def _shaped(source: Source, raw: Table, choices: Choices) -> Stage[Table]:
    path, labels = choices.labels or companion(source), None
    if path is not None:
        try:
            labels = yield from read_labels(Source.of(path))
        except DataError as error:
            raise DataError(f"{path.name} could not be read. {error}") from error
    turn = choices.turned
    if turn is None:
        by_row = isinstance(choices.target, str) and _names_a_row(raw, choices.target)
        turn = (
            by_row or (labels is not None and names_columns(raw, labels)) or has_genes_in_rows(raw)
        )
        turn &= by_row or not (isinstance(choices.target, str) and choices.target in raw.names[1:])
    table = turned(raw) if turn else raw
    return joined(table, labels, path.name) if path and labels is not None else table


def _names_a_row(table: Table, name: str) -> bool:
    if name.isdecimal() or name.casefold() in (each.casefold() for each in table.names):
        return False
    return name in (row[0].strip() for row in table.extras) or name in table.words[table.codes(0)]


def _target(survey: Survey, asked: int | str | None) -> int:
    titles = survey.table.titles
    if not isinstance(asked, str):
        return survey.target[0] if asked is None or asked >= len(titles) else asked
    # From the end, where a label file's columns are.
    for fold in (str, lambda text: text.strip().casefold()):
        if found := [c for c, title in enumerate(titles) if fold(title) == fold(asked)]:
            return found[-1]
    if asked.isdecimal() and 1 <= int(asked) <= len(titles):
        return int(asked) - 1
    shown = titles[len(titles) - survey.table.described :] or titles
    raise DataError(
        f"There is no column {quoted(asked)}. There are {listed(map(quoted, shown), 12)}."
    )


def _plan(survey: Survey, choices: Choices, target: int) -> Plan:
    table, roles = survey.table, list(survey.roles)
    for column in range(len(roles) - table.described, len(roles)):
        if roles[column] in (Role.NUMBER, Role.CATEGORY):  # they could give the class away
            roles[column] = Role.IGNORED
    if target != NO_TARGET:
        if family := re.match(r"(class|label|target)[-_ ]", table.names[target], re.I):
            roles = [
                Role.IGNORED if name.startswith(family[0]) and survey.levels(c) <= 2 else roles[c]
                for c, name in enumerate(table.names)
            ]
        roles[target] = survey.as_target(target)
    for column, role in choices.roles.items():
        if column < len(roles) and (column != target or role in (Role.NUMBER, Role.CATEGORY)):
            roles[column] = role
    return Plan(roles, target, choices.marks, choices.positive)


def _doubts(survey: Survey, choices: Choices, plan: Plan) -> list[Note]:
    table, notes = survey.table, []
    if plan.target == NO_TARGET and choices.target is None:
        notes.append(Note("No column looks like a target. Choose one, or a file of labels.", True))
    elif choices.target is None and not survey.target[1]:
        notes.append(Note(f"The target {quoted(table.titles[plan.target])} is a guess.", True))
    if plan.target not in (NO_TARGET, *choices.roles) and survey.could_be_either(plan.target):
        kind = "classes" if plan.roles[plan.target] == Role.CATEGORY else "a number to predict"
        notes.append(Note(f"The target's whole numbers were taken as {kind}.", True))
    for column in plan.having(Role.IDENTIFIER, Role.GROUP):
        name = table.names[column]
        plain = (
            re.search("id$|#", name, re.I)
            or (any(table.names) and not name)
            or column in table.roles
        )
        if not (plain or survey.words[column] or column in choices.roles):
            notes.append(
                Note(
                    f"{quoted(table.titles[column])} has numbers, but was taken for an identifier.",
                    True,
                )
            )
    narrow = len(table.names) <= 200 and table.unit != "Sample" and not table.zeros
    for column in range(len(table.names) if narrow else int(table.unit != "Sample")):
        feature = plan.roles[column] == Role.NUMBER and column != plan.target
        if (
            feature
            and column not in choices.roles
            and len(table.names) > 2
            and survey.like_an_identifier(column)
        ):
            text = f"{quoted(table.titles[column])} is a feature, but looks like an identifier."
            notes.append(Note(text, doubt=True))
    return notes


def with_shape(choices: Choices, **changes: object) -> Choices:
    """Other columns may come of it, so what was said about the old ones is forgotten."""
    return replace(choices, **changes, target=None, positive=None, roles={})  # type: ignore[arg-type]
