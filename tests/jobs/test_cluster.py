import os
import re
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.batch import in_turn
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.samples import Goal
from svmstudio.engine.selection.procedure import select
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.steps import run
from svmstudio.jobs import cluster

distributed = pytest.importorskip("distributed")
PROJECT = Path(__file__).parents[1] / "fixtures" / "version-1.svmproj"


@pytest.fixture(scope="module")
def local():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        worker_dashboard_address="127.0.0.1:0",
    ) as started:
        yield started


def dies_once(piece, mark):
    if not mark.exists():
        mark.touch()
        os._exit(1)
    return piece()


def test_the_numbers_are_the_same_even_when_a_worker_dies(local, tmp_path):
    samples = GENERATORS["moons"](size=80).samples
    recipe = Recipe(Goal.CLASSIFY, {"kernel": "rbf", "preset": "own", "resamples": 40})
    here = run(select(samples, recipe, in_turn))
    with cluster.connected(local.scheduler_address) as spread:

        def fatal(pieces):
            return spread([*pieces[:-1], partial(dies_once, pieces[-1], tmp_path / "died")])

        there = run(select(samples, recipe, fatal))
    assert (tmp_path / "died").exists()
    assert np.array_equal(here.ranks, there.ranks)
    assert np.array_equal(here.curve.scores, there.curve.scores)


def test_the_command_writes_the_same_report(local, tmp_path):
    def report(*more):
        command = [sys.executable, "-m", "svmstudio", "run", PROJECT, "-o", tmp_path / "r.html"]
        subprocess.run([*command, *more], check=True)
        text = re.sub(r"[\d.,]+\s*m?s\b", "", (tmp_path / "r.html").read_text(encoding="utf-8"))
        return re.findall(r"<td.*?</td>", text, re.DOTALL)

    before = local.scheduler.n_tasks
    there = report("--scheduler", local.scheduler_address)
    assert local.scheduler.n_tasks > before + 10
    assert len(there) > 50
    assert there == report()


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 0.5)
    with socket.socket() as ours:  # bound, and not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(SettingError, match="No Dask scheduler"), cluster.connected(address):
            pass
