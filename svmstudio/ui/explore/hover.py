"""The card that describes the point under the pointer."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from svmstudio.data.dataset import Dataset
from svmstudio.engine.overlays import figure
from svmstudio.project.analysis import Analysis
from svmstudio.ui.markers import swatch
from svmstudio.ui.theme import font
from svmstudio.ui.widgets import ElidedLabel, Sheet, column, label, row, shortened

_GAP = 16


class HoverCard(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("floating")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setMaximumWidth(340)
        self._area = parent
        self._marker, self._name, self._place = label(), ElidedLabel(), label(style="small")
        self._name.setFont(font(13, bold=True))
        self.sheet = Sheet()
        layout = column(row(self._marker, self._name, None, self._place), self.sheet, spacing=4)
        layout.setContentsMargins(10, 7, 10, 8)
        self.setLayout(layout)
        self.hide()

    def describe(self, data: Dataset, index: int, analysis: Analysis | None, near: QPoint) -> None:
        k = int(data.y[index])
        self._marker.setPixmap(swatch(k).pixmap(16, 16))
        number = (
            None if data.response is None else f"{data.target} {figure(data.response[index], 0)}"
        )
        self._name.setText(number or data.classes[k])
        names = [str(texts[index]) for texts in data.labels.values() if texts[index]]
        place = f"Row {data.ids[index] + 1}" if data.ids[index] >= 0 else ""
        if data.drawable:
            place = "({}, {})".format(*(figure(value, 0) for value in data.x[index]))
        self._place.setText(shortened(names[0], 24) if names else place)
        facts = analysis.row_facts(index) if analysis else []
        self.sheet.show_rows([(fact.label, fact.text[:24]) for fact in facts])
        self.adjustSize()
        x, y = near.x() + _GAP, near.y() + _GAP
        if x + self.width() > self._area.width():
            x = near.x() - _GAP - self.width()
        self.move(max(x, 0), max(min(y, self._area.height() - self.height()), 0))
        self.show()
        self.raise_()
