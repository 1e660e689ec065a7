"""Looks for a near relative of the reference model that the candidate does equal."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize

from wekapet.crosscheck.evidence import Evidence, rows_differ
from wekapet.data.dataset import Floats, Rows
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.j48 import GAIN_J48_CLASS
from wekapet.jvm.schemes import J48_CLASS
from wekapet.models.fitting import run_fold
from wekapet.models.learners import TAN, NaiveBayes
from wekapet.models.training import Training
from wekapet.trees import leaves, routing
from wekapet.trees.m_branch import MBranch
from wekapet.trees.tree import Tree

_FINALISTS = 4
_MEANINGS = {
    "-U": ("your tree is not pruned", "your tree is pruned"),
    "-O": ("your tree is not collapsed", "your tree is collapsed"),
    "-S": ("your pruning raises no subtrees", "your pruning raises subtrees"),
    "-B": ("your splits are binary", "your splits are not binary"),
    "-J": ("you do not charge for a numeric threshold", "you charge for a numeric threshold"),
    "-M 1": ("you allow leaves of one row", "you need two rows in a leaf"),
    "-doNotMakeSplitPointActualValue": (
        "your thresholds are midpoints",
        "your thresholds are data values",
    ),
    "-A": ("your leaves use Laplace's correction", "your leaves lack Laplace's correction"),
}


@dataclass(frozen=True)
class Lookalike:
    """``predict`` takes the fold's position."""

    name: str
    causes: tuple[str, ...]
    predict: Callable[[int], Floats]


def nearest(evidence: Evidence) -> str | None:
    """Every relative is tried on the worst fold, and the best few on all."""
    fold = evidence.worst_fold

    def distance(relative: Lookalike) -> tuple[int, int, float]:
        found, answer = relative.predict(fold), evidence.answers[fold]
        gap = float(np.abs(found - answer.probabilities).mean())
        return int(rows_differ(found, answer, evidence.tolerance).sum()), len(relative.causes), gap

    def misses(relative: Lookalike) -> int:
        found = np.concatenate([relative.predict(at) for at in range(len(evidence.answers))])
        return int(rows_differ(found, evidence.given, evidence.tolerance).sum())

    ranked = sorted(((distance(one), at, one) for at, one in enumerate(_relatives(evidence))))
    best, least = None, int(evidence.differs.sum())
    for place, ((missed, _, _), _, relative) in enumerate(ranked):
        if least == 0 or (place >= _FINALISTS and (missed or place > 10 * _FINALISTS)):
            break
        if (count := misses(relative)) < least:
            best, least = relative, count
    before = int(evidence.differs.sum())
    # Among so many relatives, one will mend a few labels by luck.
    if best is None or least > before / 3 or (before < 5 and evidence.given.labels_only):
        return None
    causes = "; ".join(best.causes)
    if least == 0:
        return f"Equal to {best.name}: {causes}."
    return (
        f"Nearest to {best.name} ({least:,} rows differ, down from {before:,}): perhaps {causes}."
    )


def j48_command(evidence: Evidence) -> str | None:
    has_tree = evidence.references[0].tree is not None
    try:
        command = evidence.model.command_line() if has_tree else ""
    except ValueError:
        return None
    return command if command.startswith(J48_CLASS) else None


def _relatives(evidence: Evidence) -> Iterator[Lookalike]:
    causes: tuple[str, ...]
    if command := j48_command(evidence):
        yield from _Trees(evidence, command).relatives()
    elif isinstance(evidence.model, NaiveBayes):
        yield from _bayes_relatives(evidence)
    elif isinstance(evidence.model, TAN):
        for alpha, criterion in itertools.product((0.5, 1.0), ("BAYES", "BDeu", "MDL", "ENTROPY")):
            causes = (f"your pseudo-count is {alpha:g}",) if alpha != evidence.model.alpha else ()
            causes += (
                (f"you score arcs by {criterion}",) if criterion != evidence.model.criterion else ()
            )
            if causes:
                yield _native(evidence, TAN(alpha=alpha, criterion=criterion), causes)


def _native(evidence: Evidence, model: Any, causes: tuple[str, ...]) -> Lookalike:
    def predict(fold: int) -> Floats:
        data, split = evidence.problem.data, evidence.problem.splits[fold]
        return run_fold(model, Training(data, split.train), Rows(data, split.test)).predictions

    return Lookalike(repr(model), causes, predict)


