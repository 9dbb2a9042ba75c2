"""Numbers as people write them: either decimal mark, digits in groups, a sign of any kind."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

LARGEST = 1e30
_SPACING = str.maketrans("", "", " '’")
_SIGNS = str.maketrans("−–", "--", "%$€£¥")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)"
    return re.compile(rf"[-+]?({whole}(\{decimal}\d*)?|\{decimal}\d+)([eE][-+]?\d+)?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_USUAL = re.compile(r"-?\d+(\.(\d\d?|\d{4,}))?", re.ASCII)
_START = re.compile(r"[-+−–(.,$€£¥－＋\d]")
_SPACED = re.compile(r"[-+]?\d{1,3}([ '’]\d{3})+([.,]\d*)?")
_OWED = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")  # as accountants write a negative number


def _plain(text: str) -> str:
    if not _START.match(text) or re.search("[²³¹⁰-₉]", text):  # a superscript is not a digit
        return ""
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()
    if _SPACED.fullmatch(text):
        return text.translate(_SPACING)
    return f"-{owed[1] or owed[2]}" if (owed := _OWED.fullmatch(text)) else text


def marks_for(text: str) -> list[str]:
    """The decimal marks with which the text is a number. "1,234" is one with either."""
    if _USUAL.fullmatch(text):
        return ["."] if "." in text else [".", ","]
    plain = _plain(text)
    return (
        [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(plain)] if plain else []
    )


def looks_numeric(text: str) -> bool:
    return bool(_START.match(text) and marks_for(text))


def parse_number(text: str, decimal: str) -> float | None:
    """The number, or None if the text is not one with this decimal mark."""
    text = _plain(text)
    if not (text and _PATTERNS[decimal].fullmatch(text)):
        return None
    return float(text.replace("," if decimal == "." else ".", "").replace(",", "."))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark shown by most of the texts that read in only one way."""
    votes = Counter(marks[0] for marks in map(marks_for, set(texts)) if len(marks) == 1)
    return max(".,", key=votes.__getitem__) if votes else None


def written(value: float) -> str:
    """In full, so that it reads back as the same number."""
    return "" if value != value else repr(float(value) + 0.0).removesuffix(".0")
