"""A background thread that runs one job at a time, while only the newest request waits."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from time import perf_counter
from typing import Generic, TypeVar

from svmstudio.engine.steps import Progress, Steps

T = TypeVar("T")

# Runs a function on the thread that owns the lanes. Any thread may call it.
Post = Callable[[Callable[[], None]], None]
# Starts the work, given the lane's last result, finished or not.
Job = Callable[[T | None], Steps[T]]

_REPORT_SECONDS = 0.15


class State(Enum):
    RUNNING = auto()
    DONE = auto()
    STOPPED = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Report(Generic[T]):
    job: int
    state: State
    result: T | None = None  # unfinished unless the state is DONE
    fraction: float = 0.0
    error: Exception | None = None
    seconds: float = 0.0  # that it has run for

    @property
    def seconds_left(self) -> float | None:
        """Once there is enough to go by."""
        known = self.state == State.RUNNING and self.seconds > 1 and self.fraction > 0.01
        return self.seconds * (1 / self.fraction - 1) if known else None


class Lane(Generic[T]):
    """A job gives way to a newer one only after `patience` seconds.

    So short jobs always finish, and a stream of requests cannot starve the results.
    """

    def __init__(
        self, name: str, post: Post, receive: Callable[[Report[T]], None], patience: float = 0.0
    ) -> None:
        self._post, self._receive, self._patience = post, receive, patience
        self._wake = threading.Condition()
        self._waiting: tuple[int, Job[T], float] | None = None
        self._newest = self._ended = self._stopped = self._discarded = 0
        self._closed = False
        self._last: T | None = None
        self._thread = threading.Thread(target=self._serve, name=f"svmstudio-{name}", daemon=True)

    @property
    def busy(self) -> bool:
        """Whether the newest job has yet to deliver its last report."""
        return self._ended < self._newest

    def submit(self, job: Job[T], delay: float = 0.0) -> None:
        with self._wake:
            if not self._newest:
                self._thread.start()
            self._newest += 1
            self._waiting = self._newest, job, perf_counter() + delay
            self._wake.notify()

    def is_newest(self, report: Report[T]) -> bool:
        return report.job == self._newest

    def stop(self) -> None:
        """End all work at its next pause. The newest job reports what it has."""
        self._stopped = self._newest

    def discard(self) -> None:
        """End all work, and deliver nothing more from it."""
        with self._wake:
            self._waiting = None
            self._stopped = self._discarded = self._ended = self._newest

    def close(self) -> None:
        self.discard()
        with self._wake:
            self._closed = True
            self._wake.notify()
        if self._newest:
            self._thread.join()

    def _deliver(self, report: Report[T]) -> None:
        if report.job > self._discarded:
            if report.state != State.RUNNING:
                self._ended = report.job
            self._receive(report)

    def _serve(self) -> None:
        while (taken := self._take()) is not None:
            number, job = taken
            try:
                self._run(number, job(self._last))
            except Exception as error:  # whatever it is, the owner must hear of it
                self._send(Report(number, State.FAILED, error=error))

    def _take(self) -> tuple[int, Job[T]] | None:
        with self._wake:
            while not self._closed:
                if self._waiting is None:
                    self._wake.wait()
                elif (early := self._waiting[2] - perf_counter()) > 0:
                    self._wake.wait(early)
                else:
                    taken, self._waiting = self._waiting[:2], None
                    return taken
            return None

    def _run(self, number: int, steps: Steps[T]) -> None:
        began = reported = perf_counter()
        progress: Progress[T] = Progress()
        fraction = 0.0
        while number > self._stopped:
            try:
                progress = next(steps)
            except StopIteration as end:
                return self._send(Report(number, State.DONE, end.value, 1.0))
            now, fraction = perf_counter(), max(fraction, progress.fraction)
            superseded = number < self._newest and now - began >= self._patience
            if superseded or now - reported >= _REPORT_SECONDS:
                result = progress.preview() if progress.preview else None
                self._send(Report(number, State.RUNNING, result, fraction, seconds=now - began))
                reported = perf_counter()
            if superseded:
                return None
        result = progress.preview() if progress.preview else None
        return self._send(Report(number, State.STOPPED, result, fraction))

    def _send(self, report: Report[T]) -> None:
        if report.result is not None:
            self._last = report.result
        self._post(partial(self._deliver, report))
