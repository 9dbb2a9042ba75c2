"""What an installed app has to survive. The bundle itself is built and tried by .ci/run."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def python(code, folder, **settings):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
    )


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    code = (
        "from svmstudio.ui.selftest import tour; print(tour.__file__);"
        "tour.STOPS = tour.drawing, tour.lessons_and_help; raise SystemExit(tour.self_test())"
    )
    done = python(code, tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith(str(tmp_path))


@pytest.mark.parametrize(
    ("missing", "said"),
    [
        ("contourpy.SerialContourGenerator", "SerialContourGenerator"),
        ("pyqtgraph.functions.create_qpolygonf", "in paint"),
    ],
)
def test_the_self_test_fails_on_a_fault_in_a_worker_or_in_painting(tmp_path, missing, said):
    code = (
        f"import contourpy, pyqtgraph; from svmstudio import cli; del {missing};"
        "raise SystemExit(cli.main(['--self-test']))"
    )
    done = python(code, tmp_path)
    assert done.returncode != 0
    assert said in done.stdout + done.stderr


def test_a_damaged_cache_is_compiled_again(tmp_path):
    code = (
        "import numpy as np; from svmstudio.engine.solver.path import _solved;"
        "print(_solved(2 * np.eye(2), np.ones(2)), sum(_solved.stats.cache_hits.values()))"
    )

    def result():
        return python(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path)).stdout.strip()

    assert result() == "[0.25 0.25] 0"
    for pattern in ("*.nbi", "*.nbc"):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(path.read_bytes()[:40])
        assert result() == "[0.25 0.25] 0"
    assert result() == "[0.25 0.25] 1"
