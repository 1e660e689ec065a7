"""A report as a LaTeX document with booktabs tables, and its figures in figures/ beside it."""

import re
from collections.abc import Sequence

from wekapet.report.document import Block, Cell, Code, Heading, Paragraph, Picture, Table
from wekapet.trees.text import printable

_REPLACEMENTS = str.maketrans(
    {
        **{char: "\\" + char for char in "&%$#_{}"},
        **{char: f"{{{char}}}" for char in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "●": r"$\bullet$",
        "○": r"$\circ$",
        "−": r"$-$",
        "∞": r"$\infty$",
        "±": r"$\pm$",
        "×": r"$\times$",
        "≤": r"$\le$",
    }
)
_BEYOND_PDFTEX = re.compile(r"[^\x00-\u017e–—‘’“”…€]|[ĦħĸĿŀŉŦŧ]")
_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=18mm]{geometry}
\usepackage{iftex,booktabs,graphicx,array}
\ifPDFTeX
\usepackage[T1]{fontenc}
\usepackage{lmodern}
%s\else
\usepackage{fontspec}
\fi
\setlength{\parindent}{0pt}\setlength{\parskip}{6pt}\setlength{\tabcolsep}{3.5pt}
\newcommand{\sig}[1]{\makebox[0.8em][r]{#1}}
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\sloppy
"""
# About the characters of a table row that fit the page. \fit shrinks one that runs a little over.
_ROW_CHARACTERS = 138
_ROWS, _PROSE_ROWS = 60, 15


def _text(text: str, minus: str = "$-$") -> str:
    escaped = printable(text).translate(_REPLACEMENTS)
    # Two hyphens or commas would become one sign.
    return re.sub(r"([-,])(?=\1)", r"\1{}", re.sub(r"(?<![\w}-])-(?=\d)", minus, escaped))


def as_latex(title: str, blocks: Sequence[Block]) -> str:
    body = "\n\n".join([rf"\section*{{{_text(title)}}}", *map(_block, blocks)])
    # pdfLaTeX stops at a character that it does not know. LuaLaTeX and XeLaTeX print it.
    fallbacks = "".join(
        f"\\DeclareUnicodeCharacter{{{ord(char):04X}}}{{(U+{ord(char):04X})}}\n"
        for char in sorted(set(_BEYOND_PDFTEX.findall(body)))
    )
    return f"{_PREAMBLE % fallbacks}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return rf"\subsection*{{{_text(text)}}}"
        case Paragraph(text, strong):
            return rf"{{\large\bfseries {_text(text)}\par}}" if strong else _text(text)
        case Code(text):
            return rf"{{\raggedright\ttfamily\small {_breakable(text)}\par}}"
        case Picture(name, caption, figure):
            width = figure.get_figwidth()
            size = (
                f"width={min(width / 8, 1):.2f}\\linewidth,height=0.85\\textheight,keepaspectratio"
            )
            return (
                f"\\begin{{minipage}}{{\\linewidth}}\n\\includegraphics[{size}]{{figures/{name}.pdf}}"
                f"\n\n{{\\small {_text(caption)}}}\n\\end{{minipage}}\\bigskip"
            )
        case Table():
            return "\n\n".join(map(_table, block.fitted(_ROW_CHARACTERS, padding=2)))


def _breakable(text: str) -> str:
    return re.sub(r"(?<=[a-z])([./])(?=[A-Za-z])", r"\1\\allowbreak{}", _text(text, minus="-"))


def _table(table: Table) -> str:
    def content(cell: Cell, column: int) -> str:
        text, mark = cell.text, cell.mark
        text = _breakable(text) if table.prose else _text(text)
        text = rf"\textbf{{{text}}}" if cell.strong else text
        return text + (rf"\sig{{{_text(mark)}}}" if column in table.marked_columns else "")

    def row(cells: Sequence[Cell]) -> str:
        return " & ".join(content(cell, at) for at, cell in enumerate(cells)) + r" \\"

    count = len(table.header) - 1
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{0.98 - 0.19 * count:.2f}\linewidth}}"
    columns = "l" * count + wrapped if table.prose else "l" + "r" * count
    blocks = []
    # A tabular is right on LaTeX's first pass and pastes into any paper, but cannot span pages.
    per_page = _PROSE_ROWS if table.prose else _ROWS
    for first in range(0, len(table.rows), per_page):
        is_last = first + per_page >= len(table.rows)
        lines = [
            r"\begin{minipage}{\linewidth}\footnotesize",
            rf"\textbf{{{_text(table.title)}}}\par\smallskip",
            rf"\fit{{\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            row([Cell(name) for name in table.header]),
            r"\midrule",
            *map(row, table.rows[first : first + per_page]),
            r"\bottomrule",
            r"\end{tabular}}",
            *(rf"\par\smallskip {_text(note)}" for note in table.notes if is_last),
            r"\end{minipage}\bigskip",
        ]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
