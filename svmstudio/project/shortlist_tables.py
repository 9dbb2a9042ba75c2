"""A selection run as tables and plain sentences."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from svmstudio.data.export import replacing
from svmstudio.data.numbers import written
from svmstudio.data.words import as_text
from svmstudio.engine.arrays import Floats
from svmstudio.engine.samples import Goal
from svmstudio.engine.selection.procedure import LEADERS
from svmstudio.project.findings import Entry, Findings, entry_of, guess_name, measures
from svmstudio.project.shortlist import Shortlist

_PRUNED = "Columns were excluded after an earlier selection on these rows."
_HEADLINE = "accuracy", "balanced", "sensitivity", "specificity", "auc", "rmse", "mae", "q2"


def filter_name(found: Shortlist) -> str:
    return (
        "Correlation test"
        if found.recipe.goal == Goal.REGRESS
        else "t-test"
        if found.tests.name == "t"
        else "ANOVA"
    )


def headline(found: Shortlist, cut: int | None) -> Findings:
    """The scores come from the outer folds alone, so there are none before those have run."""
    selection, goal = found.selection, found.recipe.goal
    assert selection is not None
    shown = [measure for measure in measures(goal) if measure.key in _HEADLINE]
    own, rival = selection.order[: cut or selection.curve.size], selection.rival
    theirs = rival[0][: rival[1].size] if rival else own[:0]

    def size(count: int, in_folds: Sequence[int] = ()) -> Entry:
        ends = sorted({min(in_folds), max(in_folds)}) if in_folds else []
        aside = f"{' to '.join(f'{end:,}' for end in ends)} in folds" * bool(ends)
        return Entry(f"{count:,}" if count else "–", aside, count)

    common = f"shares {np.isin(theirs, own).sum():,} with the list above" * bool(rival)
    moved = "The cut was moved with these rows in view." * (cut is not None)
    rows = [
        [Entry("All features"), size(found.ground.size)],
        [
            Entry(found.recipe.label, "optimistic: cut by eye" * bool(moved), warning=moved),
            size(len(own), () if cut else [f.size for f in found.folds]),
        ],
        [
            Entry(f"{filter_name(found)} on its own", common),
            size(len(theirs), [f.rival_size for f in found.folds]),
        ],
        [Entry(guess_name(goal), "no model"), Entry("0", value=0)],
    ]
    if found.pruned:
        for row in rows[:-1]:
            row[0] = row[0]._replace(aside="optimistic", warning=_PRUNED)
    positive = 1 if len(found.samples.classes) == 2 else None
    records = found.records(cut) if found.validated else [None] * len(rows)
    for row, record in zip(rows, records, strict=True):
        row += [
            entry_of(m.key, record.estimate(m.key, positive)) if record else Entry("–")
            for m in shown
        ]
    headings = [
        ("List", ""),
        ("Features", "In the list chosen on all the rows, and in each fold's own list."),
    ]
    return Findings([*headings, *((m.label, m.help) for m in shown)], rows)


def score_sentence(found: Shortlist, running: bool) -> str:
    if found.problem:
        return f"No honest score can be given. {found.problem}"
    if found.pruned and found.validated:
        return f"These scores are optimistic. {_PRUNED}"
    if not found.validated:
        when = (
            "come when the whole selection has been"
            if running
            else "need the whole selection to be"
        )
        return f"Honest scores {when} repeated in each fold: {len(found.folds)} done."
    classes = found.samples.classes
    about = (
        f" The positive class is {found.data.classes[classes[1]]}."
        if len(classes) == 2
        else " Rates are averaged over the classes." * (len(classes) > 2)
    )
    return (
        f"Honest scores, as mean ± SD. Each of {len(found.folds)} folds made its own "
        f"selection, and was scored on rows that it never saw.{about}"
    )


def stability_sentence(found: Shortlist, size: int) -> str:
    selection = found.selection
    if selection is None or np.isnan(index := selection.stability(size)):
        return ""
    meaning = (
        "the resamples pick much the same features"
        if index > 0.75
        else "some features come up again and again, and the others change"
        if index > 0.4
        else "another sample would probably give another list"
    )
    top = f"top {min(size, LEADERS)}"
    return (
        f"Stability of the {top} is {max(index, 0):.2f}, where 0 is chance and 1 no change: "
        f"{meaning}."
    )


def ranking_columns(found: Shortlist) -> dict[str, Floats]:
    """By feature."""
    selection, tests = found.selection, found.tests
    assert selection is not None
    weights = {} if found.weights is None else {"Weight": found.weights}
    shares = {
        "Frequency": selection.counts / selection.pairs,
        "Mean rank": selection.ranks / selection.pairs,
    }
    return {**shares, **weights, tests.name: tests.statistics, "p": tests.p, "q": tests.q}


def write_ranking(found: Shortlist, size: int, path: Path) -> None:
    assert found.selection is not None
    order, columns = found.selection.order, ranking_columns(found)
    copies = {copy.feature: found.name(copy.of) for copy in found.near_copies(order[:size])}
    with replacing(path, "utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(["Rank", "Feature", "Annotation", "Chosen", *columns, "Near-copy of"])
        for place, feature in enumerate(order.tolist(), 1):
            texts = found.name(feature), found.annotation(feature), "yes" if place <= size else "no"
            numbers = (written(values[feature]) for values in columns.values())
            writer.writerow(
                [place, *map(as_text, texts), *numbers, as_text(copies.get(feature, ""))]
            )


def comparison(runs: Sequence[tuple[str, Shortlist]], current: Shortlist) -> Findings:
    """Each run with the list that it chose itself."""

    def names(found: Shortlist) -> set[str]:
        return (
            {found.data.features[j] for j in found.selection.chosen()} if found.selection else set()
        )

    shown, rows = (
        [m for m in measures(current.recipe.goal) if m.key in ("balanced", "auc", "rmse", "q2")],
        [],
    )
    for title, found in runs:
        if found.selection and found.recipe.goal == current.recipe.goal:
            own, record = names(found), found.records(None)[1] if found.validated else None
            figures = (
                len(own),
                len(own & names(current)),
                round(found.selection.stability(len(own)), 2),
            )
            rows.append(
                [Entry(title), *(Entry("–" if v != v else f"{v:g}", value=v) for v in figures)]
            )
            rows[-1] += [
                entry_of(m.key, record.estimate(m.key)) if record else Entry("–") for m in shown
            ]
    headings = (
        ("Run", ""),
        ("Features", ""),
        ("In common", "With the run on show."),
        ("Stability", ""),
    )
    return Findings([*headings, *((m.label, m.help) for m in shown)], rows)
