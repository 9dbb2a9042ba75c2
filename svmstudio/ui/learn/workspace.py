"""Lays out a lesson: its text, the canvas with an exhibit beside it, and controls and numbers."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton

from svmstudio.project.lessons.classroom import Classroom
from svmstudio.project.lessons.exhibit import Exhibit, Gallery
from svmstudio.project.lessons.lesson import Lesson, quoted
from svmstudio.project.lessons.margins import HANDLES
from svmstudio.ui.explore.board import Board
from svmstudio.ui.explore.readout import Tile
from svmstudio.ui.explore.tools import REACH, TOOLS, Bench, Gesture, Pointer
from svmstudio.ui.form import Form
from svmstudio.ui.learn.script import Script
from svmstudio.ui.learn.views import Showcase
from svmstudio.ui.markers import swatch
from svmstudio.ui.widgets import Card, ElidedLabel, button, column, row, tip, tool_button

_MOST_CLASSES, _MOST_TILES = 3, 4


class Learn(Board):
    REPLACED = ""

    def __init__(self, room: Classroom, actions: list[QAction]) -> None:
        """The actions are those of the window's commands that belong above the canvas."""
        super().__init__(room.editor, room.models)
        self.room, self.script, self.showcase = room, Script(room), Showcase(self.bench)
        self.form, self.hint = Form(room.editor, room.change), ElidedLabel(style="small")
        self.tiles = [Tile("", "") for _ in range(_MOST_TILES)]
        self.brushes, group = [QToolButton() for _ in range(_MOST_CLASSES)], QButtonGroup(self)
        for k, brush in enumerate(self.brushes):
            brush.setCheckable(True)
            brush.setToolTip(tip("The class of the points that you add."))
            brush.setAccessibleName(f"Add points of class {k + 1}")
            group.addButton(brush, k)
        group.idClicked.connect(lambda k: setattr(self.bench, "brush", k))
        self.restart = button(
            "Start again", "Back to how the lesson began.", lambda: room.open(room.number)
        )
        self._lesson: Lesson | None = None
        self._lay_out(actions)
        self._line_tool = replace(
            TOOLS[0],
            gesture=self._grab_line,
            help="Drag the line, or a handle to turn it. Points can be dragged too.",
        )
        self.showcase.picked.connect(
            lambda name, value: room.editor.apply(
                "Choose", room.editor.document.with_settings(**{name: value})
            )
        )
        room.listeners.append(self._exhibited)
        room.open(0)
        self._restyle()

    def _lay_out(self, actions: list[QAction]) -> None:
        bar = row(
            *self.brushes, self.hint, None, *map(tool_button, actions), self.restart, spacing=4
        )
        tiles, desk = QGridLayout(), Card()
        tiles.setSpacing(6)
        for k, tile in enumerate(self.tiles):
            tiles.addWidget(tile, 0, k)
        self.form.setProperty("span", "form")
        shelf = row(self.form, tiles, spacing=14)
        shelf.setStretch(1, 1)
        desk.hold(shelf)
        right = column(self._stage(bar, self.showcase), self.details, desk, spacing=8)
        right.setStretch(0, 5)
        right.setStretch(1, 2)
        layout = row(self.script, right, spacing=8)
        layout.setContentsMargins(4, 4, 8, 2)
        self.setLayout(layout)

    @property
    def up_to_date(self) -> bool:
        return super().up_to_date and not self.room.busy

    def _grab_line(self, bench: Bench, press: Pointer) -> Gesture:
        start = np.array(self.room.knobs[HANDLES.name], float)
        held = press.distances(start) <= 1.5 * REACH
        if not held.any() and press.nearest() is not None:
            assert TOOLS[0].gesture is not None
            yield from TOOLS[0].gesture(bench, press)
            return
        while now := (yield):
            moved = start + np.outer(held if held.sum() == 1 else [1, 1], now.at - press.at)
            self.room.turn(**{HANDLES.name: moved})

    def _exhibited(self) -> None:
        exhibit, canvas = self.room.exhibit, self.panes.canvases[-1]
        # Until its exhibit is ready, a lesson that has one must not give the plain fit away.
        canvas.stand_in = (
            (lambda own: (exhibit.scene or own) if exhibit else None)
            if self.room.lesson.exhibit
            else None
        )
        canvas.show_scene()
        self._refresh_soon()

    def _refresh_panels(self) -> None:
        room, data = self.room, self.bench.data
        lesson, views = room.lesson, room.exhibit.views if room.exhibit else ()
        if lesson is not self._lesson:
            self._lesson = lesson
            for role, entry in self.legend.entries.items():
                entry.setChecked(role.name not in lesson.hidden)
        for pane in self.panes.panes:
            pane.title.close_button.hide()
        lined = HANDLES.name in room.knobs
        self.bench.tool = self._line_tool if lined else TOOLS[0] if data.drawable else TOOLS[-1]
        self.panes.show_tool()
        if self.bench.brush not in data.classes:
            self.bench.brush = 0
        for k, brush in enumerate(self.brushes):
            brush.setVisible(
                self.bench.tool is TOOLS[0] and k in data.classes and len(data.classes) > 1
            )
            brush.setChecked(k == self.bench.brush)
            brush.setIcon(swatch(k))
        self.hint.setText(room.problem or (self.bench.tool.help if data.drawable else ""))
        self.script.refresh()
        self.showcase.setVisible(bool(views))
        self.showcase.show_exhibit(room.exhibit or Exhibit())
        self._sides.setStretch(1, 22 if views and isinstance(views[0], Gallery) else 10)
        self.details.setVisible(lesson.details)
        if lesson.details:
            self.details.refresh()
        analysis, numbers = self.models.active.analysis, room.numbers()
        self.form.show_values(
            room.controls(), lambda name: analysis.model.automatic(name) if analysis else None
        )
        self.form.setVisible(bool(room.controls()))
        texts = list(lesson.tiles.items())
        for k, tile in enumerate(self.tiles):
            tile.setVisible(k < len(texts))
            if k < len(texts):
                tile.title.setText(texts[k][0])
                tile.figure.setText(quoted(texts[k][1], numbers))
                tile.setEnabled(room.current or self.editor.in_gesture)
