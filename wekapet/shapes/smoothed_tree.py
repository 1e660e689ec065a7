"""A tree with a probability for each node and class, and its views."""

import json
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import xlogy

from wekapet.data.dataset import Bools, Dataset, Floats, Ints, Rows, Schema
from wekapet.errors import ModelError, counted, printable
from wekapet.shapes.explanation import Explanation, cell_labels, mixture_lines
from wekapet.shapes.fitted import Fitted, NoShapeError, Shape, shares_by_name
from wekapet.storable import is_own
from wekapet.trees import routing
from wekapet.trees.conditions import (
    branch_condition,
    branch_text,
    exact_rule,
    merged_conditions,
    rule_text,
)
from wekapet.trees.drawing.page import Entry, Extent, Outline, visible_entries
from wekapet.trees.drawing.text import answer_names, by_class, class_columns, number
from wekapet.trees.smoothers import mean_answers
from wekapet.trees.smoothers.leaves import WekasAnswers
from wekapet.trees.smoothers.mean_answers import TrainingAnswers
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import LEAF, Tree

JSON_VERSION = 1


@dataclass(frozen=True, eq=False)
class SmoothedTree(Shape):
    """A tree with the probabilities that a smoother has estimated for each of its nodes."""

    tree: Tree
    smoother: Smoother
    estimates: Floats
    training_answers: TrainingAnswers | None = None

    @classmethod
    def of(cls, tree: Tree, smoother: Smoother) -> "SmoothedTree":
        estimates = np.asarray(smoother.estimates(tree), dtype=np.float64)
        method = f"{type(smoother).__name__}.estimates"
        if estimates.shape != tree.counts.shape:
            raise ModelError(
                f"{method} must give a row for each node and a column for each class, "
                f"{tree.counts.shape}; got the shape {estimates.shape}."
            )
        for node in tree.leaves[~np.isfinite(estimates[tree.leaves]).all(axis=1)]:
            raise ModelError(
                f"{method} gave {estimates[node].tolist()} for a leaf with the counts "
                f"{tree.counts[node].tolist()}. For empty leaves, see tree.answering_node."
            )
        return cls(tree, smoother, estimates)

    def distribution(self, rows: Rows) -> Floats:
        return self.smoother.predict(self.tree, self.estimates, rows.table.values)

    @property
    def may_leave_unclassified(self) -> bool:
        return isinstance(self.smoother, WekasAnswers)

    @property
    def mixes_leaves(self) -> bool:
        """Whether a row without missing values may get an answer other than its leaf's estimate."""
        own = type(self.smoother)
        return (
            own.contributions is not Smoother.contributions or own.predict is not Smoother.predict
        )

    def ready_to_show(self, training: Rows) -> Self:
        if not self.mixes_leaves:
            return self
        predict = partial(self.smoother.predict, self.tree, self.estimates)
        measured = TrainingAnswers.measure(self.tree, predict, training.table)
        return replace(self, training_answers=measured)

    def wekas_distribution(self, rows: Rows) -> Floats:
        is_j48 = not isinstance(self.smoother, WekasAnswers)
        return routing.nested_sum(self.tree, self.estimates, rows.table.values, is_j48)

    def sizes(self) -> dict[str, float]:
        return {"tree_size": len(self.tree), "leaves": len(self.tree.leaves)}

    def columns_read(self, schema: Schema) -> set[str]:
        if self.mixes_leaves and not is_own(type(self.smoother)):
            return set(schema.names)  # A user's smoother is given whole rows.
        return {schema.columns[at].name for at in set(self.tree.column.tolist()) if at >= 0}

    def trained_classes(self) -> Bools:
        return np.asarray(self.tree.counts[0] > 0)

    def importances(self, schema: Schema) -> dict[str, float]:
        """Gives each column's part of the entropy, or squared error, that the splits remove."""
        tree, parents, means = self.tree, self.tree.parent[1:], self.estimates[:, 0]
        if schema.classes:
            # Weka divides rows by subtraction, so a count may be a trace below zero.
            counts, totals = tree.counts.clip(min=0), tree.totals.clip(min=0)
            entropy = xlogy(totals, totals) - xlogy(counts, counts).sum(axis=1)
            removed = entropy - routing.sums_by(parents, entropy[1:], len(tree))
        else:
            between = tree.totals[1:] * (means[1:] - means[parents]) ** 2
            removed = routing.sums_by(parents, between, len(tree))
        splits = tree.n_children > 0
        gains = routing.sums_by(tree.column[splits], removed[splits].clip(min=0), len(schema.names))
        return shares_by_name(schema, gains)

    def written(self, schema: Schema, format: str, extent: Extent) -> str | None:
        if format == "rules":
            return self._rules(schema, extent.max_depth)
        return self.json(schema, extent.max_depth) if format == "json" else None

    def outline(self, schema: Schema, extent: Extent, classes: list[int]) -> Outline:
        tree, shown, measured = self.tree, self._shown_probabilities(), self.training_answers

        def entry_of(node: int, depth: int, folded: str) -> Entry:
            is_leaf = bool(tree.kind[node] == LEAF)
            is_exact = is_leaf and not self.mixes_leaves
            has_answer = (is_leaf or folded) and not np.isnan(shown[node, 0])
            answer = by_class(schema, shown[node], True, classes) if has_answer else ""
            if answer and not is_exact:
                answer = f"mean {answer}"
            if answer and measured is not None:
                top = int(shown[node].argmax())
                span = f"{measured.least[node, top]:.2f} to {measured.most[node, top]:.2f}"
                answer += f" ({printable(schema.classes[top])} {span})"
            return Entry(
                depth,
                branch_text(tree, schema, node),
                counts=by_class(schema, tree.counts[node], False, classes),
                size=f"n = {number(tree.totals[node])}",
                answer=answer,
                bar=shown[node, classes] if answer and classes else None,
                is_leaf=is_leaf,
                is_exact=is_exact,
                folded=folded,
            )

        below = mean_answers.summed_upwards(tree, (tree.kind == LEAF) * 1.0)
        entries, folding = visible_entries(tree, extent, tree.totals, below, entry_of)
        size = f"Leaves: {len(tree.leaves):,}. Depth: {len(tree.levels) - 1}."
        how = getattr(self.smoother, "_key_text", f"Probabilities come from {self.smoother!r}.")
        key = f"{size} Counts are of training rows. {how}"
        names = tuple(schema.classes[at] for at in classes)
        return Outline(entries, (*folding, key), names, self._mixing_warning())

    def _rules(self, schema: Schema, max_depth: int | None) -> str:
        """Writes a rule for each leaf. Thresholds are exact, and a class left out has 0."""
        tree, lines, pending = self.tree, [], [(0, 0)]
        shown = self._shown_probabilities() if self.mixes_leaves else self.estimates
        while pending:
            node, depth = pending.pop()
            if tree.kind[node] != LEAF and depth != max_depth:
                pending += [(child, depth + 1) for child in reversed(tree.children(node))]
                continue
            support = f"support {number(tree.totals[node])}"
            if self.mixes_leaves:
                support += "; mean over training rows" if shown[node].sum() > 0 else ""
            if tree.kind[node] != LEAF:
                support += "; cut short"
            rule = exact_rule(merged_conditions(tree, schema, node), schema, shown[node])
            lines.append(f"{rule} ({support})")
        return "\n".join([*lines, *filter(None, [self._mixing_warning()])])

    def json(self, schema: Schema, max_depth: int | None = None, **more: object) -> str:
        """Writes a flat list of nodes, so that depth is no limit."""
        tree = self.tree
        levels = tree.levels if max_depth is None else tree.levels[: max_depth + 1]
        nodes, shown = [], self._shown_probabilities() if self.mixes_leaves else self.estimates
        for node in range(levels[-1].stop):
            described: dict[str, object] = {
                "counts": tree.counts[node].tolist(),
                "probabilities": None if np.isnan(shown[node, 0]) else shown[node].tolist(),
            }
            if tree.kind[node] != LEAF and node >= levels[-1].start:
                described["cut"] = True
            elif tree.kind[node] != LEAF:
                branches = [_json_branch(tree, schema, child) for child in tree.children(node)]
                described = {
                    "column": schema.names[tree.column[node]],
                    "branches": branches,
                    **described,
                }
            nodes.append(" " + json.dumps(described, ensure_ascii=False))
        head = {
            "format": "wekapet-tree",
            "version": JSON_VERSION,
            **more,
            "classes": schema.classes,
            "smoothing": repr(self.smoother),
        }
        if self.mixes_leaves:
            head["warning"] = self._mixing_warning()
        return (
            json.dumps(head, ensure_ascii=False)[:-1]
            + ', "nodes": [\n'
            + ",\n".join(nodes)
            + "\n]}"
        )

    def _shown_probabilities(self) -> Floats:
        """Gives each node's mean answer for its training rows, or NaN where that is not known."""
        if not self.mixes_leaves:
            return mean_answers.mean_of_leaves(self.tree, self.estimates)
        if self.training_answers is None:
            return np.full(self.estimates.shape, np.nan)
        return self.training_answers.mean

    def _mixing_warning(self) -> str:
        if not self.mixes_leaves:
            return ""
        lead = "This model mixes many leaves for each row, so no leaf has one answer."
        if self.training_answers is None:
            return (
                f"{lead} It was saved without its answers for the training rows, so only their "
                "counts are shown; fit it again to see those. Explain a row for its own answer."
            )
        sample = f", among a sample of {mean_answers.MOST_ROWS:,}" * self.training_answers.is_sample
        return (
            f"{lead} Shown is the mean of its answers for the training rows that end "
            f"there{sample}. A new row's may be quite different: explain that row."
        )

    def explain(self, schema: Schema, row: Dataset) -> Explanation:
        tree, values, classes = self.tree, row.values, answer_names(schema)
        answer = self.smoother.predict(tree, self.estimates, values)[0]
        _, nodes, weights = self.smoother.contributions(tree, values)
        order = np.argsort(-weights, kind="stable")
        nodes, weights = nodes[order], weights[order]
        _, own_leaves, own_parts = routing.route(tree, values)
        own_nodes = (
            mean_answers.summed_upwards(tree, routing.sums_by(own_leaves, own_parts, len(tree))) > 0
        )
        table = pd.DataFrame(
            {
                "rule": [rule_text(tree, schema, node) for node in nodes],
                "weight": weights,
                **dict(zip(class_columns(schema), self.estimates[nodes].T, strict=True)),
                "fails": ~own_nodes[nodes],
            },
            index=nodes,
        )
        start, columns, effects = self._effects(nodes, weights)
        # The last node that the whole row reaches.
        end = max(set.intersection(*(set(tree.path(leaf)) for leaf in own_leaves.tolist() or [0])))
        return Explanation(
            probabilities=pd.Series(answer, classes),
            start=pd.Series(start, classes),
            effects=pd.DataFrame(effects, [schema.names[at] for at in columns], classes),
            scale="probability" if schema.classes else "prediction",
            nodes=table,
            rule=rule_text(tree, schema, end),
            power=float(getattr(self.smoother, "power", 1)),
            labels=cell_labels(schema, values[0]),
            notes=tuple(self._rule_lines(schema, end, table)),
        )

    def _effects(self, nodes: Ints, weights: Floats) -> tuple[Floats, Ints, Floats]:
        """Gives the root's mean estimate, the columns tested, and their effects on each class.

        A part of the row that goes from a node to its child changes the mean estimate that lies
        ahead of it. That change belongs to the node's column.
        """
        tree = self.tree
        ahead = mean_answers.mean_of_leaves(tree, self.estimates)
        stopping = routing.sums_by(nodes, weights, len(tree))
        passing = mean_answers.summed_upwards(tree, stopping)
        entered = 1 + np.flatnonzero(passing[1:] > 0)
        changes = passing[entered, None] * (ahead[entered] - ahead[tree.parent[entered]])
        stops = stopping[entered] > 0
        stopped = entered[stops]
        changes[stops] += stopping[stopped, None] * (self.estimates[stopped] - ahead[stopped])
        columns, which = np.unique(tree.column[tree.parent[entered]], return_inverse=True)
        effects = np.zeros((len(columns), tree.n_classes))
        np.add.at(effects, which, changes)
        order = np.argsort(-np.abs(effects).sum(axis=1), kind="stable")
        return ahead[0], columns[order], effects[order]

    def _rule_lines(self, schema: Schema, end: int, table: pd.DataFrame) -> list[str]:
        tree = self.tree
        lines = [f"The row's rule: {rule_text(tree, schema, end)}"]
        lines.append(f"Training rows under that rule: {by_class(schema, tree.counts[end], False)}")
        if tree.kind[end] != LEAF and len(table):
            name = printable(schema.names[tree.column[end]])
            lines.append(f"There {name} is missing, so the row takes every branch in part.")
        if self.mixes_leaves:
            others = table["weight"][table["fails"]]
            lines.append(
                f"This model mixes leaves: {others.sum():.0%} of the answer's weight is on "
                f"{counted(len(others), 'node')} whose rules the row does not meet."
            )
        elif len(table) > 1:
            lines.append(f"The answer is the mean of {len(table):,} leaves, by weight:")
            lines += mixture_lines(schema, self.estimates[table.index], table)
        return lines


def counted_tree(model: Fitted) -> SmoothedTree | None:
    """Gives the model's tree, if its answers are those that a smoother makes from one's counts."""
    try:
        core = model.shape().core
    except NoShapeError:
        return None
    if model.steps_after or not isinstance(core, SmoothedTree):
        return None
    return None if isinstance(core.smoother, WekasAnswers) else core


def _json_branch(tree: Tree, schema: Schema, child: int) -> dict[str, object]:
    test = branch_condition(tree, schema, child)
    return {**test.as_json(), "node": child, "share": float(tree.share[child])}
