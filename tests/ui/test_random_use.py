"""Seeded random use of the whole window. `--actions 20000 -s` is the long run."""

import threading

import psutil
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QDialog

from svmstudio.engine.steps import run
from svmstudio.jobs.memory import collect
from svmstudio.project.analysis import analyse
from svmstudio.ui.folders import keep_in
from svmstudio.ui.selftest.driver import Driver
from svmstudio.ui.theme import theme
from svmstudio.ui.window import MainWindow
from tests.ui.random_user import RandomUser

SEEDS, A_WINDOW, A_CHECK = 4, 250, 50  # the last two are numbers of actions


def close_dialogs():
    while isinstance(dialog := QApplication.activeModalWidget(), QDialog):
        dialog.reject()


def check_nothing_is_stale(user):
    close_dialogs()
    for task in user.window.tasks:
        task.cancel()
    for models in (user.window.models, user.window.pages.board.models):
        if len(user.data) > 2000:
            models.stop()
    user.settle()
    assert not user.editor.in_gesture
    for live, spec in zip(user.window.models.shown, user.editor.document.models, strict=True):
        assert live.current or live.problem or live.hint or live.stopped
        assert live.current or live.score is None
        if live.current and live.analysis.seconds < 0.5 and not spec.selector:
            assert live.analysis.data is user.data
            cold = run(analyse(user.data, spec, False, None)).results.values
            near = pytest.approx(cold, abs=0.02 * (1 + abs(cold).max()))
            assert live.analysis.results.values == near


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_use(qtbot, tmp_path, caplog, request, seed):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    keep_in(tmp_path / "own")
    someone, sizes = RandomUser(tmp_path, seed), []
    someone.watch.start()
    request.addfinalizer(someone.watch.stop)
    request.addfinalizer(lambda: print("Last actions:", *someone.trail, sep="\n  "))
    request.addfinalizer(lambda: (theme().present(False), theme().use("system")))
    for _ in range(request.config.getoption("--actions") // SEEDS // A_WINDOW):
        user = Driver(MainWindow())
        user.explore.bench.random = someone.random
        try:
            for action in range(A_WINDOW):
                someone.act(user.window)
                if action % A_CHECK == A_CHECK // 2:
                    check_nothing_is_stale(user)
                assert not caplog.get_records("call")
        finally:
            close_dialogs()
            user.close()  # with whatever is running
        del user
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        collect()
        names = [thread.name for thread in threading.enumerate()]
        assert not [name for name in names if name.startswith("svmstudio") and "core" not in name]
        sizes.append((psutil.Process().memory_info().rss // 10**6, len(QApplication.allWidgets())))
    print("After each window, MB and widgets:", sizes)
    if later := sizes[len(sizes) // 2 : -1]:
        assert sizes[-1][0] < later[0][0] + 150
        assert sizes[-1][1] <= later[0][1]
