"""Reads a second table, such as a test file, in the terms of the first."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from svmstudio.data.assembly import Plan, assemble
from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.importing import Choices, read
from svmstudio.data.roles import NO_TARGET
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Role, Table
from svmstudio.data.words import counted, listed, made_distinct, quoted, spelling
from svmstudio.engine.arrays import Floats, Ints, Matrix, dense, is_dense
from svmstudio.engine.steps import Steps


def read_test_file(
    source: Source, like: Dataset, choices: Choices
) -> Steps[tuple[Dataset, list[str]]]:
    """The rows, and what the user should know. `choices` are those that `like` was read with."""
    plain = Choices(
        Layout(choices.layout.encoding, decimal=choices.layout.decimal),
        choices.turned,
        marks=choices.marks,
    )
    reading = yield from read(source, plain)
    if choices.labels and like.target not in reading.table.titles:
        reading = yield from read(source, replace(plain, labels=choices.labels), reading)
    table = reading.table
    if (
        reading.problem
        and (reading.choices.labels or table.target is None)
        and like.target not in table.titles
    ):
        raise DataError(reading.problem)
    position = _positions(table, like)
    if like.target and like.target not in position:
        raise DataError(f"It has no column {quoted(like.target)}, which is the target.")
    used = np.delete(np.arange(len(like.features)), like.ignored)
    if not table.zeros and (
        absent := [like.features[j] for j in used if like.features[j] not in position]
    ):
        raise DataError(
            f"It lacks the {'column' + 's' * (len(absent) > 1)} {listed(map(quoted, absent))}."
        )
    roles = [Role.IGNORED] * len(table.names)
    found = {position[name]: j for j, name in enumerate(like.features) if name in position}
    for column, j in found.items():
        roles[column] = Role.CATEGORY if j in like.levels else Role.NUMBER
    if (target := position.get(like.target, NO_TARGET)) != NO_TARGET:
        roles[target] = Role.CATEGORY if like.response is None else Role.NUMBER
    shown = {position[name]: name for name in like.labels if name in position}
    for column in shown:
        roles[column] = Role.IDENTIFIER
    own, columns, _, said = assemble(reading.survey, Plan(roles, target, choices.marks))
    notes = [note.text for note in (*table.notes, *said) if note.doubt]
    places = np.array([found[column] for column in columns], np.intp)
    x, levels = _placed(own, places, like, table.zeros), dict(like.levels)
    for at, names in own.levels.items():
        j = int(places[at])
        numbers, levels[j] = _renumbered(names, levels[j])
        x = _recoded(x, j, numbers)
        if unseen := levels[j][len(like.levels[j]) :]:
            notes.append(f"New in {quoted(like.features[j])}: {listed(map(quoted, unseen))}.")
    labels = {name: np.full(len(own), "", object) for name in like.labels}
    labels |= dict(zip((shown[c] for c in sorted(shown)), own.labels.values(), strict=True))
    data = replace(
        like, x=x, y=own.y, ids=own.ids, response=own.response, labels=labels, levels=levels
    )
    if like.target and like.response is None:
        data = _in_classes(data, own)
    return _unseen(like, data, notes), notes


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
    known = {spelling(name): k for name, k in data.former.items() if k in data.classes}
    known |= {spelling(name): k for k, name in data.classes.items()}
    y = np.array([known.get(spelling(name), -1) for name in own.classes.values()])[own.y]
    if strange := [quoted(name) for name in own.classes.values() if spelling(name) not in known]:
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
