"""One control for each kind of parameter."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, cast

from PySide6.QtCore import QEvent, QLocale, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QStandardItem,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QLineEdit,
    QListView,
    QSlider,
    QStyledItemDelegate,
    QWidget,
)

from svmstudio.data.dataset import Dataset
from svmstudio.data.numbers import decimal_mark, parse_number
from svmstudio.engine.parameters import (
    MOST_TYPED,
    Choice,
    ClassChoice,
    Number,
    Option,
    Parameter,
    PerClass,
    PerFeature,
    SettingError,
)
from svmstudio.ui.theme import font
from svmstudio.ui.widgets import RIGHT, ElidedLabel, column, label, row, tip

LABEL_WIDTH = 72
_TICKS = 1000
_FAULT_MS = 6000
_HANDLE = 14  # pixels


class Control(QWidget):
    edited = Signal(object)
    grabbed = Signal()
    released = Signal()

    def show_value(self, value: Any, automatic: float | None) -> None:
        """`automatic` is what a value of None currently stands for, if that is known."""


def _caption(text: str, help_: str, width: int = LABEL_WIDTH) -> ElidedLabel:
    caption = ElidedLabel(text, "muted")
    if width == LABEL_WIDTH:
        caption.setProperty("span", "label")
    else:
        caption.setFixedWidth(width)
    caption.setProperty("explained", True)
    caption.setToolTip(tip(help_))
    return caption


def captioned(text: str, help_: str, widget: QWidget, width: int = LABEL_WIDTH) -> QWidget:
    line = QWidget()
    line.setToolTip(tip(help_))
    line.setLayout(row(_caption(text, help_, width), widget))
    widget.setAccessibleName(widget.accessibleName() or text)
    return line


class ComboBox(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores style sheets
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the pointer


class SearchBox(ComboBox):
    """For lists of any length. Typing narrows the list to the entries that contain the text."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._entries, self._names = QStringListModel(self), list[str]()
        self.setModel(self._entries)
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        search = QCompleter(self._entries, self)
        search.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        search.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(search)
        for view in (self.view(), search.popup()):
            cast(QListView, view).setUniformItemSizes(True)
        self._box = cast(QLineEdit, self.lineEdit())
        self._box.editingFinished.connect(self._show_current)
        self.currentIndexChanged.connect(self._show_current)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self._box, self._box.selectAll)  # once the click is over

    def offer(self, names: Sequence[str], index: int) -> None:
        if list(names) != self._names:
            self._names = list(names)
            self._entries.setStringList(self._names)
        self.setCurrentIndex(index)
        self._show_current()

    def _show_current(self) -> None:
        self._box.setText(self.itemText(self.currentIndex()))
        self._box.setCursorPosition(0)


class _Slider(QSlider):
    """A gesture runs from press to release, whether the press was on the handle or the groove."""

    grabbed = Signal()
    released = Signal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.grabbed.emit()
        if event.button() == Qt.MouseButton.LeftButton:  # jump to the click, then drag from there
            span, reach = self.width() - _HANDLE, event.position().x() - _HANDLE / 2
            if abs(reach - span * self.value() / self.maximum()) > _HANDLE / 2:
                self.setValue(round(self.maximum() * reach / span))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.released.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _short(value: float) -> str:
    if float(value).is_integer() and abs(value) < 1e6:
        return f"{value:.0f}"
    return re.sub(
        r"e\+?(-?)0?",
        r"e\1",
        f"{value:.{4 if abs(value) >= 0.1 else 3}g}"
        if abs(value) >= 1e-3
        else f"{value:.1e}".replace(".0e", "e"),
    )


