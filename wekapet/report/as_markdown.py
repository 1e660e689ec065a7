"""A report as Markdown, with its figures in figures/ beside it."""

import re
from collections.abc import Sequence

from wekapet.errors import printable
from wekapet.report.document import Block, Code, Heading, Paragraph, Picture, Table

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|$~#]|:(?=//)|(?<=www)\.")
_LIST_START = re.compile(r"^(\d*)([-+=.)])(?=\s)")


def _text(text: str) -> str:
    return _LIST_START.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", printable(text)))


def as_markdown(title: str, blocks: Sequence[Block]) -> str:
    return "\n\n".join([f"# {_text(title)}", *map(markdown_block, blocks)]) + "\n"


def markdown_block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_text(text)}"
        case Paragraph(text, strong):
            return f"**{_text(text)}**" if strong else _text(text)
        case Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}\n{printable(text)}\n{fence}"
        case Picture(name, caption, _):
            return f"![{name}](figures/{name}.svg)\n\n{_text(caption)}"
        case Table():
            return "\n\n".join([f"### {_text(block.title)}", grid(block), *map(_text, block.notes)])


def grid(table: Table) -> str:
    rows = [
        [_text(name) for name in table.header],
        [":--", *[":--" if table.prose else "--:"] * (len(table.header) - 1)],
        *(
            [f"**{_text(str(c))}**" if c.strong else _text(str(c)) for c in row]
            for row in table.rows
        ),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
