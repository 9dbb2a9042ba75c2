"""Tables with genes in rows: recognising one, and turning it so that samples are rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmstudio.data.dataset import DataError
from svmstudio.data.readers.grid import table_of
from svmstudio.data.table import Note, Role, Table
from svmstudio.data.words import CLASS_NAME, LIKELY_CLASS_NAME, counted, is_gap
from svmstudio.engine.arrays import is_dense

FROM_NAMES = "Class from names"
_GENE = re.compile(
    r"(gene|probe|transcript|protein|metabolite|peptide|mirna|feature|otu|entrez|ensembl|hugo|hgnc)"
    r"s?([ _.-].*|id|name|set.*|symbol)?|id_ref|symbol",
    re.I,
)
_PROBE = re.compile(
    r".*_at|ENS[A-Z]*\d+.*|ILMN_\d+|A_\d+_P\d+|[NX]M_\d+.*|cg\d{8}|hsa-.*|g(ene)?_?\d+", re.I
)
_ANNOTATION = re.compile(
    rf"{_GENE.pattern}|entrez.*|id|name|description|chr(om(osome)?)?|start|end|length|strand|m/?z"
    r"|rt|log2?.?f(old)?.?c(hange)?|[pq].?val(ue)?|p.?adj|adj.p.val|fdr|basemean",
    re.I,
)
_SAMPLE = re.compile(
    r"gsm\d|tcga|[sed]rr\d|s_?\d|sample|patient|subject|tumou?r|normal|control|ctrl|treat|case|wt|ko|.*\.(cel|bam)$",
    re.I,
)
_PERSON = re.compile(r"(sample|patient|subject|compound|case)s?([ _.-].*|id)?", re.I)


def is_class_name(name: str) -> bool:
    return bool(CLASS_NAME.fullmatch(name) or LIKELY_CLASS_NAME.fullmatch(name))


def has_genes_in_rows(table: Table) -> bool:
    if table.leading is not None:
        return True
    names, n = table.names, len(table)
    if table.target is not None or len(names) < 4 or n < 3 or not is_dense(table.values):
        return False
    numeric = 2 * table.numbers > n
    if numeric.sum() < 3:
        return False
    # A row of classes says that the columns are samples, and a column of them that they are not.
    ends = [table.cell(row, 0) for row in (0, 1, n - 2, n - 1)] if _distinct(table, 0) else []
    ends += [row[0].strip() for row in table.extras] + [names[0]] * (
        2 * len(set(names)) <= len(names) + 1
    )
    if any(map(is_class_name, ends)):
        return True
    if 0 < sum(bool(CLASS_NAME.fullmatch(name)) for name in names) < 3 or _PERSON.fullmatch(
        names[0]
    ):
        return False
    words = ((~numeric) & (np.diff(table.texts.indptr) > 0)).nonzero()[0].tolist()
    keys = [c for c in sorted({0, *words[:2]}) if _distinct(table, c) or _numbered(table, c)]
    samples = [name for c, name in enumerate(names) if numeric[c] and name and c not in keys]
    late = [names[c] for c in words if c > numeric.argmax() and names.count(names[c]) == 1]
    if not (keys and samples) or n < len(samples) or _ends_in_classes(table):
        return False
    if not all(_ANNOTATION.fullmatch(name) or "call" in name.lower() for name in late):
        return False
    ids = [table.cell(row, c) for c in keys for row in range(0, n, 1 + n // 20)]
    genes = (
        any(_GENE.fullmatch(names[c]) for c in keys)
        and sum(map(bool, map(_GENE.fullmatch, samples))) < 2
    )
    genes |= 3 * sum(bool(_PROBE.fullmatch(text)) for text in ids) > len(ids)
    like_samples = all(_SAMPLE.match(name) or _ANNOTATION.fullmatch(name) for name in samples)
    replicates = n >= max(500, 10 * len(samples)) and all(
        re.search(r"\d", name) for name in samples
    )
    return genes or like_samples or (replicates and classes_in(samples) is not None)


def _ends_in_classes(table: Table) -> bool:
    last, other = (
        len(np.unique(table.column(c)[:2000])) for c in (len(table.names) - 1, len(table.names) - 2)
    )
    return bool(table.numbers[-1]) and (
        table.names[-1].lower() == "y" or 3 * last <= min(other, 36)
    )


def _numbered(table: Table, column: int) -> bool:
    """Whether it holds whole numbers that do not repeat, under a name that suits identifiers."""
    values, name = table.column(column)[:2000], table.names[column]
    named = not name or bool(_ANNOTATION.fullmatch(name))
    return named and not (values % 1).any() and len(np.unique(values)) > 0.95 * len(values)


def _distinct(table: Table, column: int) -> bool:
    return 2 * len(np.unique(table.codes(column)[:2000])) > min(len(table), 2000)


def classes_in(names: Sequence[str]) -> list[str] | None:
    """The part of each name that splits them into a few groups, as in ALL_1, ALL_2, AML_1."""
    stems = [re.sub(r"[ _.-]*(rep(licate)?)?[ _.-]*\d+$", "", name, flags=re.I) for name in names]
    parts = [re.findall(r"[^\W\d_]+", name) or [""] for name in names]
    for found in (
        [p[0] for p in parts],
        stems,
        *([p[min(k, len(p) - 1)] for p in parts] for k in (1, -1)),
    ):
        sizes = Counter(found)
        if 1 < len(sizes) <= 26 and min(sizes.values()) > 1 and "" not in sizes:
            return found
    return None


def turned(table: Table) -> Table:
    """Its columns are the genes, then each sample's name and whatever else is known of it."""
    if not is_dense(table.values):
        raise DataError("A sparse table cannot be turned.")
    names, numeric = table.names, 2 * table.numbers > len(table)
    plain = np.array([not _ANNOTATION.fullmatch(name) for name in names])
    plain[0] &= not _numbered(table, 0)
    lead = table.leading if table.leading is not None else int((numeric & plain).argmax())
    words = np.diff(table.texts.indptr) > len(table) / 2
    filled = (table.numbers > 0) | (~words & np.array(list(map(bool, names))))
    wanted = (
        filled
        & (numeric | ~words)
        & (np.arange(len(names)) >= lead)
        & (plain | (table.leading is not None))
    )
    samples = (wanted & np.array(["call" not in name.lower().split() for name in names])).nonzero()[
        0
    ]
    if not len(samples):
        raise DataError("No column has numbers, so the columns cannot be samples.")
    about = [c for c in range(len(names)) if c < lead or not (plain[c] or wanted[c])]
    columns = {table.titles[c]: table.strings(c).tolist() for c in about}
    key = max(
        columns, key=lambda name: len(set(columns[name])) // max(1, len(table) // 20), default=None
    )
    key = next(iter(columns), None) if table.leading else key
    genes = columns.pop(key) if key else [""] * len(table)
    values = np.ascontiguousarray(table.values[:, samples].T)
    result = Table(
        tuple(genes),
        values,
        table.texts[:, samples].T.tocsc(),
        table.words,
        np.arange(1, len(samples) + 1),
        "Sample",
        table.layout,
        table.sheets,
        tuple(note for note in table.notes if not (table.extras and note.text.startswith("Above"))),
        annotations=columns,
    )
    titles = [names[c] or f"Sample {at}" for at, c in enumerate(samples, 1)]
    known = {"Sample": titles}
    for row in table.extras:
        cells = [row[c].strip() if c < len(row) else "" for c in samples]
        if len({cell for cell in cells if not is_gap(cell)}) > 1:
            known.setdefault(row[0].strip() or f"Row {len(known)}", cells)
    repeats = 1 < len(set(titles)) <= len(titles) / 2
    if found := titles if repeats else classes_in(titles):
        known[FROM_NAMES] = found
    extra = replace(table_of(list(known), list(known.values())), roles={0: Role.IDENTIFIER})
    note = f"Read with features in rows: {counted(len(samples), 'sample')} in columns."
    if dropped := int(filled.sum() + (words & ~filled).sum()) - len(samples) - len(about):
        note += f" Left out {counted(dropped, 'column')} of text, such as calls." * (dropped > 0)
    result = result.beside(extra).noting(Note(note, doubt=table.leading is None))
    return replace(result, described=len(known))
