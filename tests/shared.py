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
    return np.array([row[:-1] for row in rows], float), np.array([row[-1] for row in rows])
