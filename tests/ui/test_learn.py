import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from sklearn.svm import SVC, SVR

from svmstudio import MANUAL
from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.overlays import Role
from svmstudio.project.lessons.lesson import lessons
from svmstudio.ui.manual import anchor
from svmstudio.ui.selftest.driver import LEFT, PLAIN, Mouse, drop
from svmstudio.ui.theme import theme


def begin(user, number, steps=0):
    learn = user.go("Learn")
    user.pick(learn.script.contents, learn.script.contents.itemText(number - 1))
    user.settle()
    for step in range(steps):
        if step:
            user.press(learn.script.next)
        user.press(learn.script.show_me)
        user.settle()
    return learn


def training(learn):
    data = learn.editor.document.data
    return data.x[data.training_rows], data.y[data.training_rows]


def test_every_step_of_every_lesson_leads_to_its_finding_and_spares_the_document(user):
    mine, learn = user.editor.document, user.go("Learn")
    assert len(lessons()) == 12
    for lesson in lessons():
        assert learn.room.lesson is lesson
        for step in lesson.steps:
            user.settle()
            acts = any(vars(step.setup).values())
            assert learn.script.finding.isVisible() != acts, (lesson.title, step.task)
            user.press(learn.script.show_me)
            user.settle()
            assert learn.script.finding.isVisible(), (lesson.title, step.task, learn.room.numbers())
            assert "–" not in learn.script.finding.text()  # which stands for a missing number
            user.press(learn.script.next)
    assert user.editor.document is mine
    assert not user.window.session.modified


def test_a_line_dragged_by_hand_is_measured_against_the_optimum(user):
    learn = begin(user, 1)
    assert [curve.role for curve in user.canvas.on_show.picture.curves] == [Role.OWN]
    for start, end in zip(learn.room.knobs["handles"], [(0.1, -0.3), (0.1, 1.1)], strict=True):
        user.drag(start, end)
    user.settle()
    (x, y), numbers = training(learn), learn.room.numbers()
    widest = 2 / np.linalg.norm(SVC(kernel="linear", C=1e8, tol=1e-9).fit(x, y).coef_)
    assert numbers["own_width"] == pytest.approx(2 * np.abs(x[:, 0] - 0.1).min(), abs=1e-6)
    assert numbers["share"] == pytest.approx(numbers["own_width"] / widest, rel=1e-4)
    assert learn.script.finding.isVisible()


def test_the_worked_example_has_the_published_numbers_and_follows_a_point(user):
    learn = begin(user, 2)
    text = learn.showcase.widgets[0].text
    for published in ("β = (−0.5, 0.25, 0.25)", "a = (−3.5, 0.75, 0.75)", "(1, 0), &nbsp; b = −2"):
        assert published in text()
    user.drag((1, 0), (1.9, 0.1))
    user.settle()
    assert "s₁ = (2, 0)" in text()
    assert text().count("w = (2, 0), &nbsp; b = −5") == 2
    user.window.commands["undo"].trigger()
    user.settle()
    assert "b = −2" in text()


def test_the_two_kinds_of_violation_are_those_of_libsvm(user):
    learn = begin(user, 3, steps=3)
    (x, y), numbers = training(learn), learn.room.numbers()
    leads = (2 * y - 1) * SVC(kernel="linear", C=0.02, tol=1e-9).fit(x, y).decision_function(x)
    assert numbers["wrong"] == (leads < 0).sum()
    assert numbers["inside"] == ((leads > 0) & (leads < 0.9999)).sum()
    assert numbers["slack"] == pytest.approx(np.maximum(1 - leads, 0).sum(), rel=1e-4)


def test_the_shadow_of_the_plane_is_the_boundary_of_the_stated_kernel(user):
    learn = begin(user, 4, steps=2)

    def kernel(u, v):
        return u @ v.T + np.outer(np.square(u).sum(axis=1), np.square(v).sum(axis=1))

    theirs = SVC(kernel=kernel, C=10, tol=1e-9).fit(*training(learn))
    (shadow,) = user.canvas.on_show.picture.curves[-1].lines
    assert np.abs(theirs.decision_function(shadow)).max() < 0.01
    space = learn.showcase.widgets[0]
    before = space.grab().toImage()
    Mouse(space).drag(QPointF(100, 100), QPointF(160, 130))
    assert space.grab().toImage() != before


def test_the_gallery_has_every_kernel_and_a_click_chooses_one(user):
    learn = begin(user, 5)
    gallery, data = learn.showcase.widgets[0], learn.editor.document.data
    assert list(gallery.cells()) == list(KERNELS)
    QTest.mouseClick(gallery, LEFT, PLAIN, gallery.cells()["linear"].center().toPoint())
    user.settle()
    tests = data.x[data.test_rows], data.y[data.test_rows]
    theirs = SVC(kernel="linear", C=10, tol=1e-9).fit(*training(learn)).score(*tests)
    assert learn.room.numbers()["test"] == learn.room.numbers()["with_linear"] == theirs


def test_the_curves_of_overfitting_are_those_of_libsvm(user):
    learn = begin(user, 6)
    data, (graph,) = learn.editor.document.data, learn.room.exhibit.views
    for series, rows in zip(graph.series, (data.training_rows, data.test_rows), strict=True):
        for gamma, error in zip(series.x[:17:4], series.y[:17:4], strict=True):
            theirs = SVC(C=10, gamma=gamma, tol=1e-9).fit(*training(learn))
            assert error == pytest.approx(100 - 100 * theirs.score(data.x[rows], data.y[rows]))


