import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from svmstudio.ui.selftest.driver import PLAIN, RIGHT, Mouse, wait_until

CTRL = Qt.KeyboardModifier.ControlModifier


def undoes_in_one_step(user, before):
    after = user.data
    assert after is not before
    user.press(user.explore.toolbar.buttons["undo"])
    assert user.data is before
    user.press(user.explore.toolbar.buttons["redo"])
    assert user.data is after
    user.settle()
    assert user.analysis.data is after


def test_a_click_adds_a_point_of_the_chosen_class(user):
    before = user.data
    user.pick_class(1)
    user.click(-3, -2)
    assert user.data.x[-1] == pytest.approx([-3, -2])
    assert (len(user.data), user.data.y[-1]) == (201, 1)
    undoes_in_one_step(user, before)


def test_the_boundary_follows_a_point_while_it_is_dragged(user):
    before, mouse, old = user.data, user.mouse(), user.analysis
    mouse.press(user.pixel(*before.x[0]))
    mouse.move(user.pixel(2, -2))
    wait_until(lambda: user.live.current)
    assert user.editor.in_gesture
    assert user.analysis.data.x[0] == pytest.approx([2, -2])
    probe = np.array([[2.0, -2.0]])
    assert user.analysis.model.at(probe) < old.model.at(probe) - 1e-3
    mouse.release(user.pixel(2, -2))
    undoes_in_one_step(user, before)
    assert not user.analysis.held


def test_escape_takes_a_drag_back(user):
    before, mouse = user.data, user.mouse()
    mouse.press(user.pixel(*before.x[0]))
    mouse.move(user.pixel(2, -2))
    QTest.keyClick(user.canvas, Qt.Key.Key_Escape)
    mouse.move(user.pixel(1, -2))
    mouse.release(user.pixel(1, -2))
    assert user.data is before
    assert user.editor.undo_label is None


def test_spray(user):
    before = user.data
    user.tool("Spray")
    user.drag((-3, -2), (-2, -2))
    assert len(user.data) >= 210
    assert abs(user.data.x[200:] - [-2.5, -2]).max() < 1
    undoes_in_one_step(user, before)


def test_box_select_move_and_delete(user):
    before = user.data
    boxed = (abs(before.x) <= 1).all(axis=1)
    user.tool("Move")
    user.drag((-1, -1), (1, 1))
    assert user.explore.bench.selected.tolist() == np.flatnonzero(boxed).tolist()
    start = before.x[boxed][0]
    user.drag(start, start + 0.5)
    assert user.data.x - before.x == pytest.approx(0.5 * np.column_stack([boxed, boxed]))
    undoes_in_one_step(user, before)
    QTest.keyClick(user.canvas, Qt.Key.Key_Delete)
    assert np.array_equal(user.data.x, before.x[~boxed])


@pytest.mark.parametrize("tool", ["Erase", "Relabel"])
def test_a_quick_stroke_touches_everything_along_it(user, tool):
    before = user.data
    user.tool(tool)
    user.mouse().drag(user.pixel(-3.7, 0), user.pixel(4.2, 0), steps=1)
    left = user.data.y[abs(user.data.x[:, 1]) < 0.25]
    assert set(left) == (set() if tool == "Erase" else {0})
    assert np.sum(abs(user.data.x[:, 1]) > 0.5) == np.sum(abs(before.x[:, 1]) > 0.5)
    undoes_in_one_step(user, before)


def test_a_right_click_erases_one_point(user):
    user.click(*user.data.x[5], RIGHT)
    assert user.data.ids.tolist() == [i for i in range(200) if i != 5]


def test_pan_and_zoom_keep_the_aspect_and_redraw_without_refitting(user):
    fit, start, grip = user.analysis, user.live.scene.picture.window, user.pixel(0, 0)
    user.tool("Pan")
    user.mouse().drag(grip, grip + QPointF(60, 0))
    assert (user.pixel(0, 0) - grip).toTuple() == pytest.approx((60, 0), abs=1e-6)
    wheel = QWheelEvent(
        grip,
        grip,
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    user.settle()
    now = user.live.scene.picture.window
    assert now.right - now.left < 0.6 * (start.right - start.left)
    assert np.divide(*user.canvas.pointer(grip).pixel) == pytest.approx(1, rel=0.01)
    assert user.analysis is fit
    user.press(user.explore.toolbar.buttons["fit"])
    user.settle()
    assert user.live.scene.picture.window == pytest.approx(start)


def test_classes_are_added_renamed_and_removed(user):
    classes = user.explore.classes

    def rename(text):
        user.press(classes.rename)
        user.type(classes.tree.findChild(QLineEdit), text)
        for _ in range(3):  # the editor commits, and then the list reads it
            QTest.qWait(10)

    user.press(classes.add)
    user.click(-3, -2)
    rename("<b>odd</b>")
    assert user.data.classes[user.data.y[-1]] == "<b>odd</b>"
    rename("A")
    assert "already a class" in user.canvas.notice.text
    user.pick_class(0)
    user.press(classes.remove)
    assert user.data.counts == {1: 100, 2: 1}
    QTest.keyClick(user.canvas, Qt.Key.Key_Z, CTRL)
    assert user.data.counts == {0: 100, 1: 100, 2: 1}


def test_hovering_describes_the_point(user):
    Mouse(user.canvas.viewport(), Qt.MouseButton.NoButton).move(user.pixel(*user.data.x[3]))
    rows = dict(user.canvas.hover.sheet.rows)
    assert user.canvas.hover.isVisible()
    assert {"Multiplier α", "Slack ξ", "Signed distance"} <= rows.keys()
    score = float(rows["Score f(x)"].replace("−", "-"))
    assert score == pytest.approx(user.analysis.model.at(user.data.x[[3]]).item(), rel=1e-3)
