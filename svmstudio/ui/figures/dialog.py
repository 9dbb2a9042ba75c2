"""Choose a plot and its size, see it, and save or copy it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QSpinBox, QWidget

from svmstudio.data.dataset import DataError
from svmstudio.data.export import replacing
from svmstudio.ui.controls import ComboBox, captioned
from svmstudio.ui.figures.render import MOST_PIXELS, Size, image_of, rendered_as
from svmstudio.ui.saving import ask_where
from svmstudio.ui.widgets import Card, Notice, button, column, label, row

_PREVIEW = 620, 440
_FORMATS = {
    "png": "For slides and documents.",
    "pdf": "Sharp at any size, for journals.",
    "svg": "Can be edited in a drawing program.",
}


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, plots: Callable[[], list[QWidget]]) -> None:
        """`plots` gives those on show, which a fit that ends meanwhile may replace."""
        super().__init__(parent)
        self.setWindowTitle("Export a figure")
        self._plots, usual = plots, Size()
        self.which, self.preview, self.notice = ComboBox("Plot"), QLabel(), Notice()
        self.which.addItems([plot.accessibleName() for plot in plots()])
        self.preview.setFixedSize(*_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.boxes, self._pixels, side = list[QSpinBox](), label(style="small"), Card("Figure")
        side.hold(captioned("Plot", "One of those that are on show.", self.which))
        for name, value, low, high, unit, help_ in (
            ("Width", usual.width, 60, 600, " mm", "A journal's column is about 85 mm."),
            ("Height", usual.height, 45, 600, " mm", "With the legend."),
            ("Resolution", usual.dpi, 72, 1200, " dpi", "For PNG and the clipboard."),
        ):  # fmt: skip
            self.boxes.append(box := QSpinBox())
            box.setRange(low, high)
            box.setValue(int(value))
            box.setSuffix(unit)
            box.setSingleStep(5)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._show)
            side.hold(captioned(name, help_, box))
        self.buttons = {
            key: button(f"Save as {key.upper()}…", text, partial(self._save, key), "")
            for key, text in _FORMATS.items()
        }
        self.buttons["copy"] = button(
            "Copy", "To paste into a slide or a document.", self._copy, ""
        )
        side.hold(self._pixels, None, self.notice, *self.buttons.values())
        side.setFixedWidth(290)
        layout = row(
            self.preview,
            column(side, row(None, button("Close", "", self.reject, "")), spacing=8),
            spacing=12,
        )
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.which.activated.connect(self._show)
        self._show()

    @property
    def _size(self) -> Size:
        return Size(self.boxes[0].value(), self.boxes[1].value(), self.boxes[2].value())

    def _present(self) -> QWidget | None:
        plots, at, name = self._plots(), self.which.currentIndex(), self.which.currentText()
        named = (plot for plot in (*plots[at:], *plots) if plot.accessibleName() == name)
        if (plot := next(named, None)) is None:
            self.preview.clear()
            self.notice.say("That plot is no longer on show. Choose another.", serious=True)
        return plot

    def _show(self) -> None:
        if (plot := self._present()) is None:
            return
        size, ratio = self._size, self.devicePixelRatioF()
        scale = min(_PREVIEW[0] / size.units.width(), _PREVIEW[1] / size.units.height())
        picture = QPixmap.fromImage(
            image_of(plot, Size(size.width, size.height, int(96 * scale * ratio)))
        )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
        width, height = size.pixels.width(), size.pixels.height()
        fits = width * height <= MOST_PIXELS
        self._pixels.setText(f"{width:,} × {height:,} pixels" + ", which is too many" * (not fits))
        for key in ("png", "copy"):
            self.buttons[key].setEnabled(fits)
        self.notice.say("")

    def _copy(self) -> None:
        if plot := self._present():
            QApplication.clipboard().setImage(image_of(plot, self._size))
            self.notice.say("Copied.")

    def _save(self, suffix: str) -> None:
        path = ask_where(self, "Save the figure", f"figure.{suffix}", suffix.upper())
        if path and (plot := self._present()):
            try:
                with replacing(path) as file:
                    file.write(rendered_as(suffix, plot, self._size))
            except DataError as error:
                self.notice.say(f"{path.name} could not be saved. {error}", serious=True)
            else:
                self.notice.say(f"Saved {path.name}.")
