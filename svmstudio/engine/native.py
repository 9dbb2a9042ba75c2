"""Compiled inner loops and the threads that run them."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
import scipy.linalg  # noqa: F401  # SciPy's own BLAS must be loaded before it can be limited
from numba.core.caching import FunctionCache
from threadpoolctl import ThreadpoolController

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Fused multiply-adds only: the solver relies on infinities and on the order of its sums.
JIT_OPTIONS: dict[str, Any] = {"fastmath": {"contract"}, "error_model": "numpy"}
# Multiply-adds below which handing work to another thread costs more than it saves.
_WORTH_A_THREAD = 6e6

# Set while the loops are being compiled elsewhere. Small problems then use NumPy and quadprog
# alone, so that they never wait for the compiler.
compiling = threading.Event()
SMALL = 600  # rows

_thread = threading.local()
_blas_owner = threading.Lock()


class _Cache(FunctionCache):  # type: ignore[misc]
    """One that is damaged, or on a full disk, costs only the time to compile again."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with suppress(OSError):
            super().save_overload(*entry)


_caches: list[_Cache] = []


def forget_compiled() -> None:
    """Empty the caches on disk."""
    for each in _caches:
        with suppress(OSError):
            each.flush()


def compiled(function: F) -> F:
    """Compile on first call, cache on disk, and release the GIL while running."""
    dispatcher = numba.njit(nogil=True, **JIT_OPTIONS)(function)
    with suppress(RuntimeError):  # there is no folder that it may write to
        dispatcher._cache = _Cache(function)
        _caches.append(dispatcher._cache)
    return cast(F, dispatcher)


def compiled_or_plain(function: F) -> F:
    """Like `compiled`, but interpreted while `compiling` if its first array is short."""
    fast = compiled(function)

    def choose(*args: Any) -> Any:
        return (function if compiling.is_set() and len(args[0]) <= SMALL else fast)(*args)

    return cast(F, choose)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="svmstudio-core")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a fork does not inherit threads


def in_parallel(task: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map over all cores, the caller's included. Nested calls run in series."""
    if len(items) < 2 or getattr(_thread, "busy", False):
        return [task(item) for item in items]

    def run(item: T) -> R:
        _thread.busy = True
        try:
            return task(item)
        finally:
            _thread.busy = False

    futures = [_pool().submit(run, item) for item in items[1:]]
    first = run(items[0])
    # A task that has not started is taken back: the pool may be busy with another fit.
    rest = zip(futures, items[1:], strict=True)
    return [first, *(run(item) if future.cancel() else future.result() for future, item in rest)]


def one_core() -> None:
    """For the calling thread of a process that shares the machine with others like it."""
    _thread.busy = True


def over_rows(task: Callable[[slice], object], rows: int, work: float, first: int = 0) -> None:
    """Call `task` on slices that cover the rows, on as many cores as `work` multiply-adds merit."""
    parts = int(min(CORES, 1 + work / _WORTH_A_THREAD))
    if parts == 1:
        task(slice(first, first + rows))
        return
    size, end = max(1, -(-rows // parts)), first + rows
    in_parallel(task, [slice(start, min(start + size, end)) for start in range(first, end, size)])


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def limit_blas() -> Any:
    """Keep BLAS to one thread, process-wide, since its idle threads spin and starve ours."""
    return _blas().limit(limits=1)


@contextmanager
def serial_blas() -> Iterator[None]:
    """`limit_blas` for one block. Of blocks that overlap, the first sets and lifts the limit."""
    with ExitStack() as stack:
        if _blas_owner.acquire(blocking=False):
            stack.callback(_blas_owner.release)
            stack.enter_context(limit_blas())
        yield
