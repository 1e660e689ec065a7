"""Tables in columns of plain text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text

from wekapet.errors import printable, visible
from wekapet.report.document import BOLD_MARKS, Cell, Table

PLAIN_WIDTH = 160


def fitted_tables(tables: Iterable[Table], width: int, has_bold: bool = False) -> Iterator[Table]:
    for table in (table for table in tables if table.rows):
        notes = [note for note in table.notes if has_bold or not note.startswith(BOLD_MARKS)]
        yield from replace(table, notes=notes).fitted(width, padding=3)


def tables_text(tables: Iterable[Table]) -> str:
    return "\n\n".join(
        "\n".join(
            map(visible, [table.title, *map(str, table_lines(table)), *table.notes, *table.advice])
        )
        for table in fitted_tables(tables, PLAIN_WIDTH)
    )


def table_lines(table: Table) -> Iterator[Text]:
    def shown(cell: Cell, column: int) -> str:
        needs_room = column in table.marked_columns and not cell.mark
        return printable(str(cell)) + ("  " if needs_room else "")

    rows = [[Cell(name) for name in table.header], *table.rows]
    texts = [[shown(cell, column) for column, cell in enumerate(row)] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for row, row_texts in zip(rows, texts, strict=True):
        line = Text()
        for column, (cell, text) in enumerate(zip(row, row_texts, strict=True)):
            space = " " * (widths[column] - cell_len(text))
            text = text + space if table.prose or column == 0 else space + text
            line.append(text + "  ", style="bold" if cell.strong else None)
        line.rstrip()
        yield line
        if row is rows[0]:
            yield Text(
                "─" * min(sum(widths) + 2 * len(widths) - 2, 80 if table.prose else 999),
                style="dim",
            )
