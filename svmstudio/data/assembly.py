"""Builds a Dataset from a table whose columns have their roles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from svmstudio.data.categories import categories, positive_class
from svmstudio.data.dataset import MOST_CLASSES, MOST_POINTS, NO_CLASSES, DataError, Dataset, Texts
from svmstudio.data.numbers import parse_number
from svmstudio.data.roles import NO_TARGET, Survey
from svmstudio.data.table import Note, Role, Table
from svmstudio.data.words import counted, listed, made_distinct, quoted
from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense


@dataclass(frozen=True)
class Plan:
    roles: Sequence[Role]
    target: int
    marks: tuple[str, ...] | None = None
    positive: str | None = None

    def having(self, *roles: Role) -> list[int]:
        return [c for c, role in enumerate(self.roles) if role in roles and c != self.target]


class Assembly(NamedTuple):
    data: Dataset
    columns: list[int]  # the table's column for each feature
    strays: tuple[Ints, Ints]  # the rows and columns of words among numbers
    notes: list[Note]


def assemble(survey: Survey, plan: Plan) -> Assembly:
    table, columns = survey.table, plan.having(Role.NUMBER, Role.CATEGORY)
    if not columns:
        raise DataError("No column is a feature. A table needs one beside its target.")
    if len(groups := plan.having(Role.GROUP)) > 1:
        raise DataError(
            f"Only one column can be the group: {listed(table.titles[c] for c in groups)}."
        )
    strays, notes = _strays(survey, plan)
    coded = {
        at: categories(table, c, plan.marks)
        for at, c in enumerate(columns)
        if plan.roles[c] == Role.CATEGORY
    }
    notes += [note for found in coded.values() for note in found.notes]
    shown = plan.having(Role.IDENTIFIER, Role.GROUP)
    target = [plan.target] * (plan.target != NO_TARGET)
    names = made_distinct(table.titles[c] for c in (*target, *shown, *columns))
    titles, features = names[len(target) : -len(columns)], names[-len(columns) :]
    if repeats := sum(a != table.titles[c] for a, c in zip(features, columns, strict=True)):
        notes.append(Note(f"{counted(repeats, 'repeated name')} got a number, as in “name (2)”."))
    codes = {at: np.where(found.codes < 0, np.nan, found.codes) for at, found in coded.items()}
    data = Dataset(
        _features(table, columns, codes, plan.marks),
        np.zeros(len(table), np.intp),
        np.arange(len(table)),
        NO_CLASSES,
        features,
        "".join(names[: len(target)]),
        plane=False,
        levels={at: tuple(found.names) for at, found in coded.items()},
        labels={title: _label(table, c, plan) for title, c in zip(titles, shown, strict=True)},
        group=titles[shown.index(groups[0])] if groups else None,
        annotations={
            name: [texts[c] if c < len(texts) else "" for c in columns]
            for name, texts in table.annotations.items()
        },
    )
    if target:
        data = _with_target(data, table, plan, notes)
    if not groups and data.groups is not None:
        repeated = counted(len(data) - 1 - int(data.groups.max()), "row")
        notes.append(Note(f"{repeated} with the same features as another: those stay in one fold."))
    if groups:
        notes.append(Note(f"Rows with the same {quoted(str(data.group))} stay in one fold."))
    unused = [c for c in plan.having(Role.IDENTIFIER, Role.IGNORED) if not is_blank(table, c)]
    if unused:
        notes.append(
            Note(f"Not used as features: {listed(quoted(table.titles[c]) for c in unused)}.")
        )
    return Assembly(data, columns, strays, notes)


def is_blank(table: Table, column: int) -> bool:
    texts = table.texts.indptr[column + 1] - table.texts.indptr[column]
    return not (table.names[column] or table.numbers[column] or texts)


def _label(table: Table, column: int, plan: Plan) -> Texts:
    if plan.roles[column] != Role.GROUP:
        return table.strings(column)
    found = categories(table, column, plan.marks)  # "p01" and "P01 " are one patient
    return np.array([*found.names, ""], object)[found.codes]


def _unmarked(values: Floats, marks: tuple[str, ...] | None) -> Floats:
    """In place, for marks such as −999."""
    for mark in marks or ():
        if (number := parse_number(mark, ".")) is not None:
            values[values == number] = np.nan
    return values


def _features(
    table: Table, columns: list[int], codes: dict[int, Floats], marks: tuple[str, ...] | None
) -> Matrix:
    if is_dense(table.values):
        if not (codes or marks) and columns[-1] - columns[0] == len(columns) - 1:
            return table.values[:, columns[0] : columns[-1] + 1]  # which saves a copy
        x: Matrix = _unmarked(table.values[:, columns], marks)
        for at, column in codes.items():
            x[:, at] = column
        return x
    x, order = table.values[:, columns], np.arange(len(columns))
    _unmarked(x.data, marks)
    if codes:
        order[list(codes)] = len(columns) + np.arange(len(codes))
        x = sparse.hstack([x, sparse.csr_array(np.column_stack(list(codes.values())))], "csr")[
            :, order
        ]
    return x.sorted_indices()


def _strays(survey: Survey, plan: Plan) -> tuple[tuple[Ints, Ints], list[Note]]:
    table = survey.table
    rows, columns = survey.strays(np.array([role == Role.NUMBER for role in plan.roles]))
    if plan.marks and len(rows):
        marks = {mark.casefold() for mark in plan.marks}
        marked = np.array([word.casefold() in marks for word in table.words])[
            table.texts[rows, columns]
        ]
        rows, columns = rows[~marked], columns[~marked]
    notes = [
        Note(
            f"{table.unit} {table.lines[row]}, {quoted(table.titles[column])}: "
            f"{quoted(table.cell(row, column))} is not a usable number, and counts as missing.",
            doubt=True,
        )
        for row, column in zip(rows[:3], columns[:3], strict=True)
    ]
    if len(rows) > 3:
        notes.append(
            Note(f"So do {counted(len(rows) - 3, 'more cell')} among numbers.", doubt=True)
        )
    return (rows, columns), notes


def _with_target(data: Dataset, table: Table, plan: Plan, notes: list[Note]) -> Dataset:
    title = quoted(data.target)
    if plan.roles[plan.target] == Role.NUMBER:
        response = _unmarked(table.column(plan.target).copy(), plan.marks)
        data, known = replace(data, response=response), ~np.isnan(response)
    else:
        codes, names, said = categories(table, plan.target, plan.marks)
        if len(names) > MOST_CLASSES:
            raise DataError(
                f"The target {title} has {len(names):,} different values, and the limit for "
                f"classes is {MOST_CLASSES}. Choose another target, or make it a number."
            )
        known, order = codes >= 0, list(names)
        if len(names) == 2:  # the later class is the positive one
            order.sort(
                key=(plan.positive if plan.positive in names else positive_class(names)).__eq__
            )
        y = np.array([*map(order.index, names), 0], np.intp)[codes]
        data = replace(data, y=y, classes=dict(enumerate(order)) or NO_CLASSES)
        notes += [note._replace(doubt=True) for note in said]
        notes += [Note(f"The target {title} has only one class.", True)] * (len(names) == 1)
    if not known.any():
        raise DataError(f"No row has a value for the target {title}.")
    if known.all():
        return data
    lines = f"{table.unit.lower()} {listed(table.lines[~known])}"
    notes.append(Note(f"Left out, for having no {title}: {lines}.", doubt=True))
    return data.take(known.nonzero()[0])


def for_the_canvas(data: Dataset) -> Dataset:
    """One feature and a number to predict are points too. Points on the scale of drawn ones are
    treated as drawn, since scaling would gain nothing."""
    plain = is_dense(data.x) and not (data.levels or data.has_gaps) and len(data) <= MOST_POINTS
    if plain and data.response is not None and data.width == 1:
        x, features = np.column_stack([data.x, data.response]), (*data.features, data.target)
        data = replace(data, x=x, features=features, response=None, target="", annotations={})
    if not data.drawable:
        return data
    data = replace(data, x=np.ascontiguousarray(data.x))
    spreads = data.x.std(axis=0)
    alike = spreads.max() <= 5 * spreads.min() and 0.2 <= spreads.max() <= 10
    return replace(data, plane=bool(alike and np.abs(data.x.mean(axis=0)).max() <= 20))