def _best_constant(evidence: Evidence, predict: Callable[[float, int], Floats]) -> float:
    """The constant that brings ``predict`` nearest to the candidate, rounded if that fits."""
    fold = evidence.worst_fold

    def gap(log_value: float) -> float:
        return float(
            np.abs(predict(np.exp(log_value), fold) - evidence.answers[fold].probabilities).mean()
        )

    start = min(np.arange(-12.0, 6.0), key=gap)
    found = optimize.minimize_scalar(gap, bounds=(start - 1, start + 1), options={"xatol": 1e-10})
    value = float(np.exp(found.x))
    return min((float(f"{value:.3g}"), value), key=lambda one: gap(np.log(one)))


def _bayes_relatives(evidence: Evidence) -> Iterator[Lookalike]:
    data = evidence.problem.data
    size = len(data.schema.classes)
    causes: tuple[str, ...]
    if not all(column.is_nominal for column in data.schema.columns):
        yield _native(evidence, NaiveBayes(kernel_density=True), ("you use kernel densities",))
        yield _native(evidence, NaiveBayes(discretize=True), ("you discretise numbers",))
        return

    def predict(alpha: float, prior: float, fold: int) -> Floats:
        split = evidence.problem.splits[fold]
        train, test = data.take(split.train), data.values[split.test]
        labels = train.labels.astype(np.intp)
        scores = np.tile(
            np.log(np.bincount(labels, train.weights, size) + prior + 1e-300), (len(test), 1)
        )
        for at, column in enumerate(data.schema.columns):
            known, asked = ~np.isnan(train.values[:, at]), ~np.isnan(test[:, at])
            counts = np.full((len(column.values), size), alpha)
            np.add.at(
                counts,
                (train.values[known, at].astype(np.intp), labels[known]),
                train.weights[known],
            )
            scores[asked] += np.log(counts / counts.sum(axis=0))[test[asked, at].astype(np.intp)]
        masses = np.exp(scores - scores.max(axis=1, keepdims=True))
        normalised: Floats = masses / masses.sum(axis=1, keepdims=True)
        return normalised

    for fixed in (1.0, 0.0, None):

        def family(alpha: float, fold: int, fixed: float | None = fixed) -> Floats:
            return predict(alpha, alpha if fixed is None else fixed, fold)

        alpha = 1.0 if evidence.given.labels_only else _best_constant(evidence, family)
        prior = alpha if fixed is None else fixed
        causes = (f"your pseudo-count is {alpha:.4g}, not 1",) if alpha != 1 else ()
        causes += (f"your class prior adds {prior:.4g} to each count, not 1",) if prior != 1 else ()
        if causes:
            yield Lookalike("naive Bayes with other pseudo-counts", causes, partial(family, alpha))


