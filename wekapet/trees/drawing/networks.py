"""A Bayesian network, such as TAN's, as its graph and its probability tables."""

import itertools
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.errors import printable, visible
from wekapet.trees.drawing.page import Entry, Outline
from wekapet.trees.drawing.pictures import dot_string
from wekapet.trees.drawing.weka_graphs import unescaped


@dataclass(frozen=True, eq=False)
class Variable:
    """``table`` has a row for each combination of the parents' values; the last changes fastest."""

    name: str
    values: list[str]
    parents: list[str]
    table: Floats


@dataclass(frozen=True)
class Network:
    variables: dict[str, Variable]

    @classmethod
    def from_xml(cls, bif: str) -> "Network":
        """Reads the XML BIF that Weka's BayesNet gives as its graph."""
        # The parser is spared the DTD, and the control characters that Weka leaves in names.
        body = visible(bif[bif.index("<BIF") :])
        root, variables = ElementTree.fromstring(body.replace("\\x", "\\\\x")), {}
        for declared, defined in zip(root.iter("VARIABLE"), root.iter("DEFINITION"), strict=True):
            name = _name(declared.findtext("NAME", ""))
            values = [_name(value.text or "") for value in declared.iter("OUTCOME")]
            parents = [_name(parent.text or "") for parent in defined.iter("GIVEN")]
            table = np.array(defined.findtext("TABLE", "").split(), dtype=float)
            variables[name] = Variable(name, values, parents, table.reshape(-1, len(values)))
        return cls(variables)

    def dot(self) -> str:
        ids = {name: f"n{at}" for at, name in enumerate(self.variables)}
        lines = ["digraph network {", "  rankdir=LR;", '  node [shape=box, fontname="Helvetica"];']
        for name, variable in self.variables.items():
            lines.append(f"  {ids[name]} [label={dot_string(name)}];")
            lines += [f"  {ids[parent]} -> {ids[name]};" for parent in variable.parents]
        return "\n".join([*lines, "}"])

    def outline(self) -> Outline:
        """Puts each variable beneath its last parent, because in TAN the first is the class."""
        below: dict[str | None, list[Variable]] = {}
        for variable in self.variables.values():
            last_parent = variable.parents[-1] if variable.parents else None
            below.setdefault(last_parent, []).append(variable)
        entries, pending = [], [(root, 0) for root in reversed(below[None])]
        while pending:
            variable, depth = pending.pop()
            given = f"given {', '.join(variable.parents)}" if variable.parents else ""
            entries.append(Entry(depth, variable.name, answer=given))
            pending += [(child, depth + 1) for child in reversed(below.get(variable.name, []))]
        note = "Each column is beneath one of its parents, and all of them are named beside it."
        return Outline(tuple(entries), (note,))

    def tables_text(self) -> str:
        in_order = (self.variables[entry.label] for entry in self.outline().entries)
        return "\n\n".join(map(self._table_text, in_order))

    def _table_text(self, variable: Variable) -> str:
        given = itertools.product(*(self.variables[name].values for name in variable.parents))
        rows = [[*variable.parents, *variable.values]]
        for values, probabilities in zip(given, variable.table, strict=True):
            rows.append(
                [*values, *(f"{p:.3f}" if p >= 1e-3 else f"{p:.0e}" for p in probabilities)]
            )
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        condition = f" | {', '.join(variable.parents)}" if variable.parents else ""
        return "\n".join([f"P({variable.name}{condition})", *lines])


def _name(text: str) -> str:
    """Weka quotes a name as in an ARFF file."""
    return printable(unescaped(text[1:-1]) if text.startswith("'") else text)
