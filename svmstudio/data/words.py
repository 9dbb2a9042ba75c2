"""Text in cells: what marks a gap, which spellings are one category, and how names sort."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from svmstudio.data.numbers import looks_numeric, parse_number, written

# Missing wherever they stand, unless the user gives other marks.
MARKS = ("?", "NA", "N/A", "NaN", "null", "#N/A", "missing", ".", "-")
# Among numbers, these are no surprise either.
_GAPS = {mark.lower() for mark in MARKS} | {"", "none", "nil", "<na>", "<null>", "--", "–", "—"}
_GAPS |= {"n.a.", "nd", "n.d.", "#null!", "\\n", "~"}
_CERTAIN_GAPS = {mark.lower() for mark in MARKS} | {"<na>", "<null>", "#null!", "\\n", "~"}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_GENOTYPE = re.compile(r"\w|((\w)[/|]?\2)+", re.I)  # where Aa is not AA

CLASS_NAME = re.compile(
    r"(class|label|target|outcome|diagnosis|species|response|phenotype|classification"
    r"|survived|gnd)(e?s)?"
    r"([ _.-].*)?|.*[ _.-](class|label|target|outcome|diagnosis)",
    re.I,
)
LIKELY_CLASS_NAME = re.compile(
    r"(group|category|status|condition|disease([ _.]?stat(e|us))?|subtype|type|result"
    r"|quality|cancer)s?",
    re.I,
)


def is_gap(text: str) -> bool:
    """Whether it stands for a missing number."""
    return text.lower() in _GAPS


def as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    return "'" + text if _FORMULA.match(text) and not _signed_number(text) else text


def _signed_number(text: str) -> bool:
    return text[0] in "+-" and looks_numeric(text)


def tidied(text: str) -> str:
    """Without surrounding space or the apostrophe of `as_text`, and with its accents composed."""
    text = text.strip()
    if text[:1] == "'" and _FORMULA.match(text):
        text = text[1:]
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def spelling(text: str) -> str:
    """The same for "Sick", "sick" and "sick.", and for 1, +1 and 1.0."""
    if (number := parse_number(text, ".")) is not None and text[-1].isdigit():
        return written(number)
    text = one_line(unicodedata.normalize("NFKC", text))
    mixed = re.search(r"[a-z][A-Z]", text)  # as in hId, which is not hid
    return text if mixed or _GENOTYPE.fullmatch(text) else text.casefold().removesuffix(".")


def missing_marks(sizes: Mapping[str, int], gaps_elsewhere: bool) -> set[str]:
    """The categories, of these with their sizes, that stand for a missing value."""
    missing = {name for name in sizes if name.lower() in _CERTAIN_GAPS}
    others = [name for name in sizes if name not in missing]
    if "+" in others or (5 * sizes.get("-", 0) > sum(sizes.values()) and not gaps_elsewhere):
        missing -= {"-"}
    if "NA" in sizes and others:  # as in EU, AS, NA
        codes = sum(len(name) == 2 and name.isupper() for name in others) > len(others) / 2
        common = 2 * sizes["NA"] >= sum(sizes[name] for name in others) / len(others)
        regions = any(re.match("eu|emea|apac|asia|latam", name, re.I) for name in others)
        if regions or (codes and common and not gaps_elsewhere):
            missing -= {"NA"}
    return missing


def natural(name: str) -> tuple[float, str]:
    """Sorts numbers by value, then words with K3 before K10."""
    value = parse_number(name, ".")
    padded = re.sub(r"\d+", lambda run: run[0].zfill(20), name)
    return float("inf") if value is None else value, padded + name


def made_distinct(names: Iterable[str]) -> tuple[str, ...]:
    """A repeat of TP53 becomes TP53 (2)."""
    names = list(names)
    taken, seen = set(names), Counter[str]()
    for index, name in enumerate(names if len(taken) < len(names) else ()):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[index] = f"{name} ({seen[name]})"
    return tuple(names)


def listed(items: Iterable[object], most: int = 4) -> str:
    texts = [str(item) for item in items]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def quoted(text: str) -> str:
    return f"“{one_line(text)[:40]}{'…' * (len(text) > 40)}”"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
