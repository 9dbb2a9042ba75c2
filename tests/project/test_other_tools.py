import runpy
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from svmstudio.data.dataset import Dataset
from svmstudio.data.export import write_csv, write_libsvm
from svmstudio.data.source import Source
from svmstudio.engine.spec import VARIANTS, ModelSpec
from svmstudio.engine.steps import run
from svmstudio.project.libsvm_model import write_libsvm_model
from svmstudio.project.predictions import predict, write_predictions
from svmstudio.project.predictor import Fitted, predictor_of
from svmstudio.project.script import script_for

NAMES = "=1+1", "<b>x</b>", '"); import os'


def table(classes):
    rng, y = np.random.default_rng(1), np.arange(90) % classes
    x = (rng.normal(size=(90, 3)) + y[:, None]) * [1, 30, 0.1] - 5
    data = Dataset(x[:0], classes=dict(enumerate(NAMES[:classes])), features=NAMES, plane=False)
    return replace(data, x=x, y=y, ids=np.arange(90), target="class")


def ours(fitted):
    model = run(fitted.with_model())
    return model.rule.decide(model.at(fitted.data.x))[0].tolist()


@pytest.mark.skipif(not shutil.which("svm-predict"), reason="libsvm-tools is not installed")
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("variant", ["svc", "nu-svc"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_svm_predict_gives_our_labels(classes, variant, kernel, tmp_path):
    fitted = Fitted(data := table(classes), ModelSpec.of(variant, kernel=kernel), "")
    run(write_libsvm_model(fitted, tmp_path / "a.model"))
    run(write_libsvm(data, tmp_path / "rows"))
    command = "svm-scale -r a.range rows > scaled && svm-predict scaled a.model labels"
    subprocess.run(command, shell=True, cwd=tmp_path, check=True, capture_output=True)
    codes = [line.split()[0] for line in (tmp_path / "rows").read_text().splitlines()]
    class_of = dict(zip(map(float, codes), data.y.tolist(), strict=True))
    assert [class_of[label] for label in np.loadtxt(tmp_path / "labels")] == ours(fitted)


@pytest.mark.parametrize("variant", [k for k, v in VARIANTS.items() if v.goal == ModelSpec().goal])
def test_the_script_gives_our_predictions(variant, tmp_path):
    fitted = Fitted(table(3), ModelSpec(variant), "")
    (path := tmp_path / "copied.py").write_text(run(script_for(fitted, None)), encoding="utf-8")
    names = [*NAMES, "none of these"]
    assert runpy.run_path(path)["predicted"] == [names[k] for k in ours(fitted)]


def test_names_stay_text_and_numbers_stay_numbers_in_a_workbook(tmp_path):
    run(write_csv(data := table(2), rows := tmp_path / "rows.csv"))
    found = run(predict(run(predictor_of(Fitted(data, ModelSpec(), ""))), Source.of(rows)))
    sheet = openpyxl.load_workbook(run(write_predictions(found, tmp_path / "a.xlsx"))).active
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert sum(cell.data_type == "n" and (cell.value or 0) < 0 for cell in cells) > 30
