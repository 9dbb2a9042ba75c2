from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

from svmstudio.data.columns import Columns
from svmstudio.data.dataset import DataError
from svmstudio.data.export import write_csv, write_libsvm
from svmstudio.data.generators import GENERATORS
from svmstudio.data.holdout import holding_out
from svmstudio.data.importing import Choices
from svmstudio.data.matching import read_test_file
from svmstudio.engine.steps import run
from tests.data.reading import labels, reading, source_of

TABLE = "id,age,site,class\np1,30,north,ill\np2,,south,well\np3,50,east,well\np4,70,,ill\n"


def test_saved_points_come_back_and_formulas_stay_text(tmp_path):
    names = {0: "=1+1", 1: 'a,"b"', 2: "-1", 3: "'@x"}
    data, path = replace(GENERATORS["multi-class"](), classes=names), tmp_path / "out.csv"
    run(write_csv(data, path))
    back = reading(path).result.data
    assert np.array_equal(back.x, data.x)
    assert labels(back) == labels(data)
    assert ",'=1+1" in path.read_text(encoding="utf-8")


def test_edits_and_exclusions_reach_the_csv(tmp_path):
    data = reading(TABLE).result.data
    for row, column, text in ((1, 2, "41,5"), (3, 3, "West"), (0, 1, "unsure"), (0, 0, "q")):
        data = Columns(data).edited(row, column, text)
    run(write_csv(data.excluding_rows(np.array([2]), True), path := tmp_path / "out.csv"))
    assert path.read_text("utf-8-sig").splitlines() == [
        "id,age,site,class",
        "q,30,north,unsure",
        "p2,41.5,south,well",
        "p4,70,West,ill",
    ]
    with pytest.raises(DataError, match="“old” is not a usable number"):
        Columns(data).edited(0, 2, "old")


def test_libsvm_gets_numbers_only(tmp_path):
    notes = run(write_libsvm(reading(TABLE).result.data, path := tmp_path / "out"))
    x, y = load_svmlight_file(str(path))
    assert x.toarray().tolist() == [[30, 0, 1, 0], [50, 0, 0, 1], [50, 1, 0, 0], [70, 1, 0, 0]]
    assert y.tolist() == [2, 1, 1, 2]
    assert "Label 1 is well, 2 is ill." in notes


def test_a_stopped_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    steps = write_csv(GENERATORS["moons"](), path)
    next(steps)
    steps.close()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def matched(text, training=TABLE):
    return run(read_test_file(source_of(text), reading(training).result.data, Choices()))


def test_a_test_file_is_matched_by_name():
    data, notes = matched("CLASS;site;extra;Age\nIll.;south;1;20,5\nwell;moon;2;NA\n")
    np.testing.assert_array_equal(data.x, [[20.5, 2], [np.nan, 3]])
    assert labels(data) == ["ill", "well"]
    assert notes == ["New in “site”: “moon”."]


def test_a_libsvm_test_file_may_have_other_columns():
    data, _ = matched("1 2:5 9:1\n-1 3:7\n", "1 1:1 2:2\n-1 3:1 4:1\n")
    assert data.x.tolist() == [[0, 5, 0, 0], [0, 0, 7, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age,class\n1,ill\n2,well", "lacks the column “site”"),
        ("age,site\n1,north\n2,south", "no column “class”"),
        ("age,site,class\n1,north,ill\n2,south,odd", "training rows lack: “odd”"),
        (TABLE, "would test nothing"),
    ],
)
def test_a_wrong_test_file_is_refused(text, message):
    with pytest.raises(DataError, match=message):
        matched(text)


def test_a_held_out_share_keeps_groups_whole():
    rows = "".join(f"P{i // 4},{i % 7},{i % 5},{'ab'[i // 4 % 2]}\n" for i in range(80))
    data = holding_out(reading("patient,u,v,class\n" + rows).result.data, 0.3)
    assert len(data.test_rows) == 24
    assert not set(data.groups[data.test_rows]) & set(data.groups[data.training_rows])


def test_test_rows_of_a_training_patient_are_left_out():
    def table(patients, shift):
        rows = (f"P{p},{p + shift + k / 7},{k},{'ab'[p % 2]}\n" for p in patients for k in range(2))
        return "patient,u,v,class\n" + "".join(rows)

    data, notes = matched(table(range(8, 14), 0.01), table(range(10), 0))
    assert set(data.labels["patient"]) == {"P10", "P11", "P12", "P13"}
    assert "Left out 4 rows" in notes[-1]
