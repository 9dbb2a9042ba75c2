"""Reads a second table, such as a test file, in the terms of the first."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from svmstudio.data.assembly import Plan, assemble
from svmstudio.data.categories import categories
from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.importing import Choices, Reading, read
from svmstudio.data.roles import NO_TARGET
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Role, Table
from svmstudio.data.words import counted, listed, made_distinct, quoted, spelling
from svmstudio.engine.arrays import Floats, Ints, Matrix, dense, is_dense
from svmstudio.engine.steps import Stage


def read_test_file(
    source: Source, like: Dataset, choices: Choices
) -> Stage[tuple[Dataset, list[str]]]:
    """The rows, and what the user should know. `choices` are those that `like` was read with."""
    layout = Layout(choices.layout.encoding, decimal=choices.layout.decimal)
    plain = Choices(layout, choices.turned, marks=choices.marks)
    reading = yield from read(source, plain)
    if choices.labels and like.target not in reading.table.titles:
        reading = yield from read(source, replace(plain, labels=choices.labels), reading)
        if reading.problem and not reading.table.joined:
            raise DataError(reading.problem)
    position = _positions(reading.table, like)
    if like.target and like.target not in position:
        raise DataError(f"It has no column {quoted(like.target)}, which is the target.")
    shown = {position[name]: name for name in like.labels if name in position}
    data, notes = _matched(reading, like, position.get(like.target, NO_TARGET), shown)
    blank = {name: np.full(len(data), "", object) for name in like.labels}
    own, data = data, replace(data, labels=blank | dict(data.labels), classes=like.classes)
    if like.target and like.response is None:
        data = _in_classes(data, own)
    return _unseen(like, data, notes), notes


def read_new_rows(source: Source, like: Dataset) -> Stage[tuple[Dataset, Any, list[str]]]:
    """Every row, its true answer if the table has those, and what the user should know.

    The answers are numbers, or classes (−1 where unknown) with their texts."""
    reading = yield from read(source, Choices())
    if not (reading.table.zeros or _positions(reading.table, like).keys() & set(like.features)):
        other = yield from read(source, Choices(turned=reading.table.unit != "Sample"), reading)
        reading = other if _positions(other.table, like).keys() & set(like.features) else reading
    table, position = reading.table, _positions(reading.table, like)
    names = (
        c for c, role in enumerate(reading.survey.roles) if role in (Role.IDENTIFIER, Role.GROUP)
    )
    shown = {c: table.titles[c] for c in names if c not in position.values()}
    data, notes = _matched(reading, like, NO_TARGET, shown)
    if (target := position.get(like.target)) is None or not like.target:
        return data, None, notes
    if like.response is not None:
        return data, table.column(target), notes
    codes, texts, _ = categories(table, target, None)
    numbers = _class_numbers(like, texts)
    if strange := [quoted(text) for text, k in zip(texts, numbers, strict=True) if k < 0]:
        notes.append(f"Not scored, as the model has no such class: {listed(strange)}.")
    return data, (np.append(numbers, -1)[codes], np.array([*texts, ""], object)[codes]), notes


def _matched(
    reading: Reading, like: Dataset, target: int, shown: dict[int, str]
) -> tuple[Dataset, list[str]]:
    """With the first table's features and categories, but still with its own classes."""
    table, position = reading.table, _positions(reading.table, like)
    used = np.delete(np.arange(len(like.features)), like.ignored)
    absent = [like.features[j] for j in used if like.features[j] not in position]
    if absent and (not table.zeros or len(absent) == len(used)):
        raise DataError(
            f"It lacks the {'column' + 's' * (len(absent) > 1)} {listed(map(quoted, absent), 8)}."
        )
    roles = [Role.IDENTIFIER if c in shown else Role.IGNORED for c in range(len(table.names))]
    found = {position[name]: j for j, name in enumerate(like.features) if name in position}
    for column, j in found.items():
        roles[column] = Role.CATEGORY if j in like.levels else Role.NUMBER
    if target != NO_TARGET:
        roles[target] = Role.CATEGORY if like.response is None else Role.NUMBER
    own, columns, _, said = assemble(reading.survey, Plan(roles, target, reading.choices.marks))
    notes = [
        note.text
        for note in (*table.notes, *said)
        if note.doubt and not note.text.startswith("Read with")
    ]
    places = np.array([found[column] for column in columns], np.intp)
    x, levels = _placed(own, places, like, table.zeros), dict(like.levels)
    for at, names in own.levels.items():
        j = int(places[at])
        numbers, levels[j] = _renumbered(names, levels[j])
        x = _recoded(x, j, numbers)
        if unseen := levels[j][len(like.levels[j]) :]:
            notes.append(f"New in {quoted(like.features[j])}: {listed(map(quoted, unseen))}.")
    labels = dict(zip((shown[c] for c in sorted(shown)), own.labels.values(), strict=True))
    rows: dict[str, Any] = {
        "y": own.y,
        "ids": own.ids,
        "response": own.response,
        "classes": own.classes,
    }
    return replace(like, x=x, **rows, labels=labels, levels=levels), notes


