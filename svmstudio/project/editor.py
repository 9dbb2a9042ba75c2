"""The one entry point for every edit, with undo. One gesture is one step."""

from collections import deque
from collections.abc import Callable

from svmstudio.project.document import Document

_STEPS_KEPT = 500
_CELLS_KEPT = 2.5e8  # over the copies that edits make of a large table


class Editor:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.listeners: list[Callable[[], None]] = []
        # Has the last word on each edit, given the document before it and after it.
        self.review: Callable[[Document, Document], Document] = lambda _, after: after
        self._undo: deque[tuple[str, Document]] = deque(maxlen=_STEPS_KEPT)
        self._redo: list[tuple[str, Document]] = []
        self._before_gesture: Document | None = None
        self._gesture_label = ""

    @property
    def in_gesture(self) -> bool:
        return self._before_gesture is not None

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1][0] if self._undo and not self.in_gesture else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1][0] if self._redo and not self.in_gesture else None

    def replaced_work(
        self, unsaved: Callable[[Document], bool] = lambda d: d.edited
    ) -> Document | None:
        """The latest unsaved work that an example or a file took the place of."""
        later = self.document
        for _, earlier in reversed(self._undo):
            if later.source is not None and later.origin is not earlier.origin and unsaved(earlier):
                return earlier
            later = earlier
        return None

    def apply(self, label: str, document: Document) -> None:
        if document is self.document:
            return
        if self.in_gesture:
            self._gesture_label = label
        else:
            self._record(label, self.document)
        self._show(self.review(self.document, document))

    def begin_gesture(self) -> None:
        if not self.in_gesture:
            self._before_gesture = self.document

    def end_gesture(self) -> None:
        before, self._before_gesture = self._before_gesture, None
        if before is not None:
            if before is not self.document:
                self._record(self._gesture_label, before)
            self._show(self.document)

    def cancel_gesture(self) -> None:
        before, self._before_gesture = self._before_gesture, None
        if before is not None:
            self._show(before)

    def undo(self) -> None:
        if self.undo_label is not None:
            label, document = self._undo.pop()
            self._redo.append((label, self.document))
            self._show(document)

    def redo(self) -> None:
        if self.redo_label is not None:
            label, document = self._redo.pop()
            self._undo.append((label, self.document))
            self._show(document)

    def amend(self, document: Document) -> None:
        """Change the document without an undo step, as saving it does."""
        self._show(document)

    def reset(self, document: Document) -> None:
        """Another project altogether, with nothing to undo."""
        self._undo.clear()
        self._redo.clear()
        self._before_gesture = None
        self._show(document)

    def _record(self, label: str, before: Document) -> None:
        self._undo.append((label, before))
        self._redo.clear()
        while len(self._undo) > 1 and self._cells() > _CELLS_KEPT:
            self._undo.popleft()

    def _cells(self) -> int:
        return sum({id(each.data.x): each.data.x.size for _, each in self._undo}.values())

    def _show(self, document: Document) -> None:
        self.document = document
        for listener in self.listeners:
            listener()
