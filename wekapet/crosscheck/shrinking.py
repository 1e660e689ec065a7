"""Reduces a disagreement to a few rows and columns, by delta debugging."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wekapet.crosscheck.running.answers import CandidateFailure
from wekapet.crosscheck.running.evidence import Evidence, rows_differ
from wekapet.crosscheck.running.problem import Reference
from wekapet.data.dataset import Dataset
from wekapet.errors import WekaError
from wekapet.files import write_atomically
from wekapet.readers.arff import arff_text
from wekapet.resampling.splits import Split

MOST_SECONDS = 120


@dataclass(frozen=True)
class Shrunk:
    """``complete`` means that no single row or column can go; otherwise the budget ran out."""

    path: str
    training_rows: int
    columns: int
    runs: int
    budget: int
    complete: bool


class _OutOfBudget(Exception):
    pass


class _Search:
    def __init__(self, evidence: Evidence, budget: int) -> None:
        worst = int(np.where(evidence.differs, evidence.gaps, -1).argmax())
        self.evidence, self.budget, self.runs = evidence, budget, 0
        self.deadline = time.monotonic() + MOST_SECONDS
        self.test = int(evidence.rows[worst])
        self.rows: list[int] = evidence.problem.splits[evidence.fold_of[worst]].train.tolist()
        self.columns = list(range(len(evidence.problem.data.schema.columns)))

    def table(self, rows: list[int], columns: list[int]) -> Dataset:
        return self.evidence.problem.data.take(np.array([*rows, self.test])).select(columns)

    def disagrees(self, rows: list[int], columns: list[int]) -> bool:
        if self.runs >= self.budget or time.monotonic() > self.deadline:
            raise _OutOfBudget
        table, data = self.table(rows, columns), self.evidence.problem.data
        # Losing a class could trade the fault in hand for another one, about absent classes.
        if data.schema.classes and set(table.labels[:-1]) != set(data.labels[self.rows]):
            return False
        self.runs += 1
        split = Split(1, 1, np.arange(len(rows)), np.array([len(rows)]))
        with contextlib.suppress(CandidateFailure, WekaError):
            expected = Reference.of(self.evidence.model, table, split).probabilities
            answer = self.evidence.candidate.answer(table, split)
            return bool(rows_differ(expected, answer, self.evidence.tolerance).any())
        return False

    def run(self) -> None:
        # Coarse cuts on both axes come first, so that a small budget is spent where it gains most.
        parts = 2
        while True:
            cut = _cut(self.columns, parts, lambda rest: self.disagrees(self.rows, rest))
            cut |= _cut(self.rows, parts, lambda rest: self.disagrees(rest, self.columns))
            if not cut and parts >= max(len(self.rows), len(self.columns)):
                return
            parts = parts if cut else 2 * parts


def _cut(items: list[int], parts: int, still_fails: Callable[[list[int]], bool]) -> bool:
    """Removes, in place, each of that many parts without which the disagreement stays."""
    size, start, before = -(-len(items) // parts), 0, len(items)
    while start < len(items):
        rest = items[:start] + items[start + size :]
        if rest and still_fails(rest):
            items[:] = rest
        else:
            start += size
    return len(items) < before


def shrink(evidence: Evidence, path: Path, budget: int, overwrite: bool) -> Shrunk:
    search, complete = _Search(evidence, budget), False
    with contextlib.suppress(_OutOfBudget):
        search.run()
        complete = True
    text = arff_text(search.table(search.rows, search.columns), "disagreement")
    note = "% Train on all rows but the last, and test on the last: wekapet check --last-row\n"
    write_atomically(path, note + text, overwrite=overwrite)
    return Shrunk(str(path), len(search.rows), len(search.columns), search.runs, budget, complete)
