"""Background work that the status bar shows, with its progress and a way to cancel it."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Signal

from svmstudio.jobs.lane import Job, Lane, Post, Report, State


class Task(QObject):
    changed = Signal()

    def __init__(self, name: str, post: Post) -> None:
        super().__init__()
        self.title, self.fraction, self._began = "", 0.0, 0.0
        self._lane: Lane[Any] = Lane(name, post, self._receive)
        self._listener: Callable[[Report[Any]], None] = lambda _: None

    @property
    def busy(self) -> bool:
        return self._lane.busy

    @property
    def seconds_left(self) -> float | None:
        spent = perf_counter() - self._began
        return spent * (1 / self.fraction - 1) if spent > 1.5 and self.fraction > 0.01 else None

    def start(self, title: str, job: Job[Any], listener: Callable[[Report[Any]], None]) -> None:
        """Any earlier job is dropped."""
        self._lane.discard()
        self.title, self.fraction, self._began, self._listener = (
            title,
            0.0,
            perf_counter(),
            listener,
        )
        self._lane.submit(job)
        self.changed.emit()

    def cancel(self) -> None:
        """The listener hears of it, with whatever result there is so far."""
        self._lane.stop()

    def discard(self) -> None:
        self._lane.discard()
        self.changed.emit()

    def close(self) -> None:
        self._lane.close()

    def _receive(self, report: Report[Any]) -> None:
        self.fraction = report.fraction if report.state == State.RUNNING else 0.0
        self._listener(report)
        self.changed.emit()
