"""Keeps a copy of unsaved work, and offers it again after a crash."""

import uuid
from datetime import datetime
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QLockFile, QObject, QTimer

from svmstudio.engine.steps import Stage
from svmstudio.jobs.lane import Post, Report, State
from svmstudio.project.problems import explain
from svmstudio.project.storage.files import save
from svmstudio.ui.folders import own_folder
from svmstudio.ui.session import Session
from svmstudio.ui.task import Task
from svmstudio.ui.workspaces import Workspaces

_EVERY_MS = 1500
_REST = 10  # times as long as the last copy took, before the next


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only if its process has gone
    return lock


class Recovery(QObject):
    def __init__(self, pages: Workspaces, session: Session, post: Post) -> None:
        super().__init__(pages)
        self._pages, self._session, self.task = pages, session, Task("autosave", post)
        self.path = own_folder("recovery") / f"{uuid.uuid4().hex}.svmproj"
        self._lock, self._kept = _lock_of(self.path), tuple[object, ...]()
        self._not_before, self._warned = 0.0, False
        self._taken: list[tuple[Path, QLockFile]] = []  # recovered, and needed until copied anew
        self._offered: list[tuple[Path, QLockFile]] = []
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self.keep)
        self._timer.start()

    def keep(self) -> None:
        if self.task.busy or perf_counter() < self._not_before:
            return
        state = self._pages.editor.document, *self._pages.results
        if not self._session.modified:
            if self._kept and self._session.replaced is None:
                self._kept = ()
                self.path.unlink(missing_ok=True)
        elif len(state) != len(self._kept) or any(
            a is not b for a, b in zip(state, self._kept, strict=True)
        ):
            self._kept, began, project = state, perf_counter(), self._pages.project()
            taken = self._taken

            def job(_: object) -> Stage[Path]:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
                return save(project, self.path)

            def arrived(report: Report[Path]) -> None:
                if report.state != State.RUNNING:
                    self._not_before = perf_counter() + _REST * (perf_counter() - began)
                if report.state == State.DONE:
                    self._drop(taken)
                elif report.error is not None and not self._warned:
                    self._warned = True
                    cause = (
                        report.error.strerror
                        if isinstance(report.error, OSError)
                        else explain(report.error)
                    )
                    self._pages.tell(f"No recovery copy can be kept, so save often. {cause}", True)

            self.task.start("", job, arrived)

    def offer(self) -> None:
        """The newest copy whose window has gone. Older ones wait for the next launch."""
        copies = sorted(self.path.parent.glob("*.svmproj"), key=lambda path: -path.stat().st_mtime)
        for path in copies:
            if (lock := _lock_of(path)).tryLock(0):
                when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%H:%M on %d %B")
                self._offered = [(path, lock)]
                self._pages.banner.offer(
                    f"SVM Studio closed unexpectedly. Your unsaved work from {when} is still here.",
                    {"Recover": self._recover, "Discard": lambda: self._drop(self._offered)},
                )
                return

    def _recover(self) -> None:
        self._session.open(self._offered[0][0], recovered=self._adopt)

    def _adopt(self) -> None:
        self._taken = self._offered

    @staticmethod
    def _drop(copies: list[tuple[Path, QLockFile]]) -> None:
        while copies:
            path, lock = copies.pop()
            path.unlink(missing_ok=True)
            lock.unlock()

    def close(self) -> None:
        """The user has saved the work, or let it go."""
        self._timer.stop()
        self.task.close()
        if self._lock.isLocked():
            self._drop([(self.path, self._lock)])
        self._drop(self._taken)
        for _, lock in self._offered:
            lock.unlock()
