"""Writes a smoothed tree as an outline and as rules."""

import numpy as np

from wekapet.data.dataset import Floats, Schema
from wekapet.trees.drawing.page import Entry, Extent, Outline, visible_entries
from wekapet.trees.drawing.text import by_class, number, printable
from wekapet.trees.fitted_model import SmoothedTree
from wekapet.trees.smoothers import mean_answers
from wekapet.trees.tree import LEAF
from wekapet.trees.views.conditions import Condition, branch_text, merged_conditions, quoted_word


def shown_probabilities(model: SmoothedTree) -> Floats:
    """Gives each node's mean answer for its training rows, or NaN where that is not known."""
    if not model.mixes_leaves:
        return mean_answers.mean_of_leaves(model.tree, model.estimates)
    if model.training_answers is None:
        return np.full(model.estimates.shape, np.nan)
    return model.training_answers.mean


def mixing_warning(model: SmoothedTree) -> str:
    if not model.mixes_leaves:
        return ""
    lead = "This model mixes many leaves for each row, so no leaf has one answer."
    if model.training_answers is None:
        return (
            f"{lead} It was saved without its answers for the training rows, so only their counts "
            "are shown; fit it again to see those. Explain a row for its own answer."
        )
    sample = f", among a sample of {mean_answers.MOST_ROWS:,}" * model.training_answers.is_sample
    return (
        f"{lead} Shown is the mean of its answers for the training rows that end there{sample}. "
        "A new row's may be quite different: explain that row."
    )


def tree_outline(
    model: SmoothedTree, schema: Schema, extent: Extent, classes: list[int] | None = None
) -> Outline:
    """Gives a line for each node. With ``classes``, it names only those at these positions."""
    named = list(range(len(schema.classes))) if classes is None else classes
    tree, shown, measured = model.tree, shown_probabilities(model), model.training_answers

    def entry_of(node: int, depth: int, folded: str) -> Entry:
        is_leaf = bool(tree.kind[node] == LEAF)
        is_exact = is_leaf and not model.mixes_leaves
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
            bar=shown[node, named] if answer and named else None,
            is_leaf=is_leaf,
            is_exact=is_exact,
            folded=folded,
        )

    below = mean_answers.summed_upwards(tree, (tree.kind == LEAF) * 1.0)
    entries, folding = visible_entries(tree, extent, tree.totals, below, entry_of)
    size = f"Leaves: {len(tree.leaves):,}. Depth: {len(tree.levels) - 1}."
    how = getattr(model.smoother, "_key_text", f"Probabilities come from {model.smoother!r}.")
    key = f"{size} Counts are of training rows. {how}"
    names = tuple(schema.classes[at] for at in named)
    return Outline(entries, (*folding, key), names, mixing_warning(model))


def exact_rule(tests: list[Condition], schema: Schema, answer: Floats) -> str:
    pairs = zip(schema.classes, answer, strict=False)
    classes = ", ".join(f"{quoted_word(name)} {p:.6g}" for name, p in pairs if p > 0)
    outcome = (classes or "?") if schema.classes else f"{answer[0]:.6g}"
    return f"IF {' AND '.join(test.exact_text() for test in tests) or 'true'} THEN {outcome}"


def rules_text(model: SmoothedTree, schema: Schema, max_depth: int | None = None) -> str:
    """Writes a rule for each leaf. Thresholds are exact, and a class left out has probability 0."""
    tree, lines, pending = model.tree, [], [(0, 0)]
    shown = shown_probabilities(model) if model.mixes_leaves else model.estimates
    while pending:
        node, depth = pending.pop()
        if tree.kind[node] != LEAF and depth != max_depth:
            pending += [(child, depth + 1) for child in reversed(tree.children(node))]
            continue
        support = f"support {number(tree.totals[node])}"
        if model.mixes_leaves:
            support += "; mean over training rows" if shown[node].sum() > 0 else ""
        if tree.kind[node] != LEAF:
            support += "; cut short"
        rule = exact_rule(merged_conditions(tree, schema, node), schema, shown[node])
        lines.append(f"{rule} ({support})")
    return "\n".join([*lines, *filter(None, [mixing_warning(model)])])
