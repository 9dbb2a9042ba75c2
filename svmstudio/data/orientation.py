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
_ANNOTATION = re.compile(rf"{_GENE.pattern}|chr(om(osome)?)?|start|end|length|strand|m/?z|rt", re.I)
_SAMPLE = re.compile(
    r"gsm\d|tcga|[sed]rr\d|s_?\d|sample|patient|subject|tumou?r|normal|control|ctrl|treat|case|wt|ko|.*\.(cel|bam)$",
    re.I,
)
_PERSON = re.compile(r"(sample|patient|subject|compound|case)s?([ _.-].*|id)?", re.I)


def _is_class_name(name: str) -> bool:
    return bool(CLASS_NAME.fullmatch(name) or LIKELY_CLASS_NAME.fullmatch(name))


def has_genes_in_rows(table: Table) -> bool:
    if table.leading is not None:
        return True
    names, n = table.names, len(table)
    if table.target is not None or len(names) < 4 or n < 3 or not is_dense(table.values):
        return False
    numeric = 2 * table.numbers > n
    if numeric.sum() < 3 or _PERSON.fullmatch(names[0]):
        return False
    # A class column says that the rows are samples, and a class row that they are not.
    if any(map(_is_class_name, names[1:])):
        return False
    ends = [table.cell(row, 0) for row in (0, 1, n - 2, n - 1)] if not numeric[0] else []
    if any(map(CLASS_NAME.fullmatch, [names[0]] * (not numeric[0] and _distinct(table, 0)) + ends)):
        return _distinct(table, 0)
    if any(_is_class_name(row[0].strip()) for row in table.extras):
        return True
    samples = [name for name, number in zip(names, numeric, strict=True) if number and name]
    words = [
        c
        for c in (~numeric).nonzero()[0].tolist()
        if table.texts.indptr[c + 1] > table.texts.indptr[c]
    ]
    late = [c for c in words if c > numeric.argmax() and names.count(names[c]) == 1]
    if (
        not samples
        or n < len(samples)
        or (
            late
            and not all(_ANNOTATION.match(names[c]) or "call" in names[c].lower() for c in late)
        )
    ):
        return False
    ids = [table.cell(row, c) for c in words[:2] for row in range(0, n, 1 + n // 20)]
    genes = any(map(_GENE.fullmatch, names[:2])) or 3 * sum(
        bool(_PROBE.fullmatch(t)) for t in ids
    ) > len(ids)
    like_samples = 2 * sum(bool(_SAMPLE.match(name)) for name in samples) > len(samples)
    long = n >= max(500, 10 * len(samples))
    grouped = classes_in(samples) is not None and long
    return genes or (bool(words) and _distinct(table, words[0]) and (like_samples or grouped))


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
    lead = table.leading if table.leading is not None else int((numeric & plain).argmax())
    words = np.diff(table.texts.indptr) > len(table) / 2
    filled = (table.numbers > 0) | (~words & np.array(list(map(bool, names))))
    wanted = filled & (numeric | ~words) & (np.arange(len(names)) >= lead)
    samples = (wanted & np.array(["call" not in name.lower().split() for name in names])).nonzero()[
        0
    ]
    if not len(samples):
        raise DataError("No column has numbers, so the columns cannot be samples.")
    about = [c for c in range(len(names)) if c < lead or (words[c] and _ANNOTATION.match(names[c]))]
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
