"""The manual's samples run, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn import svm

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.model import task_for
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def samples(language):
    found = (
        (page, re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
        for page in PAGES
    )
    return [(page.name, sample) for page, each in found for sample in each]


def test_the_python_samples(capsys, tmp_path):
    made = {}
    for name, sample in samples("python"):
        (script := tmp_path / "sample.py").write_text(sample)
        made[name] = runpy.run_path(str(script))
    scores = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert len(scores) == 3
    assert min(scores) > 0.9
    moons = GENERATORS["moons"](size=100).samples
    task = task_for(moons, ModelSpec.of("svc", C=200.0, gamma=1.0))[1]
    ours = run(made["architecture.md"]["MEAN_HINGE"].fit(task)).surfaces.at(moons.x)[0]
    theirs = svm.SVC(C=2, gamma=1, tol=1e-8).fit(moons.x, moons.y).decision_function(moons.x)
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_the_command_line_samples(tmp_path):
    for name in ("new.csv", "model.svmmodel", "study.svmproj"):
        shutil.copy(ROOT / "tests" / "fixtures" / f"version-1{Path(name).suffix}", tmp_path / name)
    for line in "".join(sample for _, sample in samples("sh")).splitlines():
        subprocess.run([sys.executable, "-m", *shlex.split(line)], cwd=tmp_path, check=True)
    assert (tmp_path / "predictions.xlsx").read_bytes().startswith(b"PK")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