class _NumberBox(QLineEdit):
    """Emits only numbers that the parameter allows, and says what is wrong with the others."""

    entered = Signal(float)

    def __init__(self, parameter: Number, name: str) -> None:
        super().__init__()
        self._parameter = parameter
        self.fault = label(style="fault", wrap=True)
        self.fault.hide()
        self.setAccessibleName(name)
        self.setAlignment(RIGHT)
        self.setProperty("span", "number")
        self.editingFinished.connect(self._finish)
        self._value: float | None = None

    def show_number(self, value: float | None) -> None:
        if value != self._value:
            self.fault.hide()
        if value != self._value or not self.isModified():
            self._value = value
            if (text := "" if value is None else _short(value)) != self.text():  # keeps a selection
                self.setText(text)
                self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.fault.hide()
        super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        keys = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if keys and self.isModified():
            self.setModified(False)
            self.show_number(self._value)
        return super().event(event)

    def _finish(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        local = QLocale().decimalPoint() if "," in text else "."
        value = parse_number(text, decimal_mark([text]) or ("," if local == "," else "."))
        self.setModified(False)
        self.show_number(self._value)
        try:
            if value is None:
                raise SettingError(f"“{text[:20]}” is not a number.")
            self._parameter.check(value)
        except SettingError as error:
            self.fault.setText(re.sub(r"^\w+ must", "It must", str(error)))
            self.fault.show()
            QTimer.singleShot(_FAULT_MS, self.fault, self.fault.hide)
        else:
            self.fault.hide()
            self.entered.emit(value)


class NumberControl(Control):
    def __init__(self, parameter: Number) -> None:
        super().__init__()
        self._parameter = parameter
        self._shown: float | None = None
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(parameter.label)
        counts = parameter.whole and not parameter.log
        self.slider.setRange(0, int(parameter.high - parameter.low) if counts else _TICKS)
        self.slider.setSingleStep(1 if counts else 10)
        self.slider.setPageStep(1 if counts else 100)
        self.slider.valueChanged.connect(lambda tick: self._emit(self._value_at(tick)))
        self.slider.grabbed.connect(self.grabbed)
        self.slider.released.connect(self.released)
        self.box = _NumberBox(parameter, f"{parameter.label} value")
        self.box.entered.connect(self._emit)
        self.setToolTip(tip(parameter.help))
        layout = column(
            row(_caption(parameter.label, parameter.help), self.slider, self.box), spacing=2
        )
        self.automatic, self._aside = QCheckBox("Automatic"), label(style="small")
        if not parameter.automatic and parameter.aside(parameter.high):
            layout.addLayout(row(None, self._aside))
        if parameter.automatic:
            self.automatic.setToolTip(tip(f"Use {parameter.automatic}."))
            self.automatic.clicked.connect(self._toggle)
            below = row(self.automatic, None, self._aside)
            below.setContentsMargins(LABEL_WIDTH + 6, 0, 2, 0)
            layout.addLayout(below)
        layout.addWidget(self.box.fault)
        self.setLayout(layout)

    def show_value(self, value: Any, automatic: float | None) -> None:
        self._shown = shown = automatic if value is None else value
        self.automatic.setChecked(value is None)
        self.box.show_number(shown)
        self._aside.setText("" if shown is None else self._parameter.aside(shown))
        if shown is not None and shown != self._value_at(self.slider.value()):
            self.slider.blockSignals(True)
            self.slider.setValue(self._tick_of(shown))
            self.slider.blockSignals(False)

    def _toggle(self, automatic: bool) -> None:
        self.edited.emit(None if automatic else float(f"{self._shown or 1:.4g}"))

    def _emit(self, value: float) -> None:
        self.edited.emit(round(value) if self._parameter.whole else value)

    def _value_at(self, tick: int) -> float:
        p, share = self._parameter, tick / self.slider.maximum()
        value = p.low * (p.high / p.low) ** share if p.log else p.low + (p.high - p.low) * share
        value = min(float(f"{value:.3g}"), p.high)
        return round(value) if p.whole else value

    def _tick_of(self, value: float) -> int:
        p = self._parameter
        value = min(max(value, p.low), p.high)
        if p.log:
            return round(self.slider.maximum() * math.log(value / p.low) / math.log(p.high / p.low))
        return round(self.slider.maximum() * (value - p.low) / (p.high - p.low))


class ChoiceControl(Control):
    def __init__(self, parameter: Choice) -> None:
        super().__init__()
        self._keys: dict[int, Any] = {}
        self.box, group = ComboBox(parameter.label), ""
        for option in parameter.options:
            if option.group != group:
                group = option.group
                self._add_heading(group)
            self._keys[index := self.box.count()] = option.key
            self.box.addItem(option.label)
            self.box.setItemData(index, tip(option.help), Qt.ItemDataRole.ToolTipRole)
        self.box.activated.connect(lambda index: self.edited.emit(self._keys[index]))
        self.setToolTip(tip(parameter.help))
        self.setLayout(row(_caption(parameter.label, parameter.help), self.box))

    def _add_heading(self, text: str) -> None:
        heading = QStandardItem(text.upper())
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setFont(font(10, bold=True))
        cast(QStandardItemModel, self.box.model()).appendRow(heading)

    def show_value(self, value: Any, automatic: float | None) -> None:
        self.box.setCurrentIndex(next((i for i, key in self._keys.items() if key == value), -1))


class PerClassControl(Control):
    def __init__(self, parameter: PerClass, classes: Mapping[int, str]) -> None:
        super().__init__()
        self._values: Mapping[int, float] = {}
        self.boxes: dict[int, _NumberBox] = {}
        self.setToolTip(tip(parameter.help))
        layout = column(spacing=4)
        layout.setContentsMargins(LABEL_WIDTH + 6, 0, 0, 0)
        for k, name in classes.items():
            title = f"{parameter.label} of {name}"
            self.boxes[k] = box = _NumberBox(parameter.each, title)
            box.entered.connect(lambda value, k=k: self.edited.emit({**self._values, k: value}))
            layout.addLayout(row(ElidedLabel(title, "muted"), None, box))
            layout.addWidget(box.fault)
        self.setLayout(layout)

    def show_value(self, value: Any, automatic: float | None) -> None:
        self._values = value
        for k, box in self.boxes.items():
            box.show_number(value.get(k, 1.0))


def subjects(parameter: Parameter, data: Dataset) -> Mapping[int, str] | None:
    """The classes or features that a parameter's control lists, if any."""
    if isinstance(parameter, PerFeature):
        return dict(enumerate(data.features)) if len(data.features) <= MOST_TYPED else {}
    if isinstance(parameter, ClassChoice):
        return {k: name for k, name in data.classes.items() if data.training_counts[k]}
    return data.classes if isinstance(parameter, PerClass) else None


def control_for(parameter: Parameter, names: Mapping[int, str]) -> Control | None:
    """None for a parameter that is set elsewhere, such as a dragged bias."""
    if isinstance(parameter, Number):
        return NumberControl(parameter)
    if isinstance(parameter, ClassChoice):
        options = tuple(Option(k, name) for k, name in names.items())
        return ChoiceControl(Choice(**vars(parameter), options=options))
    if isinstance(parameter, Choice):
        return ChoiceControl(parameter)
    return PerClassControl(parameter, names) if isinstance(parameter, PerClass) else None
