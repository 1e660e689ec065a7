"""A report as a LaTeX document with booktabs tables, and its figures in figures/ beside it."""

import re
from collections.abc import Sequence

from wekapet.errors import printable
from wekapet.report.document import Block, Cell, Code, Heading, Paragraph, Picture, Table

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
# The same for a two-column paper.
_COLUMN_CHARACTERS, _PAGE_CHARACTERS, _FLOAT_ROWS = 64, 140, 50
_FIRST_LINE_OF_FLOATS = (
    r"% Needs \usepackage{array,booktabs,graphicx} and, in pdfLaTeX, \usepackage[T1]{fontenc}."
)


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
            size = f"width={figure.get_figwidth():.2f}in,height=0.85\\textheight,keepaspectratio"
            return (
                f"\\begin{{minipage}}{{\\linewidth}}\n\\includegraphics[{size}]{{figures/{name}.pdf}}"
                f"\n\n{{\\small {_text(caption)}}}\n\\end{{minipage}}\\bigskip"
            )
        case Table():
            return "\n\n".join(map(_table, block.fitted(_ROW_CHARACTERS, padding=2)))


def _breakable(text: str) -> str:
    return re.sub(r"(?<=[a-z])([./])(?=[A-Za-z])", r"\1\\allowbreak{}", _text(text, minus="-"))


def _tabular(table: Table, rows: range, mark_form: str) -> list[str]:
    def content(cell: Cell, column: int) -> str:
        text, mark = cell.text, cell.mark
        text = _breakable(text) if table.prose else _text(text)
        text = rf"\textbf{{{text}}}" if cell.strong else text
        return text + (rf"{mark_form}{{{_text(mark)}}}" if column in table.marked_columns else "")

    def row(cells: Sequence[Cell]) -> str:
        return " & ".join(content(cell, at) for at, cell in enumerate(cells)) + r" \\"

    count, first_footer = len(table.header) - 1, len(table.rows) - table.footer
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{0.98 - 0.19 * count:.2f}\linewidth}}"
    columns = "l" * count + wrapped if table.prose else "l" + "r" * count
    return [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        row([Cell(name) for name in table.header]),
        r"\midrule",
        *(("\\midrule\n" if at == first_footer else "") + row(table.rows[at]) for at in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _pages(table: Table, per_page: int) -> list[range]:
    """A tabular is right on LaTeX's first pass and pastes into any paper, but cannot span pages."""
    rows, step = range(len(table.rows)), _PROSE_ROWS if table.prose else per_page
    return [rows[first : first + step] for first in rows[::step]]


def _table(table: Table) -> str:
    blocks = []
    for rows in (pages := _pages(table, _ROWS)):
        lines = [
            r"\begin{minipage}{\linewidth}\footnotesize",
            rf"\textbf{{{_text(table.title)}}}\par\smallskip",
            "\\fit{" + "\n".join(_tabular(table, rows, r"\sig")) + "}",
            *(rf"\par\smallskip {_text(note)}" for note in table.notes if rows == pages[-1]),
            r"\end{minipage}\bigskip",
        ]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def as_floats(table: Table) -> str:
    """For a paper to input. It spans both columns where one would be too narrow."""
    floats: list[str] = []
    parts = table.fitted(_PAGE_CHARACTERS, padding=2)
    for part in parts:
        is_narrow = sum(part.widths) + 2 * len(part.header) <= _COLUMN_CHARACTERS
        kind = "table" if is_narrow and len(parts) == 1 and not table.prose else "table*"
        for rows in _pages(part, _FLOAT_ROWS):
            title = f"{table.title} (continued)" if floats else table.title
            label = f"tab:{table.name}" + (f"-{len(floats) + 1}" if floats else "")
            caption = " ".join([f"{title}.", *(() if floats else table.notes)])
            lines = [
                rf"\begin{{{kind}}}[tp]",
                rf"\caption{{{_text(caption)}}}",
                rf"\label{{{label}}}",
                r"\centering\footnotesize\setlength{\tabcolsep}{3.5pt}\smallskip",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                "\n".join(_tabular(part, rows, r"\makebox[0.8em][r]")) + "}",
                rf"\end{{{kind}}}",
            ]
            floats.append("\n".join(lines))
    # There is no preamble here to declare a character in. Only LuaTeX and XeTeX have \Umathchar.
    body = _BEYOND_PDFTEX.sub(
        lambda char: rf"\ifdefined\Umathchar {char[0]}\else(U+{ord(char[0]):04X})\fi{{}}",
        "\n\n".join(floats),
    )
    return f"{_FIRST_LINE_OF_FLOATS}\n{body}\n"
