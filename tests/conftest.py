import os

import pytest

from svmstudio.jobs import pool
from tests import shared

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def pytest_sessionfinish():
    pool.shut_down()


def pytest_addoption(parser):
    parser.addoption("--awkward", type=int, default=240, help="how many awkward problems to solve")
    parser.addoption("--mutations", type=int, default=150, help="of each kind of file")
    parser.addoption("--actions", type=int, default=1000, help="of the random user")


@pytest.fixture
def load():
    if not shared.CLEAN.is_dir():
        pytest.skip("the shared data sets are not beside this checkout")
    return shared.load
