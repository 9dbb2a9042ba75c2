"""Starts the application."""

import gc
import sys
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from svmstudio import __version__
from svmstudio.engine import native
from svmstudio.jobs import memory, pool
from svmstudio.jobs.warmup import warm_up
from svmstudio.ui.faults import Faults
from svmstudio.ui.window import MainWindow


class Application(QApplication):
    asked_to_open = Signal(object)  # a Path: macOS passes files as events, not as arguments

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.asked_to_open.emit(Path(event.file()))
        return super().event(event)


def application() -> Application:
    memory.share_arenas()
    app = Application(sys.argv[:1])
    app.setOrganizationName("SVM Studio")
    app.setApplicationName("SVM Studio")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("svmstudio")
    # The cycle collector destroys Qt objects on whichever thread trips it, so run it only here.
    gc.disable()
    gc.freeze()
    generations = cycle([1] * 59 + [2])
    collector = QTimer(app, interval=1000)
    collector.timeout.connect(lambda: memory.collect(next(generations)))
    collector.start()
    sys.setswitchinterval(0.001)  # a busy worker must hand back the GIL well within a frame
    native.limit_blas()
    app.aboutToQuit.connect(pool.shut_down)
    return app


def launch(path: Path | None) -> int:
    app = application()
    native.compiling.set()  # so that the first fit does not wait for the compiler
    window = MainWindow()
    Faults(window.pages.banner).install()
    app.asked_to_open.connect(window.open)
    window.show()
    QTimer.singleShot(100, warm_up)  # once the window is painted, since it takes a core
    if path is not None:
        window.open(path)
    else:
        window.offer_last_project()
    return app.exec()