class _Trees:
    """J48 with other options, and with the faults that ports tend to have."""

    def __init__(self, evidence: Evidence, command: str) -> None:
        self.evidence, self.data = evidence, evidence.problem.data
        assert evidence.references[0].tree is not None
        self.smoother = evidence.references[0].tree.smoother
        self.is_native = isinstance(self.smoother, leaves.Frequency | leaves.Laplace)
        rest = f" {command.removeprefix(J48_CLASS)} ".replace(" -C 0.25 ", " ").replace(
            " -M 2 ", " "
        )
        self.flags = frozenset(flag for flag in _MEANINGS if f" {flag} " in rest)
        for flag in self.flags:
            rest = rest.replace(f" {flag} ", " ")
        self.rest = rest.split()
        self.flags |= {"-A"} if isinstance(self.smoother, leaves.Laplace) else set()
        self._grown: dict[tuple[str, int], Tree] = {}

    def relatives(self) -> Iterator[Lookalike]:
        for flags in self._settings():
            if flags != self.flags:
                yield self._relative(flags)
        for flags in (self.flags, self.flags ^ {"-O"}):
            yield from self._faulty(flags)

    def _settings(self) -> Iterator[frozenset[str]]:
        """Every mix of the main options, with at most one of the rarer ones."""
        has_numbers = not all(column.is_nominal for column in self.data.schema.columns)
        numeric = ["-J", "-doNotMakeSplitPointActualValue"] if has_numbers else []
        main = ["-O", *(["-A"] if self.is_native else []), *([] if self.rest else ["-U"])]
        main += [] if "-M" in self.rest else ["-M 1"]
        rare = [set(), {"-B"}, {"-S"}, *({flag} for flag in numeric), set(numeric)]
        for count in range(len(main) + 1):
            for changed, extra in itertools.product(itertools.combinations(main, count), rare):
                flags = self.flags ^ set(changed) ^ extra
                if not {"-U", "-S"} <= flags:
                    yield flags

    def _faulty(self, flags: frozenset[str]) -> Iterator[Lookalike]:
        if "-B" not in flags and "-R" not in self.rest:
            cause = "you split by information gain, not gain ratio"
            yield self._relative(flags, cause, grower=GAIN_J48_CLASS)
        if np.isnan(self.data.values).any():
            for which in ("largest", "first", "last"):
                cause = (
                    f"you send a missing value down the {which} branch only, not down all of them"
                )
                yield self._relative(flags, cause, missing=which)
        if self.evidence.given.labels_only:
            return
        if self.is_native:
            cause = "your Laplace denominator counts only the parent's classes, as in 2006"
            yield self._relative(flags, cause, estimates=leaves.Laplace2006().estimates)
            yield self._relative(
                flags,
                "your empty leaves give 1/K, not their parent's estimate",
                estimates=self._uniform,
            )
            yield self._with_constant(flags, "pseudo-count", _with_pseudo_count)
        elif isinstance(self.smoother, MBranch):
            yield self._with_constant(flags, "m", lambda m, tree: MBranch(m).estimates(tree))

    def _uniform(self, tree: Tree) -> Floats:
        return np.where(tree.is_empty[:, None], 1 / tree.n_classes, self.smoother.estimates(tree))

    def _with_constant(
        self, flags: frozenset[str], name: str, estimates: Callable[[float, Tree], Floats]
    ) -> Lookalike:
        def predict(value: float, fold: int) -> Floats:
            return self._relative(flags, estimates=partial(estimates, value)).predict(fold)

        value = _best_constant(self.evidence, predict)
        return self._relative(
            flags, f"your {name} is {value:.4g}", estimates=partial(estimates, value)
        )

    def _relative(
        self,
        flags: frozenset[str],
        fault: str = "",
        *,
        grower: str = J48_CLASS,
        missing: str = "",
        estimates: Callable[[Tree], Floats] | None = None,
    ) -> Lookalike:
        options = [*(flag for flag in _MEANINGS if flag in flags), *self.rest]
        command = " ".join([grower, *(option for option in options if option != "-A")])
        native = leaves.Laplace() if "-A" in flags else leaves.Frequency()
        smoother = native if self.is_native else self.smoother

        def predict(fold: int) -> Floats:
            tree = self._tree(command, fold)
            table = (estimates or smoother.estimates)(tree)
            values = self.data.values[self.evidence.problem.splits[fold].test]
            if missing:
                return routing.routed_sum(_one_branch(tree, missing), table, values)
            return smoother.predict(tree, table, values)

        changed = [
            meaning[flag not in flags]
            for flag, meaning in _MEANINGS.items()
            if flag in flags ^ self.flags
        ]
        name = " ".join(["J48", *options, *(["with one change"] if fault else [])])
        return Lookalike(name, (*changed, *filter(None, [fault])), predict)

    def _tree(self, command: str, fold: int) -> Tree:
        if (command, fold) not in self._grown:
            rows = Rows(self.data, self.evidence.problem.splits[fold].train)
            self._grown[command, fold] = JavaModel.fit(
                schemes.describe(command), rows, "fastest"
            ).tree()
        return self._grown[command, fold]


def _with_pseudo_count(alpha: float, tree: Tree) -> Floats:
    nodes = tree.answering_node
    return (tree.counts[nodes] + alpha) / (tree.totals[nodes, None] + alpha * tree.n_classes)


def _one_branch(tree: Tree, which: str) -> Tree:
    share = np.zeros(len(tree))
    for node in np.flatnonzero(tree.n_children):
        children = tree.children(int(node))
        largest = int(tree.totals[children].argmax())
        share[children[{"largest": largest, "first": 0, "last": -1}[which]]] = 1
    return replace(tree, share=share)