def _class_numbers(like: Dataset, names: Iterable[str]) -> Ints:
    """−1 for a name that is none of its classes."""
    known = {spelling(name): k for name, k in like.former.items() if k in like.classes}
    known |= {spelling(name): k for k, name in like.classes.items()}
    return np.array([known.get(spelling(name), -1) for name in names], np.intp)


def _positions(table: Table, like: Dataset) -> dict[str, int]:
    """Of each of the first table's columns, by name in any order and any letter case."""
    titles = made_distinct(table.titles)
    folded = {title.casefold(): c for c, title in enumerate(titles)}
    exact = {title: c for c, title in enumerate(titles)}
    wanted = *like.features, *like.labels, like.target
    found = {name: exact.get(name, folded.get(name.casefold())) for name in wanted}
    if found[like.target] is None and (table.joined or table.target is not None):
        found[like.target] = len(titles) - 1 if table.joined else table.target
    return {name: column for name, column in found.items() if column is not None}


def _placed(own: Dataset, places: Ints, like: Dataset, zeros: bool) -> Matrix:
    if is_dense(like.x):
        x = np.full((len(own), len(like.features)), 0 if zeros else np.nan, float)
        x[:, places] = dense(own.x)
        return x
    cells = sparse.csr_array(own.x)
    parts = cells.data, places[cells.indices].astype(cells.indices.dtype), cells.indptr
    return sparse.csr_array(parts, shape=(len(own), len(like.features))).sorted_indices()


def _renumbered(names: tuple[str, ...], known: tuple[str, ...]) -> tuple[Floats, tuple[str, ...]]:
    """Each name's position among the known ones, to which new ones are added."""
    number = {spelling(name): k for k, name in enumerate(known)}
    new = [name for name in names if spelling(name) not in number]
    number |= {spelling(name): k for k, name in enumerate(new, len(known))}
    return np.array([*(number[spelling(name)] for name in names), np.nan]), (*known, *new)


def _recoded(x: Matrix, column: int, numbers: Floats) -> Matrix:
    old = dense(x[:, [column]]).ravel()
    new = numbers[np.where(np.isnan(old), -1, old).astype(np.intp)]
    if is_dense(x):
        x[:, column] = new
        return x
    parts = x[:, :column], sparse.csr_array(new[:, None]), x[:, column + 1 :]
    return sparse.hstack(parts, format="csr")


def _in_classes(data: Dataset, own: Dataset) -> Dataset:
    numbers = _class_numbers(data, own.classes.values())
    y = numbers[own.y]
    if strange := [quoted(own.classes[k]) for k in (numbers < 0).nonzero()[0].tolist()]:
        raise DataError(
            f"It has {'classes' if len(strange) > 1 else 'a class'} that the training rows lack: "
            f"{listed(strange)}. Those have {listed(map(quoted, data.classes.values()))}."
        )
    return replace(data, y=y)


def _unseen(training: Dataset, test: Dataset, notes: list[str]) -> Dataset:
    """Without the rows that the model has seen, or whose patient it has."""
    mix = np.random.default_rng(0).random(len(training.features))

    def prints(x: Matrix) -> Floats:
        return np.asarray(
            np.multiply(np.nan_to_num(x), mix, order="C").sum(axis=1) if is_dense(x) else x @ mix
        )

    own = prints(training.x)
    seen = np.isin(prints(test.x), own)
    # Coarse features repeat by chance, and then they do so within the training rows too.
    if seen.mean() <= 3 * (1 - len(np.unique(own)) / max(len(own), 1)) + 0.02 and not (
        seen.all() and len(own) == len(seen)
    ):
        seen[:] = False
    why = "they are also training rows"
    if name := training.group:
        known = {spelling(each) for each in set(training.labels[name]) if each}
        seen |= [spelling(each) in known for each in test.labels[name]]
        why += f", or share their {quoted(name)} with one"
    if seen.all():
        raise DataError(f"Its rows would test nothing: {why}.")
    if seen.any():
        notes.append(f"Left out {counted(int(seen.sum()), 'row')}: {why}.")
    return test.without_rows(seen.nonzero()[0])
