import errno
import os
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmstudio.data.dataset import DataError
from svmstudio.data.export import write_csv
from svmstudio.data.source import Source
from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.spec import VARIANTS, ModelSpec
from svmstudio.engine.steps import run
from svmstudio.project.document import Document
from svmstudio.project.predictions import predict
from svmstudio.project.predictor import Fitted, Predictor, predictor_of
from svmstudio.project.project import Project
from svmstudio.project.storage import archive, schema
from svmstudio.project.storage.files import load, save

MOONS = Document().with_example("moons")
ROOT = Path(__file__).parents[2]
PREDICT = """
import sys
from svmstudio.cli import main
for model in sys.argv[2:]:
    assert main(["predict", model, sys.argv[1], "-o", model + ".csv"]) == 0
"""


def test_every_variant_and_kernel_predicts_the_same_in_a_new_process(tmp_path):
    run(write_csv(MOONS.data, table := tmp_path / "rows.csv"))
    specs = [*map(ModelSpec, VARIANTS)]
    specs += [ModelSpec.of(variant, kernel=key) for variant in ("svc", "twin") for key in KERNELS]
    expected = {}
    for number, spec in enumerate(specs):
        made = run(predictor_of(Fitted(MOONS.data, spec, "Moons")))
        path = run(save(made, tmp_path / f"{number}.svmmodel"))
        expected[str(path)] = run(predict(made, Source.of(table))).columns
    done = subprocess.run([sys.executable, "-c", PREDICT, table, *expected], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    for path, columns in expected.items():
        found = pd.read_csv(f"{path}.csv")
        assert len(found) == 200
        for name, values in columns.items():
            if values.dtype.kind == "f":
                assert found[name].to_numpy() == pytest.approx(values, rel=1e-5, nan_ok=True)
            else:
                assert found[name].fillna("").astype(str).tolist() == list(map(str, values))


def rewritten(path, name, content):
    with zipfile.ZipFile(path) as old:
        members = {each: old.read(each) for each in old.namelist()} | {name: content}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for each, data in members.items():
            new.writestr(each, data)


DAMAGE = {
    "cut short": (lambda p: p.write_bytes(p.read_bytes()[:-200]), "damaged"),
    "a changed byte": (
        lambda p: p.write_bytes(p.read_bytes().replace(b'"root', b'"boot')),
        "damag",
    ),
    "a changed member": (lambda p: rewritten(p, "contents.json", b"{}"), "altered"),
    "inflating": (lambda p: rewritten(p, "arrays/0.npy", bytes(10**8)), "unpacks"),
}


@pytest.fixture(params=[Project, Predictor])
def saved(request, tmp_path):
    cls = request.param
    value = (
        Project(MOONS) if cls is Project else run(predictor_of(Fitted(MOONS.data, MOONS.model, "")))
    )
    return value, run(save(value, tmp_path / "file"))


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_file_is_refused_in_little_memory(kind, saved):
    (value, path), (damage, message) = saved, DAMAGE[kind]
    damage(path)
    tracemalloc.start()
    with pytest.raises(DataError, match=message):
        run(load(path, type(value)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


def test_a_newer_file_says_so(saved, monkeypatch):
    monkeypatch.setattr(archive, "VERSION", archive.VERSION - 1)
    with pytest.raises(DataError, match="newer"):
        run(load(saved[1], type(saved[0])))


def test_the_old_file_is_whole_at_every_step_of_a_save_and_on_a_full_disk(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path, before = saved[1], saved[1].read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    steps, seen = save(Project(MOONS.with_example("cross")), path), []
    with pytest.raises(DataError, match="space"):
        seen.extend(path.read_bytes() for _ in steps)
    assert set(seen) == {before, path.read_bytes()} == {before}
    assert list(path.parent.iterdir()) == [path]


def test_version_1_opens():
    project = run(load(ROOT / "tests/fixtures/version-1.svmproj", Project))
    assert [model.variant for model in project.document.models] == ["svc", "twin"]
    assert (len(project.runs), len(project.shortlists)) == (1, 1)
    assert project.tuning.search is not None
    model = run(load(ROOT / "tests/fixtures/version-1.svmmodel", Predictor))
    found = run(predict(model, Source.of(ROOT / "tests/fixtures/version-1.csv")))
    expected = pd.read_csv(ROOT / "tests/fixtures/version-1-predictions.csv")
    np.testing.assert_allclose(found.columns["Score"], expected["Score"], rtol=1e-5)


def test_the_manual_lists_every_stored_field():
    manual = (ROOT / "docs/format.md").read_text(encoding="utf-8")
    for name, cls in schema.TYPES.items():
        assert f"| {name} | {', '.join(schema.fields_of(cls))} |" in manual
