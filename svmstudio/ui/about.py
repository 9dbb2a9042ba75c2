"""The About box, with the licence of everything that the app is built from."""

from importlib.metadata import version

from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from svmstudio import __version__
from svmstudio.licences import licences
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.widgets import button, column, label, row

_TERMS = (
    "Support vector machines that follow your hand, solved exactly with quadprog {}.\n"
    "Free software under the GNU General Public License, version 3 or later, with no warranty."
)


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About SVM Studio")
        logo, self.parts, self.text = label(), ComboBox("Part"), QPlainTextEdit(readOnly=True)
        logo.setPixmap(QApplication.windowIcon().pixmap(72, 72))
        self.title, texts = label(f"SVM Studio {__version__}", "figure"), licences()
        self.text.setAccessibleName("Licence")
        self.parts.currentTextChanged.connect(lambda name: self.text.setPlainText(texts[name]))
        self.parts.addItems(list(texts))
        terms = label(_TERMS.format(version("quadprog")), "muted")
        head = row(logo, column(None, self.title, terms, None, spacing=2), None, spacing=14)
        choice = row(
            label("Licence of", "muted"),
            self.parts,
            button("Close", "", self.accept, ""),
            spacing=8,
        )
        choice.setStretch(1, 1)
        layout = column(head, self.text, choice, spacing=12)
        layout.setStretch(1, 1)
        layout.setContentsMargins(18, 18, 18, 14)
        self.setLayout(layout)
        self.resize(720, 500)
