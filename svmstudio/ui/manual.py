"""The manual, offline: the pages of docs/, opened at the part about the panel in use."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QColor, QTextBlock, QTextCharFormat, QTextCursor, QTextTable
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from svmstudio import MANUAL
from svmstudio.ui.theme import colours, font, theme
from svmstudio.ui.widgets import column, row

_PAGE = "manual"
_HEADINGS = {1: 24, 2: 17}  # pixels, by level


def explained(panel: QWidget, place: str) -> None:
    """The place is a page, with the anchor of a heading if need be."""
    panel.setProperty(_PAGE, place)


def place_for(widget: QWidget | None) -> str:
    while widget is not None and not widget.property(_PAGE):
        widget = widget.parentWidget()
    return str(widget.property(_PAGE)) if widget else "guide.md"


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("SVM Studio manual")
        self._texts = {path.name: path.read_text(encoding="utf-8") for path in MANUAL.glob("*.md")}
        listed = re.findall(r"\]\((\w+\.md)\)", self._texts.pop("index.md"))
        self.pages, self.page = list(dict.fromkeys(listed)), ""
        self.search, self.contents, self.browser = QLineEdit(), QListWidget(), QTextBrowser()
        self.search.setPlaceholderText("Search")
        self.search.setAccessibleName("Search the manual")
        self.contents.setAccessibleName("Pages")
        self.contents.addItems([self._texts[page].partition("\n")[0][2:] for page in self.pages])
        self.contents.setGridSize(QSize(200, 32))
        for widget in (self.search, self.contents):
            widget.setFixedWidth(210)
        self.browser.setOpenLinks(False)
        self.browser.document().setDocumentMargin(18)
        self.browser.document().setBaseUrl(QUrl.fromLocalFile(f"{MANUAL}/"))
        self.browser.anchorClicked.connect(
            lambda url: self.go(f"{url.fileName()}#{url.fragment()}")
        )
        self.contents.currentRowChanged.connect(lambda index: self._show(self.pages[index]))
        self.search.textEdited.connect(self._narrow)
        self.search.returnPressed.connect(self._find)
        layout = row(column(self.search, self.contents), self.browser, spacing=10)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)
        self.resize(1040, 660)
        theme().changed.connect(self._restyle)

    def go(self, place: str) -> None:
        page, _, part = place.partition("#")
        if page in self.pages:
            self.contents.setCurrentRow(self.pages.index(page))
        found = (
            b for b in self._blocks() if b.blockFormat().headingLevel() and anchor(b.text()) == part
        )
        block = next(found, self.browser.document().begin())
        self.browser.setTextCursor(QTextCursor(block))
        self.browser.document().size()  # which lays all of it out
        top = self.browser.document().documentLayout().blockBoundingRect(block).top()
        self.browser.verticalScrollBar().setValue(int(top) - 30)

    def _narrow(self, text: str) -> None:
        having = [
            k for k, page in enumerate(self.pages) if text.lower() in self._texts[page].lower()
        ]
        for k in range(len(self.pages)):
            self.contents.setRowHidden(k, k not in having)
        if having and self.contents.currentRow() not in having:
            self.contents.setCurrentRow(having[0])
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()

    def _find(self) -> None:
        if not self.browser.find(self.search.text()):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.search.text())

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.browser.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _restyle(self) -> None:
        if self.page and not theme().print_ratio:
            self._show(self.page)

    def _show(self, page: str) -> None:
        """Qt reads the Markdown, but sets it too tightly to read."""
        self.page, document = page, self.browser.document()
        document.setDefaultFont(font(14))
        document.setMarkdown(self._texts[page])
        for block in self._blocks():
            cursor, shape = QTextCursor(block), block.blockFormat()
            if not cursor.currentTable() and not shape.nonBreakableLines():
                shape.setLineHeight(125, shape.LineHeightTypes.ProportionalHeight.value)
                shape.setTopMargin(22 if shape.headingLevel() > 1 else 3 if block.textList() else 9)
                cursor.setBlockFormat(shape)
            if size := _HEADINGS.get(shape.headingLevel()):
                look = QTextCharFormat()
                look.setFont(font(size, bold=True))
                cursor.movePosition(
                    QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
                )
                cursor.setCharFormat(look)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                rules = table.format().toTableFormat()
                rules.setCellPadding(6)
                rules.setBorderCollapse(True)
                rules.setBorder(1)
                rules.setCellSpacing(0)
                rules.setBorderBrush(QColor(colours().edge))
                rules.setAlignment(Qt.AlignmentFlag.AlignLeft)
                table.setFormat(rules)
        if self.search.text():
            self.browser.find(self.search.text())
