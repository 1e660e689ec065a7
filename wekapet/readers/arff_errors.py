"""Turns an error of Weka's ARFF parser into a message that says where, what and what to do."""

import itertools
import re
from io import BytesIO, TextIOWrapper
from pathlib import Path

from wekapet.errors import listing, suggestion
from wekapet.jvm.loaders import ArffSyntaxError
from wekapet.readers.options import read_option

_QUOTED = r"""'(?:\\.|[^'])*'|"(?:\\.|[^"])*\""""
_TYPES = "numeric|real|integer|string|date|relational"
_DECLARATION = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)", re.IGNORECASE)
_NAME_WITH_SPACES = re.compile(
    rf"\s*@attribute\s+([^\s'\"{{]+(?: +[^\s{{]+)+?)\s*(?:\{{|\b(?:{_TYPES})\b)",
    re.IGNORECASE,
)


def explain(path: Path, content: bytes, error: ArffSyntaxError) -> str:
    message, line, token = error.message, error.line, error.token
    reason = re.sub(r", read Token\[.*", "", message, flags=re.DOTALL).strip().rstrip(".")
    if stated := re.search(r"line (\d+)$", message):
        line = int(stated[1]) - ("Token[EOL]" in message)
    if duplicate := re.search(r"attribute \((.*)\) cannot have duplicate labels \((.*)\)", reason):
        line = next(iter(_lines_declaring(content, duplicate[1])), line)
    where = f"{path}, line {max(line, 1)}"
    if phrase := unquoted_phrase(content, line):
        return needs_quotes(where, phrase)
    if (declared := error.column) is not None:
        if "not declared" in reason:
            hint = suggestion(token, declared.values)
            hint = hint or f" Add it to the header, or use one of {listing(declared.values)}."
            return f"{where}: {token!r} is not a declared value of {declared.name!r}.{hint}"
        if "number expected" in reason or "date" in reason:
            kind = "number" if declared.kind == "numeric" else "date in the declared format"
            return (
                f"{where}: {token!r} in {declared.name!r} is not a {kind}. Correct it, or write ?."
            )
        if "premature end" in reason:
            return (
                f"{where}: the row ends before {declared.name!r}. Give each attribute a value "
                "(? if it is missing), and check that the file is whole."
            )
    if "@relation expected" in reason and re.match(r"[^@]*[,;\t]", _line(content, line)):
        return (
            f"{where}: {reason}. The file has no ARFF header, and looks like CSV. Give it a name "
            f"that ends in .csv, with {read_option('header_row', 0)} if its columns have no names."
        )
    if duplicate:
        reason = f"{duplicate[1]!r} declares the value {duplicate[2]!r} twice"
    elif repeated := re.search(r"not unique! Causes: '(.*?)'", reason):
        where = f"{path}, line {(_lines_declaring(content, repeated[1]) or [line])[-1]}"
        reason = f"the attribute {repeated[1]!r} is declared twice"
    elif "premature end of file" in reason:
        reason = "the file ends too soon; it may have been cut short"
    elif found := re.search(r"read Token\[(.*)\]", message):
        reason += f", but found {found[1][:60]}"
    return f"{where}: {reason[:300]}. Correct the ARFF there."


def unquoted_phrase(content: bytes, line: int) -> str | None:
    """Finds words on a line that were meant as one name or value, which Weka splits at spaces."""
    text = _line(content, line)
    if _DECLARATION.match(text):
        if (name := _NAME_WITH_SPACES.match(text)) and not re.search(
            rf"(?i)\s({_TYPES})\b", name[1]
        ):
            return name[1]
        text = text.partition("{")[2].partition("}")[0]
    cells = [cell.strip() for cell in re.sub(_QUOTED, "", text).partition("%")[0].split(",")]
    if len(cells) < 2 or "{" in text or text.lstrip().startswith("@"):
        return None
    return next((cell for cell in cells if " " in cell), None)


def needs_quotes(where: str, phrase: str) -> str:
    return (
        f"{where}: {phrase[:60]} has a space in it, so it needs quotes. Write '{phrase[:60]}' "
        "wherever it stands, in the header too."
    )


def _lines(content: bytes) -> TextIOWrapper:
    return TextIOWrapper(BytesIO(content), "utf-8")


def _line(content: bytes, number: int) -> str:
    return next(itertools.islice(_lines(content), max(number, 1) - 1, None), "")


def _lines_declaring(content: bytes, name: str) -> list[int]:
    matches = map(_DECLARATION.match, _lines(content))
    return [at for at, found in enumerate(matches, 1) if found and found[1].strip("'\"") == name]
