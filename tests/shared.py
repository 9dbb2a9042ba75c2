"""The public data sets that may lie beside the checkout."""

import csv
import gzip
from pathlib import Path

import numpy as np

CLEAN = Path(__file__).resolve().parents[2] / "shared" / "data" / "clean"


def load(name):
    """Features and labels. Raises FileNotFoundError where the data are absent."""
    plain = CLEAN / f"{name}.csv"
    with plain.open() if plain.exists() else gzip.open(f"{plain}.gz", "rt") as file:
        rows = list(csv.reader(file))[1:]
    *columns, labels = zip(*rows, strict=True)
    coded = [np.unique(c, return_inverse=True)[1] if c[0].isalpha() else c for c in columns]
    return np.column_stack([np.array(column, float) for column in coded]), np.array(labels)
