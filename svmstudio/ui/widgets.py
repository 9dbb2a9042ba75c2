"""Small building blocks. All of them show text as plain text, since much of it is the user's."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from svmstudio.ui.theme import colours, icon, theme

B = TypeVar("B", bound=QBoxLayout)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def tip(text: str) -> str:
    """Tooltip markup that wraps, and shows the text literally."""
    return f"<p>{html.escape(text)}</p>" if text else ""


def shortened(name: str, length: int) -> str:
    half = length // 2
    return name if len(name) <= length else f"{name[:half]}…{name[1 - half :]}"


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    result = QLabel(text)
    result.setObjectName(style)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setWordWrap(wrap)
    return result


def _filled(layout: B, items: Sequence[QWidget | QLayout | None], spacing: int) -> B:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        _add(layout, item)
    return layout


def _add(layout: QBoxLayout, item: QWidget | QLayout | None) -> None:
    if item is None:
        layout.addStretch(1)
    elif isinstance(item, QWidget):
        layout.addWidget(item)
    else:
        layout.addLayout(item)


def row(*items: QWidget | QLayout | None, spacing: int = 6) -> QHBoxLayout:
    """Items side by side. None is a stretch."""
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: QWidget | QLayout | None, spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def scrolling(content: QLayout) -> QScrollArea:
    page = QWidget()
    page.setObjectName("page")
    page.setLayout(content)
    area = QScrollArea()
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def three_columns(page: QWidget, left: QLayout, middle: QWidget, right: QLayout) -> None:
    """The frame of a workspace: two columns of cards that scroll, and its subject between them."""
    sides = scrolling(left), scrolling(right)
    sides[0].setProperty("span", "left")
    sides[1].setProperty("span", "right")
    layout = row(sides[0], middle, sides[1], spacing=8)
    layout.setContentsMargins(4, 4, 8, 2)
    page.setLayout(layout)


def button(text: str, help_: str, act: Callable[[], object], style: str = "compact") -> QPushButton:
    result = QPushButton(text)
    result.setObjectName(style)
    result.setAutoDefault(False)
    result.setToolTip(tip(help_))
    result.clicked.connect(lambda: act())
    return result


def copy_button(help_: str, copy: Callable[[], object]) -> QPushButton:
    def act() -> None:
        copy()
        result.setText("Copied")
        QTimer.singleShot(1500, result, lambda: result.setText("Copy"))

    result = button("Copy", help_, act)
    result.setMinimumWidth(64)
    return result


class ThemedAction(QAction):
    """An action whose icon follows the theme."""

    def __init__(self, parent: QWidget, text: str, glyph: str = "", help_: str = "") -> None:
        super().__init__(text, parent)
        self._glyph = glyph
        self.setToolTip(tip(help_ or text.replace("&", "")))
        self.setIconVisibleInMenu(False)
        if glyph:
            self._restyle()
            theme().changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.setIcon(icon(self._glyph))


def tool_button(action: QAction, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(QSize(18, 18))
    button.setAccessibleName(action.iconText())
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def icon_button(parent: QWidget, text: str, glyph: str, act: Callable[[], object]) -> QToolButton:
    action = ThemedAction(parent, text, glyph)
    action.triggered.connect(lambda: act())
    button = tool_button(action)
    button.setIconSize(QSize(15, 15))
    button.setFixedSize(24, 22)
    return button


class Card(QFrame):
    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.body = column()
        self.body.setContentsMargins(12, 9, 12, 10)
        self.heading = label(title.upper(), "heading")
        self.header = row(self.heading, None, spacing=4)
        if title:
            self.heading.setMinimumHeight(20)
            self.body.addLayout(self.header)
        self.setLayout(self.body)

    def hold(self, *items: QWidget | QLayout | None) -> None:
        for item in items:
            _add(self.body, item)


class Tabs(QWidget):
    changed = Signal()

    def __init__(self, pages: Mapping[str, QWidget], style: str = "tab") -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._pages = list(pages.values())
        self._stack, self._group = QStackedLayout(), QButtonGroup(self)
        for index, (name, page) in enumerate(pages.items()):
            self.buttons[name] = tab = QToolButton()
            tab.setObjectName(style)
            tab.setText(name.upper() if style == "tab" else name)
            tab.setCheckable(True)
            tab.setChecked(not index)
            self._group.addButton(tab, index)
            self._stack.addWidget(page)
        self.bar = row(*self.buttons.values(), None, spacing=4)
        self.body = column(self.bar)
        self.body.addLayout(self._stack, 1)
        self.setLayout(self.body)
        self._group.idClicked.connect(self._stack.setCurrentIndex)
        self._group.idClicked.connect(lambda: self.changed.emit())

    @property
    def page(self) -> QWidget:
        return self._pages[self._stack.currentIndex()]

    def offer(self, shown: Mapping[str, bool]) -> None:
        for name, visible in shown.items():
            self.buttons[name].setVisible(visible)
        if any(tab.isChecked() and tab.isHidden() for tab in self.buttons.values()):
            first = next(tab for tab in self.buttons.values() if not tab.isHidden())
            first.setChecked(True)
            self._stack.setCurrentIndex(self._group.id(first))


class ElidedLabel(QLabel):
    """Gives way with an ellipsis when there is no room, and never widens its parent."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(text)
        self.setObjectName(style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.elision = Qt.TextElideMode.ElideRight

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, self.sizeHint().width()), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), self.elision, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), text)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and not self.property("explained"):
            self.setToolTip(tip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)


