"""Guesses what each column is for, and which is the target."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmstudio.data.dataset import MOST_CLASSES
from svmstudio.data.orientation import FROM_NAMES, is_class_name
from svmstudio.data.table import Role, Table
from svmstudio.data.words import CLASS_NAME, LIKELY_CLASS_NAME, is_gap, spelling
from svmstudio.engine.arrays import Floats, Ints, Mask

NO_TARGET = -1
_WHO = r"(patient|subject|participant|donor|animal|mouse|individual|person|pat|subj)"
_SERIAL = r"(id|no\.?|nr\.?|num(ber)?|code|#|name|key)"
_ID_NAME = re.compile(
    rf"(?i:#|id|no\.?|nr\.?|index|idx|row(names?)?|unnamed: 0|name|mrn|uuid|accession|barcode|cas"
    rf"|(.*[ _.-])id|id[ _.-].*|({_WHO}|sample|case|record|row|serial|obs|specimen|compound)"
    rf"([ _.-]?{_SERIAL})*)|.*[a-z](Id|ID)"
)
_MAYBE_ID_NAME = re.compile(  # which counts only if its numbers never repeat
    r"(?!.*(lip|ac|flu|sol|o|carot)id$).*(id|no\.?|nbr|num|number)|seqn|unnamed: .*", re.I
)
_GROUP_NAME = re.compile(rf"{_WHO}([ _.-]?{_SERIAL})*|group[ _.-]?id|id|mrn", re.I)
_DATE_NAME = re.compile(r"(.*[ _.-])?(date|datetime|timestamp|dob)([ _.-].*)?", re.I)
_REMARK_NAME = re.compile(r"(note|comment|remark|description)s?", re.I)
_DATE = re.compile(
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}[ -][^\W\d]{3,9}\.?[ -]\d{2,4}"
    r"|[^\W\d]{3,9} \d{1,2}, \d{4})"
    r"([ T]\d.*)?"
)
_TELLING_NAMES = _ID_NAME, _MAYBE_ID_NAME, _DATE_NAME
_TRAIT_NAME = re.compile(r"sex|gender", re.I)
_FEW = 12  # whole numbers that are taken for classes
_LOOKED_AT = 20_000  # rows


@dataclass(frozen=True, eq=False)
class Survey:
    table: Table

    def strays(self, numeric: Mask) -> tuple[Ints, Ints]:
        """The rows and columns of the words in these columns. A mark for a gap is not one."""
        texts = self.table.texts
        kept = self._worded & np.repeat(numeric, np.diff(texts.indptr))
        return texts.indices[kept], texts.indptr.searchsorted(kept.nonzero()[0], "right") - 1

    @cached_property
    def _worded(self) -> Mask:
        """For each text of the table."""
        table, texts = self.table, self.table.texts
        worded = np.array([not is_gap(word) for word in table.words])[texts.data]
        mixed = np.repeat(table.numbers > 0, np.diff(texts.indptr)).nonzero()[0]
        if len(mixed):
            columns = texts.indptr.searchsorted(mixed, "right") - 1
            worded[mixed] &= np.isnan(table.values[texts.indices[mixed], columns])
        return np.asarray(worded)

    @cached_property
    def words(self) -> Ints:
        """How many cells of each column hold one."""
        ends = self.table.texts.indptr
        return np.asarray(np.diff(ends) - np.diff((~self._worded).nonzero()[0].searchsorted(ends)))

    def _numbers(self, column: int) -> Floats:
        values = self.table.column(column)[:_LOOKED_AT]
        return np.asarray(values[~np.isnan(values)])

    def levels(self, column: int) -> int:
        """How many different values the column has, judging by its first rows."""
        if not self.words[column]:
            return len(np.unique(self._numbers(column)))
        codes = np.unique(self.table.codes(column)[:_LOOKED_AT])
        bare = self._numbers(column) if codes[0] == 0 else np.empty(0)
        texts = {spelling(word) for word in self.table.words[codes] if not is_gap(word)}
        return len(texts | {spelling(str(v)) for v in np.unique(bare)})

    def _size(self, column: int) -> int:
        return min(int(self.words[column] + self.table.numbers[column]), _LOOKED_AT)

    def whole(self, column: int) -> bool:
        return not self.words[column] and not (self._numbers(column) % 1).any()

    def numeric(self, column: int) -> bool:
        """Stray words leave a column of numbers one. Many of "3+" beside 1 and 2 do not."""
        words, numbers = self.words[column], self.table.numbers[column]
        if not words or not numbers:
            return bool(numbers)
        different = len(np.unique(self._numbers(column)))
        if different > _FEW:
            return bool(4 * numbers > words)
        return bool(numbers >= words and (words < max(3, numbers / 20) or different > numbers / 2))

    @cached_property
    def roles(self) -> list[Role]:
        table = self.table
        roles = [Role.NUMBER] * len(table.names)
        features = len(roles) - table.described
        odd = {0, *((self.words > 0) | (table.numbers == 0)).nonzero()[0].tolist()}
        if table.unit != "Sample" and not table.zeros:  # a gene can have any name
            odd |= {
                c for c, n in enumerate(table.names) if any(p.fullmatch(n) for p in _TELLING_NAMES)
            }
        elif features and not self.words[0]:
            odd -= {0}
        for column in odd | {*range(features, len(roles))}:
            roles[column] = self._role(column)
        for column, role in table.roles.items():  # a declared type does not make a name a feature
            if (
                roles[column] != Role.IDENTIFIER
                or role not in (Role.NUMBER, Role.CATEGORY)
                or column == table.target
            ):
                roles[column] = role
        return roles

    def _role(self, column: int) -> Role:
        table, name, size = self.table, self.table.names[column], self._size(column)
        numeric = self.numeric(column)
        if table.unit == "Sample" and column < len(table.names) - table.described and numeric:
            return Role.NUMBER
        margin = not name and any(table.names) and 10 * size < min(len(table), _LOOKED_AT)
        if (
            not size
            or margin
            or (_DATE_NAME.fullmatch(name) and self._numbers(column).min(initial=1e9) > 1e4)
        ):
            return Role.IGNORED
        if _REMARK_NAME.fullmatch(name) and not numeric:
            return Role.IDENTIFIER
        levels = self.levels(column)
        if CLASS_NAME.fullmatch(name):
            return Role.NUMBER if numeric else Role.CATEGORY
        unnamed = column == 0 and not name
        titled = bool(_ID_NAME.fullmatch(name)) and (not numeric or self.whole(column))
        if (
            titled
            and _GROUP_NAME.fullmatch(name)
            and 3 < levels < size
            and column < len(table.names) - 1
        ):
            return Role.GROUP
        unique = levels > 0.9 * size
        if titled and (
            unique or (name.lower().endswith("id") and (2 * levels > size or levels > _FEW))
        ):
            return Role.IDENTIFIER
        if _MAYBE_ID_NAME.fullmatch(name) and unique and size >= 20 and self.whole(column):
            return Role.IDENTIFIER
        if (
            numeric
            and 10 * self.words[column] > size
            and 2 * levels > size
            and self._codes_among_numbers(column)
        ):
            return Role.IDENTIFIER
        if numeric:
            row_names = unnamed and any(table.names) and levels == size
            serial = column == 0 and len(table.names) > 3 and self.serial(column, unnamed)
            return Role.IDENTIFIER if serial or (row_names and self.whole(column)) else Role.NUMBER
        texts = [table.cell(row, column) for row in table.codes(column).nonzero()[0][:20]]
        if 2 * sum(bool(_DATE.fullmatch(text)) for text in texts) > len(texts):
            return Role.IGNORED
        different = levels == size > (2 if column == 0 else 4) or levels > max(size / 2, 20)
        return Role.IDENTIFIER if different else Role.CATEGORY

    def _codes_among_numbers(self, column: int) -> bool:
        """As in ticket numbers, where the words hardly repeat either."""
        return len(np.unique(self.table.codes(column))) > max(20, self.words[column] / 2)

    def serial(self, column: int, unnamed: bool) -> bool:
        """Whether it counts the rows, or without a name holds large numbers that hardly repeat."""
        values = self._numbers(column)
        if len(values) < 3 or not self.whole(column):
            return False
        codes = unnamed and values.min() >= 1000 and self.levels(column) > 0.9 * len(values)
        return bool(codes or (np.diff(values) == 1).mean() > 0.9)

    def like_an_identifier(self, column: int) -> bool:
        """Whole numbers that never repeat, though chance would make them or they only rise."""
        values = self._numbers(column)
        if (
            len(values) < 20
            or (values[:20] % 1).any()
            or not self.whole(column)
            or self.levels(column) < len(values)
        ):
            return False
        return bool(
            (np.diff(values) > 0).all()
            or np.ptp(values) < len(values) ** 2 / 10
            or values.min() > 1e5
        )

    def as_target(self, column: int) -> Role:
        """Classes, or a number to predict."""
        if (declared := self.table.roles.get(column)) == Role.CATEGORY or not self.numeric(column):
            return Role.CATEGORY
        levels, size = self.levels(column), self._size(column)
        values, sizes = np.unique(self._numbers(column), return_counts=True)
        few = levels <= _FEW and (levels < size or size < 5)
        if self.could_be_either(column) and not declared:
            even = values[0] in (0, 1) and np.ptp(values) < levels and 5 * sizes.min() > sizes.max()
            few = even or self.table.names[column].lower() in ("class", "gnd")
        return Role.CATEGORY if levels <= 2 or (few and not (values % 1).any()) else Role.NUMBER

    def could_be_either(self, column: int) -> bool:
        """Whole numbers that are many for classes, and few for a measurement."""
        return self.whole(column) and _FEW < self.levels(column) <= min(
            MOST_CLASSES, self._size(column) / 3
        )

    @cached_property
    def target(self) -> tuple[int, bool]:
        """The column, and whether that is more than a guess."""
        table, width = self.table, len(self.table.names)
        if table.target is not None:
            return table.target, True
        usable = [c for c, role in enumerate(self.roles) if role in (Role.NUMBER, Role.CATEGORY)]
        if table.joined or table.unit == "Sample":
            usable = self._describing(usable)
        elif len(usable) < 2:
            return NO_TARGET, False
        if not usable:
            return NO_TARGET, False
        first, last, names = usable[0], usable[-1], table.names
        worded = [c for c in usable if self.roles[c] == Role.CATEGORY]
        described = bool(table.joined) or table.unit == "Sample"
        classes_last = not described and self.as_target(last) == Role.CATEGORY
        for pattern in (CLASS_NAME, LIKELY_CLASS_NAME):
            named = [c for c in usable if pattern.fullmatch(names[c]) and names[c] != FROM_NAMES]
            if last in named or (named and described):
                return last if last in named else named[0], len(named) == 1
            exact = [c for c in named if names[c].isalpha()]
            if exact and (pattern is CLASS_NAME or last not in worded):
                return exact[0], pattern is CLASS_NAME and len(exact) == 1 and not classes_last
            if named and not classes_last and self.as_target(named[0]) == Role.CATEGORY:
                return named[0], False
        if described:
            plain = [c for c in worded if not _TRAIT_NAME.fullmatch(names[c])]
            return (plain or worded or usable)[0], len(
                usable
            ) == 1 and first >= width - table.joined
        if classes_last:
            return last, worded == [last]
        if len(worded) == 1 and not _TRAIT_NAME.fullmatch(names[worded[0]]):
            return worded[0], False
        if len(usable) > 2 and not worded and self.as_target(first) == Role.CATEGORY:
            return (first if not names[first] or len(usable) == 3 else last), False
        return last, width == 2

    def _describing(self, usable: list[int]) -> list[int]:
        """The columns that could be the class, where the others are known to be measurements."""
        table = self.table
        first = len(table.names) - (table.joined or table.described)
        rows = [
            c for c in usable if self.roles[c] == Role.CATEGORY or is_class_name(table.names[c])
        ]
        return sorted({*(c for c in usable if c >= first), *(() if table.joined else rows)})
