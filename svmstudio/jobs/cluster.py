"""Batch runs on a Dask cluster, which repeats the pieces of a worker that dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pkgutil import resolve_name
from typing import Any

from svmstudio import __version__
from svmstudio.engine.batch import Spread, Work
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.steps import run
from svmstudio.jobs.pool import a_few_at_a_time

_PATIENCE = 20  # seconds for the scheduler to answer, and for a first worker to join
_VERSION = "svmstudio:__version__"


@contextmanager
def connected(address: str) -> Iterator[Spread]:
    try:
        import distributed
    except ImportError as error:
        raise SettingError(
            "A scheduler needs Dask, which the installers leave out. Install SVM Studio with pip "
            "and its cluster extra."
        ) from error
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingError(f"No Dask scheduler answers at {address}. {error}") from error
    with client:
        try:
            client.wait_for_workers(1, _PATIENCE)
        except TimeoutError as error:
            raise SettingError(f"The scheduler at {address} has no workers.") from error
        if set(client.run(resolve_name, _VERSION, on_error="return").values()) != {__version__}:
            raise SettingError(f"Every worker needs SVM Studio {__version__}.")
        executor, width = client.get_executor(pure=False), sum(client.nthreads().values())
        try:
            yield partial(a_few_at_a_time, partial(executor.submit, _finish), 2 * width)
        except distributed.KilledWorker as error:
            raise SettingError(
                "One piece of the work ended every worker that tried it. Give them more memory."
            ) from error


def _finish(piece: Work) -> Any:
    return run(piece())