class Sheet(QWidget):
    """Rows of a name and its values. Labels are reused, since they change on every frame."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(10)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(0, 1)
        self._cells: dict[tuple[int, int], QLabel] = {}
        self.rows: list[Sequence[str]] = []

    def show_rows(
        self, rows: Sequence[Sequence[str]], helps: Sequence[str] = (), headings: Sequence[str] = ()
    ) -> None:
        self.rows = list(rows)
        texts = {
            (i, j): t for i, cells in enumerate([headings, *rows]) for j, t in enumerate(cells)
        }
        for place in texts.keys() - self._cells.keys():
            self._cells[place] = cell = (
                label(style="" if place[0] else "small") if place[1] else ElidedLabel(style="muted")
            )
            if isinstance(cell, ElidedLabel):
                cell.elision = (
                    Qt.TextElideMode.ElideMiddle
                )  # long names often differ only at the end
            else:
                cell.setAlignment(RIGHT)
                self._grid.setColumnMinimumWidth(place[1], 50)
                cell.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._grid.addWidget(cell, *place)
        for place, cell in self._cells.items():
            cell.setVisible(place in texts)
            cell.setText(texts.get(place, ""))
            if 0 < place[0] <= len(helps):
                cell.setProperty("explained", bool(helps[place[0] - 1]))
                cell.setToolTip(tip(helps[place[0] - 1]))


class Figure(QWidget):
    """A view under a line of small type."""

    def __init__(self, view: Any) -> None:
        super().__init__()
        self.view, self.caption, self._key = view, ElidedLabel(style="small"), QLabel()
        self._key.setObjectName("small")
        top = row(self.caption, None, self._key)
        top.setContentsMargins(6, 0, 0, 0)
        layout = column(top, spacing=0)
        layout.addWidget(view, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def describe(self, caption: str, help_: str, key: Mapping[str, str] | None = None) -> None:
        """`key` gives the colour of each named series."""
        self.caption.setText(caption)
        self.view.setToolTip(tip(help_))
        if key is not None:
            self.view.key = [(colour, name) for name, colour in key.items()]
        entries = (
            f"<span style='color:{c}'>■</span> {html.escape(n)}" for n, c in (key or {}).items()
        )
        self._key.setText(" &nbsp; ".join(entries))


class Notice(QFrame):
    """A hint or a problem, shown in place."""

    dismissed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("notice")
        self._glyph, self._text = label(), label(wrap=True)
        self._text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._close = icon_button(self, "Dismiss", "x", self.dismissed.emit)
        layout = row(self._glyph, self._text, self._close, spacing=8)
        layout.setContentsMargins(10, 5, 8, 5)
        self.setLayout(layout)
        self._shown: tuple[object, ...] = ()
        self.hide()

    @property
    def text(self) -> str:
        return self._text.text()

    def say(self, text: str, serious: bool = False, dismissable: bool = False) -> None:
        if self._shown == (shown := (text, serious, dismissable, colours())):
            return
        self._shown = shown
        self._text.setText(text)
        self._glyph.setPixmap(icon("warning" if serious else "lightbulb").pixmap(16, 16))
        self._close.setVisible(dismissable)
        self.setProperty("serious", serious)
        self.style().polish(self)
        self.setVisible(bool(text))

    def natural_width(self) -> int:
        return (
            self._text.fontMetrics().horizontalAdvance(self.text)
            + 50
            + 32 * self._close.isVisibleTo(self)
        )


class Banner(Notice):
    """A notice with buttons. Any of them also dismisses it."""

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self.dismissed.connect(lambda: self.say(""))

    def offer(
        self, text: str, acts: Mapping[str, Callable[[], object]], serious: bool = False
    ) -> None:
        for old in self.buttons.values():
            old.deleteLater()
        self.buttons = {name: button(name, "", act) for name, act in acts.items()}
        for place, each in enumerate(self.buttons.values(), 2):
            each.clicked.connect(self.dismissed)
            cast(QBoxLayout, self.layout()).insertWidget(place, each)
        self.say(text, serious, dismissable=True)
