"""The Help menu's windows."""

from PySide6.QtWidgets import QApplication

from svmstudio.ui.about import About
from svmstudio.ui.manual import Manual, place_for
from svmstudio.ui.workspaces import Workspaces


class Help:
    def __init__(self, pages: Workspaces) -> None:
        self._pages = pages
        self.manual: Manual | None = None
        self.box: About | None = None

    def open(self, place: str = "") -> None:
        """By default at the panel that has the focus, or else at the workspace."""
        page, focus = self._pages.current, QApplication.focusWidget()
        place = place or place_for(focus if focus and page.isAncestorOf(focus) else page)
        self.manual = self.manual or Manual(self._pages)
        self.manual.show()
        self.manual.raise_()
        self.manual.activateWindow()
        self.manual.go(place)

    def about(self) -> None:
        self.box = self.box or About(self._pages)
        self.box.open()
