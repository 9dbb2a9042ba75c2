"""An unexpected error is logged and shown, and the app carries on."""

import logging
import sys
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from svmstudio.project.methods import versions
from svmstudio.ui.folders import own_folder
from svmstudio.ui.widgets import Banner

log = logging.getLogger("svmstudio")


class _Relay(QObject):
    happened = Signal(str)


class Faults(logging.Handler):
    """Any thread may log. The banner hears of it on the window's."""

    def __init__(self, banner: Banner) -> None:
        super().__init__(logging.ERROR)
        self._banner, self._relay = banner, _Relay(banner)
        self._relay.happened.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def emit(self, record: logging.LogRecord) -> None:
        self._relay.happened.emit(self.format(record))

    def _show(self, details: str) -> None:
        def copy() -> None:
            QApplication.clipboard().setText(f"{versions()}, on {sys.platform}\n\n{details}")

        cause = details.strip().splitlines()[-1][:120]
        self._banner.offer(
            f"Something went wrong, and your work is still here. ({cause})",
            {"Copy details": copy},
            serious=True,
        )

    def install(self) -> None:
        log.addHandler(self)
        log.addHandler(logging.StreamHandler())
        with suppress(OSError):  # a read-only home must not stop the app
            (folder := own_folder("log")).mkdir(parents=True, exist_ok=True)
            log.addHandler(
                file := RotatingFileHandler(
                    folder / "errors.log", maxBytes=10**6, backupCount=1, encoding="utf-8"
                )
            )
            file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        sys.excepthook = lambda *error: log.error("Unexpected error", exc_info=error)
        threading.excepthook = lambda failed: log.error(
            "Unexpected error", exc_info=failed.exc_value
        )
