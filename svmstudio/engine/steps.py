"""Long work as generators: each yield is a chance to report progress or to stop."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, Generic, TypeAlias, TypeVar

from svmstudio.engine.native import CORES, in_parallel, over_rows, serial_blas

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)

_TURN_SECONDS = 0.03
WORK_PER_STEP = 2e9  # multiply-adds between two chances to stop


@dataclass(frozen=True)
class Progress(Generic[T_co]):
    """`preview` builds the unfinished result. It is valid until the work is resumed."""

    fraction: float = 0.0
    preview: Callable[[], T_co] | None = None

    def converted(self, convert: Callable[[T_co], U]) -> "Progress[U]":
        preview = self.preview
        return Progress(self.fraction, preview and (lambda: convert(preview())))


Steps: TypeAlias = Generator[Progress[T], None, T]
# A stage of some larger work, which has nothing to show before it ends.
Stage: TypeAlias = Generator[Progress[Any], None, T]


def run(steps: Steps[T]) -> T:
    """Do all the work now, in this thread."""
    with serial_blas():
        while True:
            try:
                next(steps)
            except StopIteration as end:
                result: T = end.value
                return result


def in_steps(
    task: Callable[[slice], object], rows: int, cost: float, overhead: float = 0
) -> Stage[None]:
    """Call `task` on slices of rows that cost `cost` each, on all cores and with pauses.

    `overhead` is a cost that calls for more pauses, but not for more cores.
    """
    size = max(32, int(WORK_PER_STEP / max(cost + overhead, 1)))
    for start in range(0, rows, size):
        count = min(size, rows - start)
        over_rows(task, count, cost * count, start)
        yield Progress()


def relay(steps: Steps[T], report: Callable[[Progress[T]], U]) -> Generator[U, None, T]:
    """Like `yield from`, with each progress report rewritten."""
    while True:
        try:
            progress = next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
        yield report(progress)


def as_part(steps: Steps[T], done: int, parts: int) -> Stage[T]:
    """Run one of several equal parts of some larger work, `done` of which are finished."""
    return relay(steps, lambda progress: Progress((done + progress.fraction) / parts))


def then(steps: Steps[T], convert: Callable[[T], U]) -> Steps[U]:
    """Convert the result, and every preview of it."""
    return convert((yield from relay(steps, lambda progress: progress.converted(convert))))


def gather(parts: Sequence[Steps[T]], side_by_side: bool = False) -> Steps[list[T]]:
    """Finish independent parts, in turn or one a core. A preview needs all parts to have begun."""
    if len(parts) == 1:
        return (yield from then(parts[0], lambda result: [result]))
    waiting = deque(range(len(parts)))
    results: dict[int, T] = {}
    running: dict[int, Progress[T]] = {}

    def work(deadline: float) -> None:
        while perf_counter() < deadline:
            try:
                index = waiting.popleft()
            except IndexError:
                return
            try:
                running[index] = next(parts[index])
                waiting.appendleft(index)
            except StopIteration as end:
                results[index] = end.value
                running.pop(index, None)

    def preview(unfinished: dict[int, Callable[[], T]]) -> list[T]:
        return [results[i] if i in results else unfinished[i]() for i in range(len(parts))]

    while waiting:
        lanes = min(CORES, len(waiting)) if side_by_side else 1
        in_parallel(work, [perf_counter() + _TURN_SECONDS] * lanes)
        if waiting:
            previews = {i: report.preview for i, report in running.items() if report.preview}
            done = len(results) + sum(report.fraction for report in running.values())
            ready = len(previews) == len(waiting)
            yield Progress(done / len(parts), partial(preview, previews) if ready else None)
    return preview({})
