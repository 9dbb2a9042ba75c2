"""A column of text as numbered categories."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmstudio.data.numbers import written
from svmstudio.data.table import Note, Table
from svmstudio.data.words import is_gap, missing_marks, natural, one_line, quoted, spelling
from svmstudio.engine.arrays import Ints

_POSITIVE = re.compile(
    r"yes|y|true|t|\+|pos(itive)?|m|malignant|sick|ill|diseased?|tumou?r|cancer|case|abnormal"
    r"|present|dead|died|active|toxic|spam|bad|relapse|patient|affected|responder|mine",
    re.I,
)
_NEGATIVE = re.compile(
    r"n|false|f|-|neg(ative)?|benign|well|healthy.*|normal|control.*|ctrl|absent|alive|inactive"
    r"|unaffected|ham|good|no[nt]?([ _-].*)?|no[nt].+|tested_negative",
    re.I,
)


class Categories(NamedTuple):
    codes: Ints  # −1 where missing
    names: list[str]
    notes: list[Note]


def categories(table: Table, column: int, marks: Sequence[str] | None) -> Categories:
    """`marks` are the user's own for a missing value, if any."""
    codes, texts = table.factorised(column)
    sizes, numbers = np.bincount(codes, minlength=len(texts)), np.full(len(texts), np.nan)
    numbers[codes] = table.column(column)
    numeric = all(n == n or is_gap(text) for text, n in zip(texts, numbers, strict=True))
    texts = [
        written(n) if numeric and n == n else one_line(t)
        for t, n in zip(texts, numbers, strict=True)
    ]
    if marks is not None:
        unwanted = set(map(spelling, marks))
        missing = {text for text in texts if spelling(text) in unwanted}
    else:
        missing = missing_marks(
            {t: s for t, s in zip(texts, sizes, strict=True) if t}, table.gaps_among_numbers
        )
    spellings: dict[str, Counter[str]] = {}
    for text, size in zip(texts, sizes, strict=True):
        if text and text not in missing:
            spellings.setdefault(spelling(text), Counter())[text] += size
    usual = {text: own.most_common(1)[0][0] for own in spellings.values() for text in own}
    names = sorted(set(usual.values()), key=natural)
    number = {name: k for k, name in enumerate(names)}
    title = quoted(table.titles[column])
    notes = [
        Note(f"In {title}, {quoted(text)} was taken to be {quoted(name)}.")
        for text, name in usual.items()
        if text != name
    ][:3]
    notes += [Note(f"In {title}, “NA” is a category, not a gap.")] * (
        "NA" in number and marks is None
    )
    renumbered = np.array([number.get(usual.get(text, ""), -1) for text in texts], np.intp)
    return Categories(renumbered[codes], names, notes)


def positive_class(names: Sequence[str]) -> str:
    """Of two, the one that a test would be looking for. Otherwise the last."""

    def leaning(name: str) -> int:
        return bool(_POSITIVE.fullmatch(name)) - bool(_NEGATIVE.fullmatch(name))

    return max(reversed(names), key=leaning) if len(names) == 2 else names[-1]
