"""The import dialog's view of the cells, with what each column will be."""

from svmstudio.data.importing import Reading
from svmstudio.data.table import Role
from svmstudio.data.words import is_gap
from svmstudio.ui.grid import Cell, Content

_UNUSED = Role.IGNORED, Role.IDENTIFIER, Role.GROUP


def role_cell(reading: Reading, column: int) -> Cell:
    if column == reading.plan.target:
        return Cell("Target", ink="accent")
    role = reading.plan.roles[column]
    return Cell(role.value, ink="faint" if role == Role.IGNORED else "muted")


def preview(reading: Reading) -> Content:
    table, plan = reading.table, reading.plan
    order = column_order(reading)
    marks = {mark.casefold() for mark in plan.marks or ()}

    def cell(row: int, place: int) -> Cell:
        text, role = table.cell(row, column := order[place]), plan.roles[order[place]]
        ground = "hint" if column == plan.target else ""
        if role != Role.NUMBER:
            return Cell(text, ink="faint" if role in _UNUSED else "ink", ground=ground)
        if is_gap(text) or text.casefold() in marks:
            return Cell(text, True, "faint", ground, help="Missing")
        if (value := table.values[row, column]) != value:
            return Cell(text, True, "bad", "warning", help="Not a number, so it counts as missing.")
        return Cell(f"{value:.10g}", True, ground=ground)

    def heading(place: int) -> str:
        return f"{table.titles[order[place]]}\n{role_cell(reading, order[place]).text}"

    return Content(len(table), len(order), cell, heading, lambda row: str(table.lines[row]))


def column_order(reading: Reading) -> list[int]:
    """What describes the samples comes first, where thousands of genes cannot hide it."""
    width, described = len(reading.table.names), reading.table.described
    return [*range(width - described, width), *range(width - described)]
