"""The one description of a model's arithmetic, which the writer of each language reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from wekapet.data.dataset import Column

ARITHMETIC = {"+": 1, "-": 1, "*": 2, "/": 2}  # How tightly each binds.
COMPARISONS = ("<=", "<", ">", ">=")


@dataclass(frozen=True)
class Variable:
    """Its name is an identifier that no other has in any case, with no underscore at either end."""

    name: str


@dataclass(frozen=True)
class Operation:
    """An operator with its operands. Any test of a missing value is false, except "is missing".

    The operators are ``ARITHMETIC``, which is done from left to right; ``COMPARISONS``; "in" and
    "not in", of a variable and values; "is missing", "is known", "and" and "or"; and the functions
    "exp", "ln", "abs", "max" and "min".
    """

    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Cases:
    """The value of the first test that holds."""

    cases: tuple[tuple["Expression", "Expression"], ...]
    otherwise: "Expression"


@dataclass(frozen=True, eq=False)
class Lookup:
    """The number for a variable's label. A missing label gets ``otherwise``."""

    variable: Variable
    numbers: Mapping[str, float]
    otherwise: float


# A string is a label, and None is a missing value.
Expression: TypeAlias = float | str | Variable | Operation | Cases | Lookup | None
Values: TypeAlias = tuple[Expression, ...]


@dataclass(frozen=True)
class Assignment:
    """Gives the variables the values of the first rule whose test holds, or else ``values``."""

    note: str
    variables: tuple[Variable, ...]
    values: Values
    rules: tuple[tuple[Expression, Values], ...] = ()


class Branch(NamedTuple):
    """A row goes from ``node`` to ``child`` if its ``cell`` is from ``least`` to ``most``.

    If the cell is missing, ``share`` of the row does.
    """

    node: int
    child: int
    cell: int
    least: float
    most: float
    share: float


@dataclass(frozen=True, eq=False)
class Walk:
    """Trees as tables. The variables get the sum of the leaves' answers, by the parts that arrive.

    The roots are the first ``trees`` nodes, and a branch tests one of ``cells`` by its position.
    """

    note: str
    variables: tuple[Variable, ...]
    cells: tuple[Variable, ...]
    trees: int
    branches: list[Branch]
    leaves: dict[int, list[float]]


@dataclass(frozen=True)
class Loop:
    """Gives the variables their ``first`` values, and their ``following`` while ``test`` holds."""

    note: str
    variables: tuple[Variable, ...]
    first: Values
    following: Values
    test: Expression


Step: TypeAlias = Assignment | Walk | Loop


@dataclass(frozen=True, eq=False)
class Computation:
    """Steps that lead from a row's ``inputs`` to its ``answers``, one for each class.

    An input is a number, a date in milliseconds since 1970, or one of its column's labels. Any
    other label is missing. Answers that are all zero leave the row unclassified. A regressor has no
    classes and one answer. The names of the columns that an export adds start with ``prefix``.
    The predicted class is the likeliest, unless a step has ``decided`` it.
    """

    about: str
    inputs: dict[Variable, Column]
    steps: list[Step]
    answers: tuple[Variable, ...]
    classes: tuple[str, ...]
    prefix: str = ""
    decided: Variable | None = None

    @property
    def results(self) -> tuple[Variable, ...]:
        return (*self.answers, self.decided) if self.decided else self.answers

    @property
    def outputs(self) -> list[str]:
        return [self.prefix + name for name in ("predicted", *(f"p_{c}" for c in self.classes))]


def operation(operator: str, *operands: Expression) -> Expression:
    """Builds an operation, or gives the one operand where there is nothing to combine it with."""
    if len(operands) == 1 and operator in (*ARITHMETIC, "and", "or", "max", "min"):
        return operands[0]
    return Operation(operator, operands)


def needs_brackets(operand: Expression, within: Operation, position: int) -> bool:
    """Whether an operand must be in brackets for the operations to be done in their order."""
    if not isinstance(operand, Operation):
        return False
    if within.operator in ARITHMETIC and operand.operator in ARITHMETIC:
        inner, outer = ARITHMETIC[operand.operator], ARITHMETIC[within.operator]
        return inner < outer or (inner == outer and position > 0)
    return operand.operator in ("and", "or")


def variables_read(part: object) -> Iterator[Variable]:
    """Gives the variables that a step or an expression reads, with repeats."""
    match part:
        case Variable():
            yield part
        case tuple():
            for item in part:
                yield from variables_read(item)
        case Operation():
            yield from variables_read(part.operands)
        case Cases():
            yield from variables_read((part.cases, part.otherwise))
        case Lookup():
            yield part.variable
        case Assignment():
            yield from variables_read((part.values, part.rules))
        case Walk():
            yield from part.cells
        case Loop():
            yield from variables_read((part.first, part.following, part.test))
