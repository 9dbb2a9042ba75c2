"""Seeded random use: nothing raises, and the result is a cold fit's."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QSlider

from svmstudio.engine.steps import run
from svmstudio.project.analysis import analyse
from svmstudio.ui.selftest.driver import LEFT, Mouse, wait_until

SKIPPED = "Digits", "Leukaemia", "Export a Figure"  # slow, or modal


def act(user, rng):
    def any_of(kind):
        found = [w for w in user.explore.findChildren(kind) if w.isVisible() and w.isEnabled()]
        found = [w for w in found if w.property("text") not in SKIPPED]
        return found[rng.integers(len(found))] if found else None

    def within(widget):
        return QPointF(*rng.random(2) * widget.size().toTuple())

    match rng.integers(8):
        case 0 | 1:
            QTest.mouseClick(any_of(QAbstractButton), LEFT)
        case 2 | 3:
            box = any_of(QComboBox)
            index = int(rng.integers(max(box.count(), 1)))
            if box.count() and box.model().index(index, 0).flags() & Qt.ItemFlag.ItemIsEnabled:
                box.setCurrentIndex(index)
                box.activated.emit(index)
        case 4:
            if (slider := any_of(QSlider)) and slider.accessibleName() != "Points":  # stays quick
                Mouse(slider).drag(within(slider), within(slider), steps=2)
        case 5:
            if (strip := user.explore.details.bias.strip).isVisible():
                Mouse(strip.viewport()).drag(within(strip), within(strip), steps=2)
        case _:
            user.mouse().drag(within(user.canvas), within(user.canvas), steps=3)
    # What is on show decides the next action, so a seed repeats only if the fits have arrived.
    user.window.pages.tuner.task.discard()  # it has its own tests, and can be slow
    wait_until(lambda: not user.window.pages.files.task.busy)
    shown = user.window.models.shown
    wait_until(
        lambda: all(
            live.current or (not live.fitting and (live.problem or live.hint)) for live in shown
        )
    )
    user.explore.tell("")


@pytest.mark.parametrize("seed", range(4))
def test_random_use(user, seed, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: ("", ""))
    rng = np.random.default_rng(seed)
    user.explore.bench.random = rng
    for _ in range(6):
        for _ in range(30):
            act(user, rng)
        user.settle()
        assert not user.editor.in_gesture
        for live, spec in zip(user.window.models.shown, user.editor.document.models, strict=True):
            assert live.current or live.problem or live.hint
            if live.current:
                cold = run(analyse(user.data, spec, False, None)).results.values
                assert live.analysis.results.values == pytest.approx(
                    cold, abs=0.02 * (1 + abs(cold).max())
                )
