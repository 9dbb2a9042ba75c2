"""Every menu command, in one table."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from svmstudio.ui.figures.exports import Exports
from svmstudio.ui.help import Help
from svmstudio.ui.session import Session
from svmstudio.ui.theme import theme
from svmstudio.ui.workspaces import Workspaces

_Key = QKeySequence.StandardKey
ABOVE_LESSONS = "figure", "undo", "redo", "fit"


@dataclass(frozen=True)
class Command:
    name: str
    menu: str
    text: str
    run: Callable[..., object]  # one that can be ticked is given its state
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    glyph: str = ""  # those that have one also sit above the canvas
    starts_group: bool = False
    on_canvas: bool = False  # it applies only in Explore
    ticked: bool | None = None


def commands(
    pages: Workspaces, session: Session, exports: Exports, helper: Help, close: Callable[[], object]
) -> list[Command]:
    explore, files, saver = pages.explore, pages.files, pages.saver
    editor, bench, panes = explore.editor, explore.bench, explore.panes

    def clear() -> None:
        editor.apply("Clear", editor.document.cleared())

    def select_all() -> None:
        bench.selection = bench.data.ids
        explore.toolbar.buttons["Move" if bench.data.drawable else "Select"].click()
        panes.repaint_all()

    def delete() -> None:
        if bench.data.drawable:
            bench.edit("Erase points", bench.data.without_rows(bench.selected))
        else:
            bench.edit("Exclude rows", bench.data.excluding_rows(bench.selected, True))
        bench.deselect()

    def relabel() -> None:
        bench.edit("Relabel points", bench.data.relabelled(bench.selected, bench.brush))

    def escape() -> None:
        for canvas in pages.board.panes.canvases:
            canvas.cancel()
        if pages.board.models.fraction is not None:
            pages.board.models.stop()

    def present(on: bool) -> None:
        theme().present(on)
        window, full = pages.window(), Qt.WindowState.WindowFullScreen
        window.setWindowState(window.windowState() | full if on else window.windowState() & ~full)

    def save_model() -> None:
        pages.go("Predict")
        pages.predict.save_model()

    def next_model() -> None:
        panes.activate(editor.document.active + 1)

    return [
        Command("open", "&File", "&Open…", files.choose_and_open, (_Key.Open,)),
        Command("settings", "&File", "&Import Settings…", files.reopen, ("Ctrl+I",)),
        Command("test", "&File", "Open &Test File…", files.choose_test_file),
        Command("save", "&File", "&Save Project", session.save, (_Key.Save,), starts_group=True),
        Command(
            "save-as",
            "&File",
            "Save Project &As…",
            lambda: session.save(ask=True),
            ("Ctrl+Shift+S",),
        ),
        Command("model", "&File", "Save &Model…", save_model),
        Command("figure", "&File", "Export a &Figure…", exports.figure, ("Ctrl+E",), "image", True),
        Command("html", "&File", "Report as &HTML…", lambda: exports.report("html")),
        Command("pdf", "&File", "Report as &PDF…", lambda: exports.report("pdf")),
        Command("csv", "&File", "Export Data as &CSV…", lambda: saver.export_as("csv")),
        Command("libsvm", "&File", "Export Data for &LIBSVM…", lambda: saver.export_as("libsvm")),
        Command("quit", "&File", "&Quit", close, ("Ctrl+Q",), starts_group=True),
        Command(
            "undo",
            "&Edit",
            "&Undo",
            lambda: pages.board.editor.undo(),
            (_Key.Undo,),
            "arrow-u-up-left",
        ),
        Command(
            "redo",
            "&Edit",
            "&Redo",
            lambda: pages.board.editor.redo(),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            "arrow-u-up-right",
        ),
        Command("paste", "&Edit", "&Paste a Table", files.paste, (_Key.Paste,), starts_group=True),
        Command("select", "&Edit", "Select &All", select_all, (_Key.SelectAll,), on_canvas=True),
        Command(
            "delete",
            "&Edit",
            "&Delete Selected Points",
            delete,
            ("Del", "Backspace"),
            on_canvas=True,
        ),
        Command(
            "relabel",
            "&Edit",
            "Give Selected Points the Chosen C&lass",
            relabel,
            ("Ctrl+L",),
            on_canvas=True,
        ),
        Command("escape", "&Edit", "Deselect, or &Stop Fitting", escape, ("Esc",)),
        Command("clear", "&Edit", "&Clear the Canvas", clear, (_Key.New,), "trash", True),
        Command(
            "zoom-in",
            "&View",
            "Zoom &In",
            lambda: pages.board.panes.active.zoom(1.3),
            ("Ctrl++", "Ctrl+="),
        ),
        Command(
            "zoom-out",
            "&View",
            "Zoom &Out",
            lambda: pages.board.panes.active.zoom(1 / 1.3),
            ("Ctrl+-",),
        ),
        Command(
            "fit",
            "&View",
            "Show &All Points",
            lambda: pages.board.panes.active.show_all(),
            ("Ctrl+0",),
            "corners-out",
        ),
        Command("pin", "&View", "&Pin and Compare", explore.model.pin.click, ("Ctrl+D",), "", True),
        Command("next", "&View", "&Next Pinned Model", next_model, ("Ctrl+]",)),
        Command(
            "space",
            "&View",
            "&3D View",
            explore.show_space,
            ("Ctrl+Shift+3",),
            "cube",
            on_canvas=True,
            ticked=False,
        ),
        Command("present", "&View", "P&resentation Mode", present, ("F5",), ticked=False),
        Command("help", "&Help", "&Help on This Panel", helper.open, ("F1",)),
        Command("manual", "&Help", "&Manual", lambda: helper.open("guide.md")),
        Command("lessons", "&Help", "&Lessons", lambda: pages.go("Learn")),
        Command("about", "&Help", "&About SVM Studio", helper.about, starts_group=True),
    ]
