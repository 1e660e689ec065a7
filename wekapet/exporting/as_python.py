"""Writes a computation as a Python module that imports only the standard library."""

import ast
import builtins
import inspect
import keyword
import math
import re
import types
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from wekapet.exporting import python_helpers
from wekapet.exporting.computation import (
    Assignment,
    Cases,
    Computation,
    Expression,
    Lookup,
    Loop,
    Operation,
    Step,
    Variable,
    Walk,
    needs_brackets,
)
from wekapet.exporting.wording import WIDTH, comment_lines, header_lines, with_new_notes

_FUNCTIONS = {"exp": "math.exp", "ln": "math.log", "abs": "abs", "max": "max", "min": "min"}
_TAKEN = {*keyword.kwlist, *dir(builtins), "math", "row"}
# Python nests each elif inside the one before, and cannot compile very many.
_MOST_ELIFS = 100
_USE = (
    "A row is a dict of values by column. None, NaN and a label that is not listed here count as "
    "missing; a column that is not in the dict, or a value that cannot be read, is an error. Run "
    "as a script, this module scores a UTF-8 file of comma-separated values."
)
_CLASSIFIER = '''
def predict_proba(row):
    """Gives each class's probability. All are zero if the model leaves the row unclassified."""
    return dict(zip(CLASSES, _answers(row)))


def predict(row):
    """Gives {which}, or None if there is none."""
    return _scored(row)[0]


def _scored(row):
    {found} = _answers(row)
    return [{predicted} if any(answers) else None, *answers]
'''
_LIKELIEST = _CLASSIFIER.format(
    which="the most probable class (the first, if they tie)",
    found="answers",
    predicted="CLASSES[answers.index(max(answers))]",
)
_DECIDED = _CLASSIFIER.format(
    which="the class that the model decides on", found="*answers, decided", predicted="decided"
)
_REGRESSOR = '''
def predict(row):
    """Gives the predicted number."""
    return _answers(row)[0]
'''


def write(computation: Computation) -> str:
    columns, classes = computation.inputs.values(), computation.classes
    labels = [
        f"{one.name!r}: {_tuple(map(repr, one.values), 4)}," for one in columns if one.is_nominal
    ]
    constants = [f"CLASSES = {_tuple(map(repr, classes))}"] * bool(classes)
    gaps = dict.fromkeys(["", "?", *(word for one in columns for word in one.written.missing)])
    constants += [f"GAPS = {_tuple(map(repr, gaps))}  # These texts are missing values."]
    constants += [_block("LABELS = {", labels, "}")] * bool(labels)
    body, tables = [], list[str]()
    for variable, column in computation.inputs.items():
        name, written = repr(column.name), column.written
        if column.is_nominal:
            call = f"_label(row, {name}, LABELS[{name}], {written.spelling!r})"
        elif column.kind == "date":
            call = f"_date(row, {name}, {written.date_order!r})"
        else:
            call = f"_number(row, {name}, {written.decimal!r}, {written.unit!r})"
        body.append(f"{_text(variable)} = {call}")
    for note, step in with_new_notes(computation.steps):
        body += ["", *comment_lines(note, "#")] * bool(note)
        body += _statements(step, tables)
    body.append(f"return {_tuple(map(_text, computation.results), 4)}")
    given = [_tuple(map(repr, names)) for names in (computation.outputs, [c.name for c in columns])]
    script = _block(
        "_score_file(", [f"{'_scored' if classes else '_answers'},", ",\n".join(given)], ")"
    )
    public = (_DECIDED if computation.decided else _LIKELIEST if classes else _REGRESSOR).strip()
    model = [public, _block("def _answers(row):", body), *tables]
    modules, helpers = _helpers_of("\n".join([*model, script]))
    header = "\n".join(header_lines(computation, _USE)).replace("\\", "\\\\").replace('"', '\\"')
    opening = [
        f'"""{header}\n"""',
        "\n".join(f"import {name}" for name in sorted({"math", *modules})),
        "\n".join(["MISSING = math.nan  # Every comparison with it is false.", *constants]),
    ]
    rest = ["# The rest is the same for every model.", *helpers]
    ending = _block('if __name__ == "__main__":', [script])
    return "\n\n\n".join(["\n\n".join(opening), *model, *rest, ending]) + "\n"


def run(source: str, computation: Computation, rows: list[dict[str, Any]]) -> list[Sequence[Any]]:
    """Gives what the module answers for each row: the prediction, and then any probabilities."""
    module: dict[str, Any] = {"__name__": "exported"}
    exec(compile(source, "<export>", "exec"), module)
    with warnings.catch_warnings(action="ignore"):
        return list(map(module["_scored" if computation.classes else "_answers"], rows))


def _statements(step: Step, tables: list[str]) -> list[str]:
    names = ", ".join(map(_text, step.variables))
    if isinstance(step, Walk):
        number = f"_{len(tables) // 2 + 1}" * bool(tables)
        tables += _tables(step, number)
        cells = _tuple(map(_text, step.cells), 8)
        walk = [f"{cells},", f"{step.trees}, BRANCHES{number}, LEAVES{number},"]
        return [_block(f"[{names}] = _walk(", walk, ")")]
    if isinstance(step, Loop):
        again = _block(f"while {_text(step.test)}:", [f"{names} = {_values(step.following)}"])
        return [f"{names} = {_values(step.first)}", again]
    assert isinstance(step, Assignment)
    branches = [(_long_text(test), _values(then)) for test, then in step.rules]
    if len(branches) > _MOST_ELIFS:
        rules = [_block(f"if {test}:", [f"return {then}"]) for test, then in branches]
        function = _block("def _first_rule():", [*rules, f"return {_values(step.values)}"])
        return [function, f"{names} = _first_rule()"]
    rules = [
        _block(f"{'elif' if at else 'if'} {test}:", [f"{names} = {then}"])
        for at, (test, then) in enumerate(branches)
    ]
    otherwise = f"{names} = {_values(step.values)}"
    return [*rules, _block("else:", [otherwise])] if rules else [otherwise]


