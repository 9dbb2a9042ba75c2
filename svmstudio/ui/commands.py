"""Every menu command, in one table."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

from svmstudio.ui.explore.workspace import Explore
from svmstudio.ui.files import Files

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    name: str
    menu: str
    text: str
    run: Callable[[], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    glyph: str = ""  # those that have one also sit above the canvas
    starts_group: bool = False


def commands(explore: Explore, files: Files, close: Callable[[], object]) -> list[Command]:
    editor, bench, panes = explore.editor, explore.bench, explore.panes

    def clear() -> None:
        editor.apply("Clear", editor.document.cleared())

    def select_all() -> None:
        bench.selection = bench.data.ids
        explore.toolbar.buttons["Move"].click()
        panes.repaint_all()

    def delete() -> None:
        bench.edit("Erase points", bench.data.without_rows(bench.selected))
        bench.deselect()

    def relabel() -> None:
        bench.edit("Relabel points", bench.data.relabelled(bench.selected, bench.brush))

    def escape() -> None:
        for canvas in panes.canvases:
            canvas.cancel()
        if explore.models.fraction is not None:
            explore.models.stop()

    def next_model() -> None:
        panes.activate(editor.document.active + 1)

    return [
        Command("open", "&File", "&Open…", files.choose_and_open, (_Key.Open,)),
        Command("save", "&File", "&Save Points As…", files.save_as, (_Key.Save,)),
        Command("quit", "&File", "&Quit", close, ("Ctrl+Q",), starts_group=True),
        Command("undo", "&Edit", "&Undo", editor.undo, (_Key.Undo,), "arrow-u-up-left"),
        Command(
            "redo", "&Edit", "&Redo", editor.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), "arrow-u-up-right"
        ),
        Command("select", "&Edit", "Select &All", select_all, (_Key.SelectAll,), starts_group=True),
        Command("delete", "&Edit", "&Delete Selected Points", delete, ("Del", "Backspace")),
        Command("relabel", "&Edit", "Give Selected Points the Chosen C&lass", relabel, ("Ctrl+L",)),
        Command("escape", "&Edit", "Deselect, or &Stop Fitting", escape, ("Esc",)),
        Command("clear", "&Edit", "&Clear the Canvas", clear, (_Key.New,), "trash", True),
        Command(
            "zoom-in", "&View", "Zoom &In", lambda: panes.active.zoom(1.3), ("Ctrl++", "Ctrl+=")
        ),
        Command("zoom-out", "&View", "Zoom &Out", lambda: panes.active.zoom(1 / 1.3), ("Ctrl+-",)),
        Command(
            "fit",
            "&View",
            "Show &All Points",
            lambda: panes.active.show_all(),
            ("Ctrl+0",),
            "corners-out",
        ),
        Command("pin", "&View", "&Pin and Compare", explore.model.pin.click, ("Ctrl+D",), "", True),
        Command("next", "&View", "&Next Pinned Model", next_model, ("Ctrl+]",)),
    ]
