"""What a canvas shows of a fitted model."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Floats, Ints, is_dense
from svmstudio.engine.overlays import Picture, Role, Window
from svmstudio.engine.picture import Detail, draw
from svmstudio.engine.projection import Naming, Projection, View, project
from svmstudio.project.analysis import Analysis

_MOST_SHOWN, _FEWEST_SHOWN = 20_000, 500  # rows
_MOST_CELLS = 1e7


@dataclass(frozen=True, eq=False)
class Scene:
    analysis: Analysis
    picture: Picture
    # For a table that is more than points in a plane:
    asked: View | None = None
    projection: Projection | None = None
    points: Dataset | None = None  # the rows on show, with their places on the canvas as x
    caption: str = ""

    @property
    def roles(self) -> set[Role]:
        """Those that its legend needs."""
        marks = self.analysis.results.marks if self.analysis.results else {}
        found = {curve.role for curve in self.picture.curves}
        found |= {role for role, rows in marks.items() if len(rows) or role != Role.CLASH}
        return found | ({Role.TEST} if len(self.analysis.data.test_rows) else set())


def scene_of(
    analysis: Analysis, view: View, window: Window | None, detail: Detail, last: Scene | None
) -> Scene:
    """Without a window, it takes one around the points."""
    data = analysis.data
    if data.drawable:
        return Scene(analysis, draw(analysis.model, window or window_around(data.x), detail))
    if (
        last
        and last.analysis is analysis
        and last.asked == view
        and last.projection
        and last.points
    ):
        projection, points = last.projection, last.points
    else:
        projection, points = _projected(analysis, view)
    picture = draw(projection.model, window or window_around(points.x), detail)
    sample = f" A sample of {len(points):,} of the {len(data):,} rows." * (len(points) < len(data))
    caption = projection.caption
    if picture.regions and not picture.curves[-1].lines and caption.startswith("A slice"):
        caption = "A slice that the boundary misses. The marks are the real errors."
    return Scene(analysis, picture, view, projection, points, caption + sample)


def _projected(analysis: Analysis, view: View) -> tuple[Projection, Dataset]:
    data, model, rows = analysis.data, analysis.model, shown_rows(analysis.data)
    samples = data.samples_for(model.goal)
    samples = samples if len(rows) == len(data) else samples.take(rows)
    points = Dataset(
        y=data.y[rows],
        ids=data.ids[rows],
        classes=data.classes,
        held=data.held,
        excluded=data.excluded,
    )
    values = analysis.results.values[:, rows] if analysis.results else model.at(samples.x)
    names = Naming(data.features, data.classes, data.target)
    projection = project(model, samples, points.training_rows, values, view, names)
    return projection, replace(points, x=projection.points, features=projection.titles, plane=False)


def shown_rows(data: Dataset, most: int = _MOST_SHOWN) -> Ints:
    """All, or a seeded sample with some training rows of every class."""
    width = data.x.shape[1] if is_dense(data.x) else data.x.nnz / len(data) + 1
    most = int(np.clip(_MOST_CELLS / width, _FEWEST_SHOWN, most))
    if len(data) <= most:
        return np.arange(len(data))
    shown = np.zeros(len(data), bool)
    y = data.y[data.training_rows]
    for k in data.classes:
        shown[data.training_rows[y == k][:2]] = True
    rest = (~shown).nonzero()[0]
    shown[np.random.default_rng(0).choice(rest, most - shown.sum(), replace=False)] = True
    return shown.nonzero()[0]


def window_around(x: Floats) -> Window:
    low, high = (x.min(axis=0), x.max(axis=0)) if len(x) else ([-3, -2.5], [3, 2.5])
    middle, half = np.add(high, low) / 2, np.subtract(high, low) / 2
    half = 1.14 * np.where(half > 1e-9 * np.abs(middle), half, np.maximum(1, np.abs(middle) / 100))
    room = half * [1, 1.15]  # at the top, for a hint
    return Window(*np.column_stack([middle - half, middle + room]).ravel().tolist())
