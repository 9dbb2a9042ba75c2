"""Worker processes for batch runs. Solver loops hold the interpreter between calls, so threads
would neither use all the cores nor leave the canvas live."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import count, islice
from typing import Any

from svmstudio.engine import native
from svmstudio.engine.batch import Results, Work

_SLOTS = 64  # batches whose stop can be told apart
_PAUSE = 0.03  # seconds between chances to stop

_context = multiprocessing.get_context("spawn")
_lock, _batches = threading.Lock(), count(1)
_executor: ProcessPoolExecutor | None = None
_wanted: Any = None  # shared: in each slot, the batch whose results are still wanted


def start() -> ProcessPoolExecutor:
    """The workers take a second to start, so this may be called ahead of need."""
    global _executor, _wanted
    with _lock:
        if _executor is None:
            _wanted = _context.RawArray("q", _SLOTS)
            _executor = ProcessPoolExecutor(native.CORES, _context, _begin, (_wanted,))
            for _ in range(native.CORES):
                _executor.submit(_load)
        return _executor


def shut_down() -> None:
    """At once, even if a worker is inside a long call."""
    global _executor
    with _lock:
        executor, _executor = _executor, None
    if executor is not None:
        for process in list(executor._processes.values()):
            process.terminate()
        executor.shutdown(cancel_futures=True)


def spread(pieces: Sequence[Work]) -> Results:
    """Closing the generator stops the pieces at their next pause."""
    executor, wanted, batch = start(), _wanted, next(_batches)
    wanted[batch % _SLOTS] = batch
    try:
        yield from a_few_at_a_time(
            lambda piece: executor.submit(_work, batch, piece), 2 * native.CORES, pieces
        )
    except BrokenProcessPool as error:
        shut_down()
        raise MemoryError from error  # which is why the system ends a worker
    finally:
        wanted[batch % _SLOTS] = 0


def a_few_at_a_time(
    submit: Callable[[Work], Future[Any]], most: int, pieces: Sequence[Work]
) -> Results:
    """So that two batches share the workers, and few copies of the rows wait in a queue."""
    waiting, running = enumerate(pieces), dict[Future[Any], int]()
    while True:
        for index, piece in islice(waiting, most - len(running)):
            running[submit(piece)] = index
        if not running:
            return
        for future in wait(running, _PAUSE, FIRST_COMPLETED).done:
            yield running.pop(future), future.result()
        yield None


def _begin(wanted: Any) -> None:
    global _wanted
    _wanted = wanted
    native.limit_blas()
    native.one_core()
    if hasattr(os, "nice"):
        os.nice(10)  # the canvas comes first

    def outlive_nobody() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=outlive_nobody, daemon=True).start()


def _load() -> None:
    import sklearn.model_selection  # noqa: F401

    import svmstudio.engine.evaluation.trial  # noqa: F401


def _work(batch: int, piece: Work) -> Any:
    steps = piece()
    try:
        while _wanted[batch % _SLOTS] == batch:
            next(steps)
    except StopIteration as end:
        return end.value
    return None
