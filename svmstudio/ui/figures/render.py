"""Any plot as PNG, PDF or SVG: on white, at a size of its own, with its legend below it."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QRegion,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from svmstudio.ui.figures.svg import portable
from svmstudio.ui.markers import Key, paint_sample
from svmstudio.ui.theme import colours, font, theme
from svmstudio.ui.widgets import LEFT, shortened

_DPI, _INCH = 96, 25.4  # the screen's pixel is the unit of all drawing
_LINE, _MARGIN = 18, 6
MOST_PIXELS = 100_000_000


@dataclass(frozen=True)
class Size:
    width: float = 160  # mm
    height: float = 110
    dpi: int = 300

    @property
    def units(self) -> QSize:
        return QSize(round(self.width / _INCH * _DPI), round(self.height / _INCH * _DPI))

    @property
    def pixels(self) -> QSize:
        return QSize(round(self.width / _INCH * self.dpi), round(self.height / _INCH * self.dpi))


def plots_in(parent: QWidget) -> list[QWidget]:
    """A plot is any widget with a `key`, which is its legend."""
    return [
        each
        for each in parent.findChildren(QWidget)
        if isinstance(getattr(each, "key", None), list) and each.isVisible()
    ]


@contextmanager
def on_paper(ratio: float) -> Iterator[None]:
    """Light colours, and lines for a device with this many pixels to the screen's one."""
    style, before = theme(), theme().colours
    style.print_with(ratio)
    try:
        yield
    finally:
        style.print_with(None, before)


def _legend_lines(key: Key, width: int) -> list[list[tuple[Any, str, int]]]:
    metrics, lines = QFontMetrics(font(11)), list[list[tuple[Any, str, int]]]()
    for sample, name in key:
        entry = sample, (text := shortened(name, 48)), metrics.horizontalAdvance(text) + 32
        if not lines or sum(each[2] for each in (*lines[-1], entry)) > width:
            lines.append([])
        lines[-1].append(entry)
    return lines


def _paint(plot: Any, device: QPaintDevice, size: QSize) -> None:
    lines, before, limits = (
        _legend_lines(plot.key, size.width() - 2 * _MARGIN),
        plot.size(),
        (plot.minimumSize(), plot.maximumSize()),
    )
    area = QRect(QPoint(), size).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN - _LINE * len(lines))
    plot.setFixedSize(area.size().expandedTo(QSize(60, 60)))
    plot.grab(QRect(0, 0, 1, 1))  # which delivers the new size to a hidden widget too
    with QPainter(device) as painter:
        painter.fillRect(QRect(QPoint(), size + QSize(1, 1)), QColor("white"))
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        with getattr(plot, "for_export", nullcontext)():
            if isinstance(plot, QGraphicsView):
                plot.scene().render(painter, QRectF(area), QRectF(plot.rect()))
            else:
                plot.render(painter, area.topLeft(), QRegion(), QWidget.RenderFlag.DrawChildren)
        painter.setFont(font(11))
        for number, line in enumerate(lines):
            x, y = (
                (size.width() - sum(each[2] for each in line)) / 2 + 14,
                area.bottom() + (number + 0.7) * _LINE,
            )
            for sample, text, width in line:
                paint_sample(painter, sample, QPointF(x, y))
                painter.setPen(QColor(colours().ink))
                painter.drawText(
                    QRectF(x + 12, y - 9, width, 18),
                    int(LEFT | Qt.TextFlag.TextDontClip.value),
                    text,
                )
                x += width
    plot.setMinimumSize(limits[0])
    plot.setMaximumSize(limits[1])
    plot.resize(before)
    plot.updateGeometry()


def painted(plot: QWidget, size: Size) -> QImage:
    """Within `on_paper`."""
    image = QImage(size.pixels, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(size.dpi / _DPI)
    _paint(plot, image, size.units)
    image.setDevicePixelRatio(1)
    image.setDotsPerMeterX(round(1000 * size.dpi / _INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def image_of(plot: QWidget, size: Size) -> QImage:
    with on_paper(size.dpi / _DPI):
        return painted(plot, size)


@contextmanager
def buffer() -> Iterator[QBuffer]:
    held = QBuffer()
    held.open(QBuffer.OpenModeFlag.WriteOnly)
    yield held
    held.close()


def png(image: QImage) -> bytes:
    with buffer() as out:
        image.save(out, "PNG")  # type: ignore[call-overload]
    return bytes(out.data().data())


def pdf_writer(out: QBuffer, page: QPageSize, margin_mm: float) -> QPdfWriter:
    writer = QPdfWriter(out)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF(*[margin_mm] * 4))
    writer.setResolution(_DPI)
    writer.setCreator("SVM Studio")
    return writer


def rendered_as(suffix: str, plot: QWidget, size: Size) -> bytes:
    if suffix == "png":
        return png(image_of(plot, size))
    with on_paper(1.0), buffer() as out:
        if suffix == "pdf":
            page = QPageSize(
                QSizeF(size.width, size.height),
                QPageSize.Unit.Millimeter,
                "",
                QPageSize.SizeMatchPolicy.ExactMatch,
            )
            _paint(plot, pdf_writer(out, page, 0), size.units)
        else:
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(out)
            drawing.setResolution(_DPI)
            drawing.setSize(size.units)
            drawing.setViewBox(QRect(QPoint(), size.units))
            _paint(plot, drawing, size.units)
    data = bytes(out.data().data())
    return data if suffix == "pdf" else portable(data)
