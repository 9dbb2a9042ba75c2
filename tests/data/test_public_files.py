"""Files as their users saved them, and the formats' own test suites."""

import csv
import json
import re

import numpy as np
import pandas as pd
import pytest

from svmstudio.data.dataset import DataError
from svmstudio.data.importing import Choices, read
from svmstudio.data.readers import read_table
from svmstudio.data.source import Source
from svmstudio.data.summary import summary
from svmstudio.data.table import Layout
from svmstudio.engine.steps import run
from tests.shared import CLEAN

WILD, SUITES = CLEAN.parent / "wild", CLEAN.parent / "format-suites"
pytestmark = pytest.mark.skipif(not WILD.exists(), reason="the public files are absent")


def wild_cases():
    if not WILD.exists():
        return []
    with (WILD / "EXPECTED.tsv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["features"] != "0"]


def suite(name):
    path = SUITES / name / "expected.json"
    return json.loads(path.read_text()).items() if path.exists() else []


def cells(path):
    table = run(read_table(Source.of(path), Layout()))
    return table, [[table.cell(r, c) for c in range(len(table.names))] for r in range(len(table))]


@pytest.mark.parametrize("case", wild_cases(), ids=lambda case: case["file"])
def test_wild_files(case):
    label = case["label_column"]
    if number := re.match(r"column (\d+)", label):
        choices = Choices(target=number[1])
    elif file := re.match(r"\S+\.(csv|cls)", label):
        choices = Choices(labels=WILD / file[0])
    else:
        choices = Choices(target=None if label.startswith("first") else label)
    found = summary(run(read(Source.of(WILD / case["file"]), choices)))
    features, rows = found["features"], found["rows"]
    assert (rows, len(features)) == (int(case["rows"]), int(case["features"]))
    counts = dict(part.rsplit("=", 1) for part in case["class_counts"].split("; ") if "=" in part)
    assert (found["classes"] or {}) == {name: int(count) for name, count in counts.items()}
    assert sum(f["type"] == "category" for f in features) == int(case["text_features"])
    assert sum(f["missing"] for f in features) == int(case["missing_cells"])
    total = sum(f.get("mean", 0) * (rows - f["missing"]) for f in features)
    assert total == pytest.approx(float(case["numeric_sum"]), rel=1e-8, abs=1e-6)


@pytest.mark.parametrize("path", sorted(SUITES.glob("csv-spectrum/csvs/*")), ids=lambda p: p.stem)
def test_csv_spectrum(path):
    expected = json.loads((path.parent.parent / "json" / f"{path.stem}.json").read_bytes())
    table, rows = cells(path)
    assert table.names == tuple(expected[0])
    assert rows == [[text.replace("\r\n", "\n") for text in row.values()] for row in expected]


@pytest.mark.parametrize(("name", "answers"), suite("arff"), ids=lambda v: str(v)[:30])
def test_arff(name, answers):
    expected = next((a for a in answers.values() if a.get("rows")), None)
    if name.endswith(("test7.arff", "test8.arff")):  # dates are read, and never used
        assert {role.value for role in cells(SUITES / "arff" / name)[0].roles.values()} == {
            "Ignored"
        }
    elif expected is None:
        with pytest.raises(DataError, match=r"not supported|no rows|values for"):
            cells(SUITES / "arff" / name)
    else:
        table, rows = cells(SUITES / "arff" / name)
        assert len(rows) == expected["n_rows"]
        for r, row in enumerate(expected["rows"]):
            for c, value in enumerate(row):
                if isinstance(value, str):
                    assert rows[r][c] == value.strip()
                else:
                    np.testing.assert_equal(table.values[r, c], np.nan if value is None else value)


@pytest.mark.parametrize(("name", "expected"), suite("svmlight"), ids=lambda v: str(v)[:40])
def test_svmlight(name, expected):
    if "error" in expected:
        with pytest.raises(DataError, match=r"Line 1, .* numeric label"):
            cells(SUITES / "svmlight" / name)
        return
    table, rows = cells(SUITES / "svmlight" / name)
    x = np.zeros(expected["shape"])
    for row, column, value in expected["nonzero_row_col_value"]:
        x[row, column] = value
    assert np.array_equal(table.values[:, : table.target], x)
    labels = [sorted(float(part) for part in row[table.target].split(",") if part) for row in rows]
    assert labels == [np.ravel(y).tolist() for y in expected["y"]]


@pytest.mark.parametrize("path", sorted(CLEAN.glob("*.csv")), ids=lambda path: path.stem)
def test_clean_files_read_as_pandas_reads_them(path):
    frame, found = pd.read_csv(path), summary(run(read(Source.of(path), Choices())))
    assert (found["rows"], found["target"]) == (len(frame), frame.columns[-1])
    assert [f["missing"] for f in found["features"]] == frame.iloc[:, :-1].isna().sum().tolist()
    if frame.columns[-1] == "class":
        assert sorted(found["classes"].values()) == sorted(frame["class"].value_counts())
