"""The commands that export a figure or a report."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from svmstudio.data.dataset import DataError
from svmstudio.jobs.lane import Post, Report
from svmstudio.project.problems import explain
from svmstudio.project.project import Examined, examine
from svmstudio.ui.figures.dialog import FigureDialog
from svmstudio.ui.figures.render import plots_in
from svmstudio.ui.figures.report import report_html, write_report
from svmstudio.ui.saving import ask_where
from svmstudio.ui.session import Session
from svmstudio.ui.task import Task
from svmstudio.ui.workspaces import Workspaces


class Exports(QObject):
    def __init__(self, pages: Workspaces, session: Session, post: Post) -> None:
        super().__init__(pages)
        self._pages, self._session, self.task = pages, session, Task("report", post)
        self.dialog: FigureDialog | None = None

    def figure(self) -> None:
        def plots() -> list[QWidget]:
            return sorted(plots_in(self._pages.current), key=lambda p: -p.width() * p.height())

        if not plots():
            self._pages.tell("There is no plot on show to export.")
            return
        self.dialog = FigureDialog(self._pages, plots)
        self.dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.dialog.open()

    def report(self, suffix: str) -> None:
        pages, known = self._pages, self._session.path
        if not (path := ask_where(pages, "Save the report", f"report.{suffix}", suffix.upper())):
            return
        project, predicted = pages.project(), pages.predict.reported

        def arrived(report: Report[list[Examined | str]]) -> None:
            try:
                if report.error is not None:
                    raise DataError(explain(report.error))
                if report.result is not None:
                    title = known.stem if known else project.document.title
                    write_report(report_html(project, report.result, title, predicted), path)
                    pages.tell(f"Saved {path.name}.")
            except DataError as error:
                pages.tell(f"{path.name} could not be saved. {error}", True)

        self.task.start("Writing the report", lambda _: examine(project.document), arrived)
