"""A report as one page that needs nothing else."""

import base64
from collections.abc import Sequence
from html import escape

from wekapet.errors import printable
from wekapet.report.document import Block, Cell, Code, Heading, Paragraph, Picture, Table

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
  max-width: 68rem; margin: 0 auto; padding: 1rem 1.25rem 4rem; }
h1 { font-size: 1rem; font-weight: 600; color: #555; margin-top: 1.5rem; }
h2 { margin-top: 3rem; border-bottom: 1px solid #ccc; }
h3 { font-size: 1rem; margin: 2rem 0 .4rem; }
p, figcaption { max-width: 48rem; overflow-wrap: anywhere; }
p.lead { font-size: 1.45rem; font-weight: 650; line-height: 1.3; }
p.note, figcaption { font-size: .875rem; color: #555; margin: .4rem 0; }
summary { cursor: pointer; color: #005a8d; }
p.warning { border-left: 4px solid #b45309; background: #fdf6ec; padding: .4rem .75rem; }
nav { margin-top: 1.5rem; }
nav a { margin-right: 1rem; color: #005a8d; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums;
  border-block: 2px solid #333; }
th, td { padding: .2rem .55rem; text-align: right; white-space: nowrap; background: #fff; }
thead th { border-bottom: 1px solid #333; }
tbody tr:nth-child(even) > * { background: #f3f5f7; }
tr > :first-child { text-align: left; position: sticky; left: 0; }
tbody th { font-weight: 400; }
.prose td, .prose th { text-align: left; vertical-align: top; white-space: normal; }
.prose td:last-child { min-width: 12rem; overflow-wrap: anywhere; }
.mark { display: inline-block; width: 1.1em; }
figure { display: inline-block; vertical-align: top; max-width: 100%; margin: 1rem 1rem 1rem 0; }
figcaption { width: 0; min-width: 100%; }
@media (max-width: 32rem) { th, td { padding: .2rem .3rem; } tbody th { white-space: normal; } }
img { max-width: 100%; }
pre { background: #f3f5f7; padding: .75rem; white-space: pre-wrap; overflow-wrap: anywhere; }
"""
# A screen is further from the eye than paper, for which the figures are sized.
_PIXELS_PER_INCH = 140
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def _text(text: str) -> str:
    return escape(printable(text))


def as_html(title: str, blocks: Sequence[Block]) -> str:
    headings = [at for at, block in enumerate(blocks) if isinstance(block, Heading)]
    parts = [_block(block, at) for at, block in enumerate(blocks)]
    links = [
        f'<a href="#s{at}">{_text(block.text)}</a>'
        for at, block in enumerate(blocks)
        if isinstance(block, Heading)
    ]
    parts.insert(headings[0], f"<nav>{' '.join(links)}</nav>")
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f'<link rel="icon" href="data:,">\n<title>{_text(title)}</title>',
            f"<style>{_STYLE}</style>\n<h1>{_text(title)}</h1>",
            *parts,
            "</html>\n",
        ]
    )


def as_fragment(blocks: Sequence[Block]) -> str:
    """For a notebook, which has a style of its own."""
    return "\n".join(_block(block, at) for at, block in enumerate(blocks))


def _block(block: Block, at: int) -> str:
    match block:
        case Heading(text):
            return f'<h2 id="s{at}">{_text(text)}</h2>'
        case Paragraph(text, strong=False) if text.startswith("Warning. "):
            return f'<p class="warning">{_text(text)}</p>'
        case Paragraph(text, strong):
            return f'<p class="lead">{_text(text)}</p>' if strong else f"<p>{_text(text)}</p>"
        case Code(text):
            return f"<pre>{_text(text)}</pre>"
        case Picture(_, caption, figure):
            from wekapet.report.figures import bytes_of

            image = base64.b64encode(bytes_of(block, "svg")).decode()
            return (
                f'<figure><img width="{figure.get_figwidth() * _PIXELS_PER_INCH:.0f}" '
                f'alt="{_text(caption)}" '
                f'src="data:image/svg+xml;base64,{image}">'
                f"<figcaption>{_text(caption)}</figcaption></figure>"
            )
        case Table():
            return _table(block)


def _table(table: Table) -> str:
    def content(cell: Cell, column: int) -> str:
        text, mark = cell.text, cell.mark
        text = f"<b>{_text(text)}</b>" if cell.strong else _text(text)
        return text + (
            f'<span class="mark">{mark}</span>' if column in table.marked_columns else ""
        )

    head = "".join(
        f'<th scope="col">{content(Cell(name), at)}</th>' for at, name in enumerate(table.header)
    )
    rows = [
        f'<tr><th scope="row">{_text(first.text)}</th>'
        + "".join(f"<td>{content(cell, at)}</td>" for at, cell in enumerate(rest, 1))
        + "</tr>"
        for first, *rest in table.rows
    ]
    kind = ' class="prose"' if table.prose else ""
    body = "\n".join(
        [
            f'<div class="scroll" tabindex="0"><table{kind}>',
            f"<thead><tr>{head}</tr></thead><tbody>",
            *rows,
            "</tbody></table></div>",
            *(f'<p class="note">{_text(note)}</p>' for note in (*table.notes, *table.advice)),
        ]
    )
    if table.is_too_large_to_read:
        size = f"{len(table.rows):,} rows and {len(table.header) - 1:,} columns"
        body = f"<details><summary>Show its {size}</summary>\n{body}</details>"
    return f"<h3>{_text(table.title)}</h3>\n{body}"