def test_copies_turn_the_plain_svm_and_not_the_modified_one(user):
    learn = begin(user, 9)
    alone = learn.room.numbers()["slant"]
    user.type(learn.form.control("copies").box, 6)
    user.settle()
    x, y = training(learn)
    (w,) = SVC(kernel="linear", C=0.02, tol=1e-9).fit(x[:, [0] * 6 + [1]], y).coef_
    numbers = learn.room.numbers()
    assert numbers["slant"] == pytest.approx(alone, abs=1e-3)
    assert numbers["plain_slant"] == pytest.approx(
        np.degrees(np.arctan(w[6] / w[:6].sum())), abs=1e-3
    )


def test_the_tube_has_the_support_vectors_of_libsvm(user):
    learn = begin(user, 11, steps=2)
    x, _ = training(learn)
    theirs = SVR(C=3, epsilon=0.3, gamma=0.4, tol=1e-9).fit(x[:, :1], x[:, 1])
    assert learn.room.numbers()["support"] == len(theirs.support_)


def test_the_rounds_never_raise_the_objective_and_end_at_that_of_libsvm(user):
    learn = begin(user, 12)
    objectives = learn.room.exhibit.views[0].series[0].y
    theirs = SVC(C=10, gamma=0.5, tol=1e-9).fit(*training(learn))
    beta, vectors = theirs.dual_coef_[0], theirs.support_vectors_
    matrix = np.exp(-0.5 * np.square(vectors[:, None] - vectors).sum(axis=2))
    assert (np.diff(objectives) <= 1e-9).all()
    assert objectives[-1] == pytest.approx(beta @ matrix @ beta / 2 - np.abs(beta).sum(), rel=1e-6)


def test_commands_in_a_lesson_leave_the_document_alone_and_a_file_leads_back(user, tmp_path):
    user.click(0.3, 0.3)
    mine, commands = user.editor.document, user.window.commands
    begin(user, 3)
    user.click(0, 0)
    for name in ("undo", "undo", "clear", "pin", "select", "delete", "relabel"):
        commands[name].trigger()
    assert user.editor.document is mine
    (path := tmp_path / "few.csv").write_text("x,y,class\n0,0,a\n0,1,a\n2,0,b\n2,1,b\n")
    drop(user.window, path)
    user.settle()
    assert user.window.pages.current is user.explore


def test_the_3d_view_shows_any_model_and_a_linear_one_on_three_features_as_its_plane(
    user, tmp_path
):
    user.tool("space")
    for example in ("moons", "multi-class", "clouds"):
        user.example(example)
        user.settle()
        relief, values = user.explore.space.relief, user.analysis.results.values
        assert np.abs(relief.points[:, 2]) == pytest.approx(
            user.analysis.model.rule.decide(values)[1], abs=1e-6
        )
    user.example("wave")
    user.settle()
    assert "is a curve" in user.explore.space.problem
    x = np.random.default_rng(0).normal(size=(60, 3))
    lines = (f"{a},{b},{c},{'p' if a + b > c else 'q'}\n" for a, b, c in x)
    (path := tmp_path / "three.csv").write_text("a,b,c,class\n" + "".join(lines))
    user.open(path)
    user.choose("kernel", "Linear")
    user.settle()
    ((outline,),) = (curve.lines for curve in user.explore.space.relief.curves)
    assert np.abs(user.analysis.model.fit.surfaces.at(outline)).max() < 1e-9
    user.table("Diabetes")
    assert user.explore.space.relief.titles[2] == "progression"
    assert not user.explore.space.grab().isNull()


def test_presentation_mode_enlarges_type_and_lines_and_goes_back(user):
    learn = begin(user, 3)

    def look():
        ink = user.canvas.axis("bottom").pen().widthF()
        return learn.script.text.font().pixelSize(), learn.script.width(), ink

    usual = look()
    user.window.commands["present"].trigger()
    user.settle()
    try:
        assert all(large > 1.15 * small for large, small in zip(look(), usual, strict=True))
    finally:
        user.window.commands["present"].trigger()
    user.settle()
    assert (look(), theme().zoom) == (usual, 1)


def test_f1_opens_the_manual_at_the_panel_in_use(user):
    user.explore.details.bias.strip.setFocus()
    QTest.qWaitForWindowActive(user.window)
    QTest.keyClick(user.window, Qt.Key.Key_F1)
    manual = user.window.help.manual
    assert manual.browser.textCursor().block().text() == "The bias strip"
    user.go("Features")
    user.window.commands["help"].trigger()
    assert manual.browser.toPlainText().startswith("Feature selection")
    QTest.keyClicks(manual.search, "Givens or no such words")
    assert all(manual.contents.isRowHidden(k) for k in range(manual.contents.count()))


def test_every_link_and_help_place_is_in_the_manual():
    pages = {path.name: path.read_text(encoding="utf-8") for path in MANUAL.glob("*.md")}
    sources = "".join(
        p.read_text(encoding="utf-8") for p in (MANUAL.parent / "svmstudio" / "ui").rglob("*.py")
    )
    places = re.findall(r'"(\w+\.md)#?([\w-]*)"', sources)
    for name, text in pages.items():
        assert name == "index.md" or f"({name})" in pages["index.md"]
        places += [
            (page or name, part) for page, part in re.findall(r"\]\((\w+\.md)?#?([\w-]*)\)", text)
        ]
    assert len(places) > 20
    for page, part in places:
        assert not part or part in map(anchor, re.findall(r"^#+ (.*)", pages[page], re.MULTILINE))
        assert page in pages
