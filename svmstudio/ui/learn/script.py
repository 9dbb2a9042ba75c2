"""The lesson's text, and its steps one at a time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from svmstudio.project.lessons.classroom import Classroom
from svmstudio.project.lessons.lesson import lessons, quoted
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.widgets import Card, button, column, icon_button, row, scrolling


def _prose(style: str) -> QLabel:
    """For our own HTML. No text of the user's reaches a lesson."""
    text = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
    text.setObjectName(style)
    return text


class Script(QWidget):
    def __init__(self, room: Classroom) -> None:
        super().__init__()
        self._room = room
        self.contents = ComboBox("Lesson")
        self.contents.setObjectName("contents")
        self.contents.addItems([f"{k}. {each.title}" for k, each in enumerate(lessons(), 1)])
        self.contents.activated.connect(room.open)
        self.text, self.formula = _prose("prose"), _prose("formula")
        self.task, self.finding = _prose("task"), _prose("finding")
        self.formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.back = icon_button(
            self, "The step before", "caret-left", lambda: room.go_to(room.step_number - 1)
        )
        self.show_me = button(
            "Show me", "Do this step for me. Undo takes it back.", room.show_me, ""
        )
        self.next = button("", "", self._next, "primary")
        reading, self._steps = Card(), Card("Try")
        reading.body.setSpacing(10)
        self._page = scrolling(column(self.text, self.formula, None, spacing=10))
        reading.hold(self.contents, self._page)
        self._steps.header.addWidget(self.back)
        self._steps.body.setSpacing(8)
        self._steps.hold(self.task, self.finding, row(self.show_me, None, self.next))
        layout = column(reading, self._steps, spacing=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setProperty("span", "script")

    @property
    def _last_step(self) -> bool:
        return self._room.step_number + 1 == len(self._room.lesson.steps)

    def _next(self) -> None:
        room = self._room
        if self._last_step:
            room.open((room.number + 1) % len(lessons()))
        else:
            room.go_to(room.step_number + 1)

    def refresh(self) -> None:
        room = self._room
        lesson, step = room.lesson, room.step
        if self.contents.currentIndex() != room.number:
            self._page.verticalScrollBar().setValue(0)
        self.contents.setCurrentIndex(room.number)
        self.text.setText(lesson.text.replace("<p>", "<p style='line-height:112%'>"))
        self.formula.setText(lesson.formula.replace("‖", "&#8202;‖&#8202;"))
        self._steps.heading.setText(f"TRY · {room.step_number + 1} OF {len(lesson.steps)}")
        self.task.setText(step.task)
        self.finding.setText(quoted(step.finding, room.numbers()) if room.found else "")
        self.finding.setVisible(bool(self.finding.text()))
        self.back.setVisible(room.step_number > 0)
        ending = "Next lesson" if room.number + 1 < len(lessons()) else "First lesson"
        self.next.setText(ending if self._last_step else "Next")