def _tables(walk: Walk, number: str) -> list[str]:
    branches: dict[int, list[str]] = {}
    for node, *rest in walk.branches:
        branches.setdefault(node, []).append(f"({', '.join(map(_text, rest))})")
    lines = [f"{node}: [{', '.join(own)}]," for node, own in branches.items()]
    leaves = [f"{node}: {own!r}," for node, own in walk.leaves.items()]
    return [
        "# Each node's branches, as (child, which cell, least, most, share of a missing value).\n"
        + _block(f"BRANCHES{number} = {{", lines, "}"),
        "# Each leaf's answer.\n" + _block(f"LEAVES{number} = {{", leaves, "}"),
    ]


def _block(opening: str, lines: Iterable[str], closing: str = "") -> str:
    inside = [f"    {line}".rstrip() for text in lines for line in text.split("\n")]
    return "\n".join([opening, *inside, *[closing] * bool(closing)])


def _tuple(texts: Iterable[str], indent: int = 0) -> str:
    items = list(texts)
    short = f"({', '.join(items)}{',' * (len(items) == 1)})"
    fits = len(short) + indent <= WIDTH - 16 and "\n" not in short
    return short if fits else _block("(", [f"{item}," for item in items], ")")


def _values(values: Sequence[Expression]) -> str:
    return _long_text(values[0]) if len(values) == 1 else _tuple(map(_long_text, values))


def _long_text(value: Expression) -> str:
    """Puts each term of a long sum, product or test, and each entry of a table, on its own line."""
    text = _text(value)
    if len(text) <= WIDTH - 24:
        return text
    if isinstance(value, Lookup):
        entries = [f"{label!r}: {number!r}," for label, number in value.numbers.items()]
        return _block("{", entries, f"}}.get({_text(value.variable)}, {_text(value.otherwise)})")
    if not isinstance(value, Operation) or value.operator not in ("+", "*", "and"):
        return text
    first, *rest = _operands(value, _long_text)
    if value.operator == "*" and len(rest) == 1:
        return f"{first} * {rest[0]}"
    return _block("(", [first, *(f"{value.operator} {one}" for one in rest)], ")")


def _operands(value: Operation, write: Callable[[Expression], str]) -> Iterator[str]:
    for at, operand in enumerate(value.operands):
        text = write(operand)
        is_bare = not (isinstance(operand, Cases) or needs_brackets(operand, value, at))
        is_block = text.startswith("(\n") and getattr(operand, "operator", "") == "+"
        yield text if is_bare or is_block else f"({text})"


def _text(value: Expression) -> str:
    match value:
        case Variable(name):
            return name + "_" * (name in _TAKEN)
        case Lookup(variable, numbers, otherwise):
            return f"{dict(numbers)!r}.get({_text(variable)}, {_text(otherwise)})"
        case Cases(cases, default):
            choices = (f"{_text(then)} if {_text(test)} else " for test, then in cases)
            return "".join(choices) + _text(default)
        case Operation("is missing" | "is known" as test, (variable,)):
            return f"{_text(variable)} {'is' if test == 'is missing' else 'is not'} MISSING"
        case Operation("in", (variable, label)):
            return f"{_text(variable)} == {label!r}"
        case Operation("in" | "not in" as test, (variable, *labels)):
            listed = ", ".join(map(_text, [*labels, None] if test == "not in" else labels))
            return f"{_text(variable)} {test} ({listed})"
        case Operation(function, operands) if function in _FUNCTIONS:
            return f"{_FUNCTIONS[function]}({', '.join(map(_text, operands))})"
        case Operation():
            return f" {value.operator} ".join(_operands(value, _text))
        case float() if math.isinf(value):
            return "math.inf" if value > 0 else "-math.inf"
    return "MISSING" if value is None or value != value else repr(value)


def _helpers_of(source: str) -> tuple[set[str], list[str]]:
    """Gives the modules and the helpers that the source needs, with those that they need."""
    modules, definitions, patterns = set[str](), dict[str, str](), dict[str, str]()

    def collect(names: Iterable[str], scope: dict[str, Any]) -> None:
        for name in dict.fromkeys(names):
            found = scope.get(name)
            if isinstance(found, types.ModuleType):
                modules.add(name)
            elif isinstance(found, re.Pattern):
                patterns[name] = f"{name} = {found!r}"
                modules.add("re")
            elif isinstance(found, list | tuple) and name != "GAPS":
                patterns[name] = f"{name} = {found!r}"
            elif isinstance(found, type):
                modules.add(found.__module__)
                patterns[name] = f"{name} = {found.__module__}.{name}"
            elif inspect.isfunction(found) and name not in definitions:
                definitions[name] = _without_annotations(inspect.getsource(found))
                nodes = ast.walk(ast.parse(definitions[name]))
                collect((one.id for one in nodes if isinstance(one, ast.Name)), found.__globals__)

    calls = re.findall(r"^ *(?:[^'\"\n]* = )?(_[a-z_]+)\(", source, re.MULTILINE)
    collect(calls, vars(python_helpers))
    return modules, ["\n".join(patterns.values()), *definitions.values()]


def _without_annotations(source: str) -> str:
    """Lets a helper run on an older Python, and without the imports that its types need."""
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    signature = f"def {function.name}({', '.join(one.arg for one in function.args.args)}):"
    body = "\n".join(source.splitlines()[function.body[0].lineno - 1 :])
    return signature + "\n" + re.sub(r"  # noqa.*", "", body)
