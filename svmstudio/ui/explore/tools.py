"""The canvas tools. Each is one generator: the press starts it, and every move is sent to it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field

import numpy as np

from svmstudio.data.dataset import MOST_POINTS, Dataset
from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.overlays import Role
from svmstudio.project.editor import Editor

REACH = 9.0  # pixels within which the pointer is on a point
_DRAG = 3.0  # pixels beyond which a press is a drag, not a click
_SPRAYED = 2


@dataclass(frozen=True)
class Pointer:
    at: Floats  # in data units
    pixel: Floats  # the size of a pixel in data units, along each axis
    points: Dataset  # what the canvas shows
    extend: bool = False  # Shift or Ctrl is down

    def distances(self, points: Floats) -> Floats:
        """In pixels."""
        return np.asarray(np.hypot(*((points - self.at) / self.pixel).T))

    def nearest(self) -> int | None:
        distances = self.distances(self.points.x)
        return int(distances.argmin()) if len(distances) and distances.min() <= REACH else None


@dataclass
class Bench:
    """What the tools work on, shared by all canvases."""

    editor: Editor
    tool: "Tool" = field(default_factory=lambda: TOOLS[0])
    hidden: frozenset[Role] = frozenset()  # switched off in the legend
    brush: int = 0  # the class that is drawn
    radius: float = 24.0  # pixels
    selection: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # row ids
    band: Floats | None = None  # two corners of the rubber band
    random: np.random.Generator = field(default_factory=np.random.default_rng)

    @property
    def data(self) -> Dataset:
        return self.editor.document.data

    @property
    def selected(self) -> Ints:
        return self.data.rows_of(self.selection)

    def deselect(self) -> None:
        self.selection = self.selection[:0]

    def edit(self, label: str, data: Dataset) -> None:
        if len(data) <= max(MOST_POINTS, len(self.data)):
            self.editor.apply(label, self.editor.document.with_data(data))


# The release is sent as None.
Gesture = Generator[None, Pointer | None, None]


def _dragged(press: Pointer) -> Generator[None, Pointer | None, Pointer | None]:
    """Wait until the press turns out to be a drag, or a click, for which it returns None."""
    while (now := (yield)) and now.distances(press.at) < _DRAG:
        pass
    return now


def _carry(bench: Bench, press: Pointer, now: Pointer | None) -> Gesture:
    rows = bench.selected
    start = bench.data.x[rows]
    while now:
        bench.edit("Move points", bench.data.moved(rows, start + (now.at - press.at)))
        now = yield


def _add(bench: Bench, press: Pointer) -> Gesture:
    row, now = press.nearest(), None
    if row is None or not (now := (yield from _dragged(press))):
        bench.edit("Add point", bench.data.with_rows(press.at[None], bench.brush))
        if row is not None:
            return
    bench.selection = bench.data.ids[[-1 if row is None else row]]
    yield from _carry(bench, press, now or (yield from _dragged(press)))
    bench.deselect()


def _spray(bench: Bench, press: Pointer) -> Gesture:
    now: Pointer | None = press
    while now:
        angle = bench.random.uniform(0, 2 * np.pi, _SPRAYED)
        reach = bench.radius * bench.random.random(_SPRAYED) ** 0.7
        offsets = np.column_stack([np.cos(angle), np.sin(angle)]) * reach[:, None] * now.pixel
        if len(bench.data) + _SPRAYED <= MOST_POINTS:
            sprayed = bench.editor.document.with_scattered(now.at + offsets, bench.brush)
            bench.editor.apply("Spray points", sprayed)
        now = yield


def _select(bench: Bench, press: Pointer) -> Gesture:
    data = press.points
    kept = bench.selection if press.extend else bench.selection[:0]
    if (row := press.nearest()) is not None:
        if press.extend or data.ids[row] not in bench.selection:
            bench.selection = np.setxor1d(kept, data.ids[[row]])
        if bench.data.drawable:
            yield from _carry(bench, press, (yield from _dragged(press)))
        return
    bench.selection = kept
    while now := (yield):
        bench.band = np.array([press.at, now.at])
        inside = ((data.x >= bench.band.min(axis=0)) & (data.x <= bench.band.max(axis=0))).all(
            axis=1
        )
        bench.selection = np.union1d(kept, data.ids[inside])


def _brush(label: str, change: Callable[[Bench, Ints], Dataset]) -> Callable[..., Gesture]:
    def stroke(bench: Bench, press: Pointer) -> Gesture:
        last = press
        now: Pointer | None = press
        while now:
            # Everything near the path since the last event, so that a quick stroke has no gaps.
            points, path = (bench.data.x - last.at) / now.pixel, (now.at - last.at) / now.pixel
            along = np.clip(points @ path / (path @ path + 1e-9), 0, 1)
            touched = np.hypot(*(points - along[:, None] * path).T) <= bench.radius
            bench.edit(label, change(bench, touched.nonzero()[0]))
            last, now = now, (yield)

    return stroke


def erase_one(bench: Bench, press: Pointer) -> Gesture:
    if bench.data.drawable and (row := press.nearest()) is not None:
        bench.edit("Erase point", bench.data.without_rows(np.array([row])))
    yield


@dataclass(frozen=True)
class Tool:
    label: str
    glyph: str
    key: str
    help: str
    gesture: Callable[[Bench, Pointer], Gesture] | None  # None pans the view
    has_radius: bool = False
    repeats: bool = False  # goes on while the pointer rests
    grabs: bool = False  # can pick up a point
    selects: bool = False
    drawable: bool | None = True  # the kind of data that it is for; None for both


TOOLS: tuple[Tool, ...] = (
    Tool(
        "Add",
        "plus-circle",
        "A",
        "Click to add a point of the chosen class. Drag one to move it, right-click to erase it.",
        _add,
        grabs=True,
    ),
    Tool(
        "Spray",
        "paint-brush",
        "B",
        "Hold and move to spray points of the chosen class.",
        _spray,
        has_radius=True,
        repeats=True,
    ),
    Tool(
        "Move",
        "cursor",
        "V",
        "Drag a point, or draw a box around several and drag those. Shift adds to the selection.",
        _select,
        grabs=True,
        selects=True,
    ),
    Tool(
        "Select",
        "selection",
        "S",
        "Click a point, or draw a box around several, to select their rows in Data. Shift adds.",
        _select,
        selects=True,
        drawable=False,
    ),
    Tool(
        "Erase",
        "eraser",
        "E",
        "Brush over points to remove them.",
        _brush("Erase points", lambda bench, rows: bench.data.without_rows(rows)),
        has_radius=True,
    ),
    Tool(
        "Relabel",
        "tag",
        "R",
        "Brush over points to give them the chosen class.",
        _brush("Relabel points", lambda bench, rows: bench.data.relabelled(rows, bench.brush)),
        has_radius=True,
    ),
    Tool(
        "Pan",
        "hand",
        "H",
        "Drag to pan. With any tool, the wheel zooms and the middle button pans.",
        None,
        drawable=None,
    ),
)
