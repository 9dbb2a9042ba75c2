"""Background work that the status bar shows, with its progress and a way to cancel it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from svmstudio.jobs.lane import Job, Lane, Post, Report, State


class Task(QObject):
    changed = Signal()

    def __init__(self, name: str, post: Post) -> None:
        super().__init__()
        self.title, self.fraction = "", 0.0
        self.seconds_left: float | None = None
        self._lane: Lane[Any] = Lane(name, post, self._receive)
        self._listener: Callable[[Report[Any]], None] = lambda _: None

    @property
    def busy(self) -> bool:
        return self._lane.busy

    def start(self, title: str, job: Job[Any], listener: Callable[[Report[Any]], None]) -> None:
        """Any earlier job is dropped."""
        self._lane.discard()
        self.title, self.fraction, self.seconds_left, self._listener = title, 0.0, None, listener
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
        self.seconds_left = report.seconds_left
        self._listener(report)
        self.changed.emit()
