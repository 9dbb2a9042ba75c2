"""For a table of many features: which plane the canvas shows."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.engine.arrays import Ints, no_rows
from svmstudio.engine.projection import Kind, View
from svmstudio.engine.samples import Goal
from svmstudio.project.editor import Editor
from svmstudio.project.scene import Scene
from svmstudio.ui.controls import ComboBox, SearchBox, captioned
from svmstudio.ui.widgets import Card, button

_HELP = (
    "The model is trained on all the features, and this chooses how it is seen. The model's view "
    "has an exact boundary. The other two show a slice through the middle of the data."
)


class ViewPanel(Card):
    def __init__(self, editor: Editor) -> None:
        super().__init__("View")
        self._editor, self._view = editor, View()
        self._choices: Ints = no_rows()
        self._features: tuple[str, ...] = ()
        self._classes: dict[int, str] = {}
        self.kind, self.subject = ComboBox("View"), ComboBox("Class shown")
        self.kind.addItems([kind.value for kind in Kind])
        self.axes = SearchBox("Feature across"), SearchBox("Feature up")
        self.narrow = button("", "", self._narrow)
        self._lines = [
            captioned("Show", _HELP, self.kind, 44),
            captioned("Class", "The class that is set against all the others.", self.subject, 44),
            captioned("Across", "The horizontal axis. Type to search.", self.axes[0], 44),
            captioned("Up", "The vertical axis. Type to search.", self.axes[1], 44),
        ]
        for widget in (*self._lines, self.narrow):
            self.body.addWidget(widget)
        self.kind.activated.connect(lambda index: self._look(kind=list(Kind)[index]))
        self.subject.activated.connect(lambda index: self._look(subject=list(self._classes)[index]))
        for axis, box in enumerate(self.axes):
            box.activated.connect(lambda index, axis=axis: self._choose(axis, index))

    def refresh(self, scene: Scene | None) -> None:
        narrowed = any(self._editor.document.model.features)
        projection = scene.projection if scene else None
        self._view = view = projection.view if projection else View()
        self.kind.setEnabled(projection is not None)
        self.kind.setCurrentIndex(list(Kind).index(view.kind or Kind.MODEL))
        regression = scene is not None and scene.analysis.model.goal == Goal.REGRESS
        self.kind.setItemText(len(Kind) - 1, "One feature" if regression else Kind.FEATURES.value)
        columns = view.columns or () if view.kind == Kind.FEATURES else ()
        several = scene is not None and len(scene.analysis.model.rule.classes) > 2
        shown = True, several and view.kind == Kind.MODEL, len(columns) > 0, len(columns) > 1
        for line, visible in zip(self._lines, shown, strict=True):
            line.setVisible(visible)
        if scene and projection:
            self._list(scene, projection.choices, columns)
        wider = scene is not None and scene.analysis.data.width > len(columns) > 0
        self.narrow.setVisible(narrowed or wider)
        these = "these two" if len(columns) == 2 else "this one"
        self.narrow.setText("Train on all features" if narrowed else f"Train on just {these}")

    def _list(self, scene: Scene, choices: Ints, columns: tuple[int, ...]) -> None:
        data = scene.analysis.data
        classes = {int(k): data.classes[k] for k in scene.analysis.model.rule.classes}
        if classes != self._classes:
            self._classes = classes
            self.subject.clear()
            self.subject.addItems(list(classes.values()))
        if self._view.subject in classes:
            self.subject.setCurrentIndex(list(classes).index(self._view.subject))
        if columns and not (
            data.features is self._features and np.array_equal(choices, self._choices)
        ):
            self._features, self._choices = data.features, choices
            about = next(iter(data.annotations.values()), None)  # so that it can be searched too
            names = [f"{data.features[j]}  {about[j] if about else ''}".strip() for j in choices]
            for box in self.axes:
                box.offer(names, 0)
        for box, feature in zip(self.axes, columns, strict=False):
            if box.currentIndex() != (index := int(choices.searchsorted(feature))):
                box.setCurrentIndex(index)

    def _look(self, **changes: Any) -> None:
        document = self._editor.document
        self._editor.amend(replace(document, view=replace(document.view, **changes)))

    def _choose(self, axis: int, index: int) -> None:
        columns, feature = list(self._view.columns or ()), int(self._choices[index])
        if feature in columns:  # a feature against itself says nothing, so they change places
            columns[columns.index(feature)] = columns[axis]
        columns[axis] = feature
        self._look(kind=Kind.FEATURES, columns=tuple(columns))
        if self._editor.document.model.columns is not None:
            self._train_on(tuple(columns))

    def _narrow(self) -> None:
        narrowed = any(self._editor.document.model.features)
        self._look(kind=self._view.kind, columns=self._view.columns)
        self._train_on(None if narrowed else self._view.columns)

    def _train_on(self, columns: tuple[int, ...] | None) -> None:
        document = self._editor.document
        model = replace(document.model.selecting(None), columns=columns and tuple(sorted(columns)))
        self._editor.apply("Choose features", document.with_model(model))
