"""Colours, type and icons, in a light and a dark theme."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette, QPen
from PySide6.QtWidgets import QApplication

from svmstudio import RESOURCES


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    field: str
    hover: str
    chosen: str
    line: str
    edge: str
    ink: str
    muted: str
    faint: str
    accent: str
    good: str
    bad: str
    hint: str
    warning: str
    classes: tuple[str, ...]  # Okabe-Ito first


_MORE = ("#8c6bdc", "#8c6d46", "#17a8b8", "#7f9a1c")
LIGHT = Colours(
    window="#eef0f4",
    card="#ffffff",
    field="#f2f4f7",
    hover="#e7eaf0",
    chosen="#dfe8fd",
    line="#e0e3ea",
    edge="#c4c9d4",
    ink="#1b2230",
    muted="#5d6675",
    faint="#a0a7b4",
    accent="#3563e9",
    good="#12805c",
    bad="#d81e45",
    hint="#e9efff",
    warning="#fff0d1",
    classes=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#c9bb1c", *_MORE),
)
DARK = Colours(
    window="#111419",
    card="#1b1f27",
    field="#262b35",
    hover="#2f3541",
    chosen="#2a3a63",
    line="#2c323d",
    edge="#474f5e",
    ink="#e8ebf1",
    muted="#9ea7b6",
    faint="#626b7a",
    accent="#5f88ff",
    good="#4cc79b",
    bad="#ff5f7e",
    hint="#222d4a",
    warning="#47391a",
    classes=("#3d9fe0", "#e69f00", "#12b586", "#cc79a7", "#e8701a", "#9ad4f5", "#f0e442", *_MORE),
)
MODES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class Theme(QObject):
    changed = Signal()

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self.print_ratio: float | None = None  # while a figure is being exported
        self.presenting = False
        self.mode, self.colours, self._app = "system", LIGHT, app
        for path in (RESOURCES / "fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(path))
        app.setStyle("Fusion")
        app.setFont(font(13))
        app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "svmstudio.svg")))
        app.styleHints().colorSchemeChanged.connect(lambda: self.use(self.mode))

    def use(self, mode: str) -> None:
        system_dark = self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.mode = mode
        self.colours = c = DARK if mode == "dark" or (mode == "system" and system_dark) else LIGHT
        palette = QPalette(QColor(c.field), QColor(c.window))
        role = QPalette.ColorRole
        for roles, colour in (
            ((role.Base,), c.card),
            ((role.Text, role.WindowText, role.ButtonText, role.HighlightedText), c.ink),
            ((role.Highlight,), c.chosen),
            ((role.Link,), c.accent),
            ((role.PlaceholderText,), c.faint),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        self._app.setPalette(palette)
        sheet = Template(_sheet("style"))
        self._app.setStyleSheet(sheet.substitute(asdict(c), icons=(RESOURCES / "icons").as_posix()))
        self.changed.emit()

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.changed.emit()

    @property
    def zoom(self) -> float:
        """Of the type and markers in plots. Lines thicken by its square."""
        return 1.35 if self.presenting and not self.print_ratio else 1.0

    @property
    def large_type(self) -> str:
        return _sheet("presenting") if self.presenting else ""

    def print_with(self, ratio: float | None, scheme: Colours = LIGHT) -> None:
        """Restyles the plots, but not the window, which is not repainted meanwhile."""
        self.print_ratio, self.colours = ratio, scheme
        self.changed.emit()


@cache
def _sheet(name: str) -> str:
    return (RESOURCES / f"{name}.qss").read_text(encoding="utf-8")


@cache
def theme() -> Theme:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return Theme(app)


def colours() -> Colours:
    return theme().colours


def class_colour(k: int) -> str:
    return colours().classes[k % len(colours().classes)]


def font(pixels: int, bold: bool = False) -> QFont:
    result = QFont("Inter")
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def tint(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: str | QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    # A cosmetic pen is measured in device pixels.
    result = QPen(
        QColor(colour),
        width
        * theme().zoom ** 2
        * (theme().print_ratio or QApplication.primaryScreen().devicePixelRatio()),
    )
    result.setCosmetic(True)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes:
        result.setDashPattern(list(dashes))
    return result


@cache
def _phosphor() -> Any:
    """Left to itself, QtAwesome loads a dozen fonts, and on Windows installs them too."""
    folder = Path(qtawesome.__file__).parent / "fonts"
    files = (next(folder.glob(f"phosphor*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("ph", *files, str(folder)))


def icon(name: str, colour: str = "") -> QIcon:
    """One of the Phosphor icons."""
    c = colours()
    made: QIcon = _phosphor().icon(
        f"ph.{name}", color=colour or c.ink, color_on=colour or c.accent, color_disabled=c.faint
    )
    return made
