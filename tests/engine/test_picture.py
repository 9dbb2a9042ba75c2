import numpy as np
import pytest

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.kernels.base import grid_points
from svmstudio.engine.overlays import Role, Window
from svmstudio.engine.picture import QUICK, Detail, draw
from tests.awkward import fitted

WINDOW = Window(-4, 4, -3, 3)


def points_of(picture, role, owner=None):
    curves = (c for c in picture.curves if c.role == role and owner in (None, c.owner))
    return np.concatenate([line for curve in curves for line in curve.lines])


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_curves_lie_where_the_model_says(kernel):
    model = fitted(GENERATORS["moons"]().samples, kernel=kernel, scaling="standard")
    picture = draw(model, WINDOW, QUICK)
    assert model.at(points_of(picture, Role.BOUNDARY)) == pytest.approx(0, abs=5e-3)
    assert model.at(points_of(picture, Role.MARGIN, 0)) == pytest.approx(-1, abs=5e-3)
    assert model.at(points_of(picture, Role.MARGIN, 1)) == pytest.approx(1, abs=5e-3)


def test_the_shifted_boundary_has_the_original_beside_it_and_an_arrow_between():
    model = fitted(GENERATORS["imbalanced"]().samples, kernel="linear", bias="sweep")
    (shift,), picture = model.rule.shifts.values(), draw(model, WINDOW, QUICK)
    assert model.at(points_of(picture, Role.ORIGINAL)) == pytest.approx(0, abs=1e-9)
    assert model.at(points_of(picture, Role.BOUNDARY)) == pytest.approx(-shift)
    assert model.at(picture.arrows[0])[0] == pytest.approx([0, -shift], abs=1e-9)


def test_twin_planes_belong_to_their_classes():
    model = fitted(GENERATORS["cross"]().samples, "twin")
    picture = draw(model, WINDOW, QUICK)
    for k in (0, 1):
        assert model.at(points_of(picture, Role.PLANE, k))[k] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("values", [{}, {"multi_class": "ovr"}, {"variant": "twin"}])
def test_regions_are_the_predictions(values):
    model = fitted(GENERATORS["multi-class"]().samples, **values)
    grid = grid_points(np.linspace(-4, 4, 64), np.linspace(-3, 3, 64))
    assert (
        draw(model, WINDOW, Detail(64, 1e12)).regions.labels.ravel()
        == model.rule.decide(model.at(grid))[0]
    ).all()
