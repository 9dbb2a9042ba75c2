"""Numbers as people write them: either decimal mark, and digits in groups."""

import re
from collections.abc import Iterable

_MISSING = {"", "na", "n/a", "nan", "null", "none", "?", ".", "-", "–", "—", "#n/a", "missing"}
_SPACING = str.maketrans("−", "-", " \u00a0\u202f'’")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)"
    return re.compile(rf"[-+]?({whole}(\{decimal}\d*)?|\{decimal}\d+)([eE][-+]?\d+)?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_SPACED = re.compile(r"[-+−]?\d{1,3}([ \u00a0\u202f'’]\d{3})+([.,]\d*)?")


def _plain(text: str) -> str:
    return text.translate(_SPACING) if _SPACED.fullmatch(text) else text.replace("−", "-")


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def looks_numeric(text: str) -> bool:
    return any(pattern.fullmatch(_plain(text)) for pattern in _PATTERNS.values())


def parse_number(text: str, decimal: str) -> float | None:
    """The number, or None if the text is not one with this decimal mark."""
    text = _plain(text)
    if not _PATTERNS[decimal].fullmatch(text):
        return None
    return float(text.replace("," if decimal == "." else ".", "").replace(",", "."))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark shown by the first text that reads in only one way; "1,234" reads in two."""
    for text in texts:
        fitting = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(_plain(text))]
        if len(fitting) == 1:
            return fitting[0]
    return None
