"""The same tree with other estimates at its leaves, or another way down it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wekapet.crosscheck.searching.family import Knob, Settings, number_knob
from wekapet.data.dataset import Floats
from wekapet.trees.smoothers import leaves
from wekapet.trees.smoothers.ling_yan import LingYan
from wekapet.trees.smoothers.m_branch import MBranch
from wekapet.trees.smoothers.shrinkage import HierarchicalShrinkage
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import Tree

_ESTIMATES = {
    "frequency": "your leaves give plain frequencies, with no smoothing",
    "laplace": "your leaves use Laplace's correction",
    "2006": "your Laplace denominator counts only the parent's classes, as in 2006",
    "m-estimate": "your leaves use the m-estimate (m = {m:.4g})",
    "m-branch": "your leaves use m-Branch (m = {branch_m:.4g})",
    "curtailment": "you curtail the path at {v:g} rows",
    "shrinkage": "you use hierarchical shrinkage (strength {strength:.4g})",
}
_MIXING = {
    "own": "a row gets its own leaf's estimate only",
    "share": "you average all leaves as Ling and Yan do, with each branch's share as the factor",
    "constant": "you average all leaves with a constant confusion factor ({factor:.4g})",
}
_HEIGHTS = {
    "none": "your m is the same at every height",
    "one more": "you count heights from 2 at the leaf, not from 1",
    "node": "your m grows with the node's rows, not with all training rows",
    "no root": "your m grows with N, not with √N",
}
_EMPTY = {
    "even": "your empty leaves give 1/K, not their parent's estimate",
    "root": "your empty leaves give the root's estimate, not their parent's",
    "majority": "your empty leaves give 1 to their parent's commonest class, not its estimate",
}
_ROUTES = {
    which: f"you send a missing value down the {which} branch only, not down all of them"
    for which in ("largest", "first", "last")
} | {"equal": "you send a missing value down all branches in equal parts, not by their weight"}


def _own_settings(smoother: Smoother) -> dict[str, Any]:
    given = smoother.get_params()
    known: dict[type, dict[str, Any]] = {
        leaves.Frequency: {"leaves": "frequency"},
        leaves.Laplace: {"leaves": "laplace"},
        leaves.Laplace2006: {"leaves": "2006"},
        leaves.MEstimate: {"leaves": "m-estimate", "base_rate": given.get("smooth_root")} | given,
        leaves.Curtailment: {"leaves": "curtailment", "curtailed": given.get("laplace")} | given,
        HierarchicalShrinkage: {"leaves": "shrinkage", "root": given.get("smooth_root")} | given,
        MBranch: {"leaves": "m-branch", "branch_m": given.get("m")},
        LingYan: {"leaves": "laplace", "mixing": "share"}
        | ({} if given.get("factor") is None else {"mixing": "constant"} | given),
    }
    return known.get(type(smoother), {"leaves": "as given"})


def leaf_knobs(smoother: Smoother, has_gaps: bool) -> Iterator[Knob]:
    own = _own_settings(smoother)

    def number(name: str, default: float, text: str, usual: Any, estimate: str) -> Knob:
        return number_knob(name, own.get(name, default), text, usual, ("leaves", estimate))

    def switch(name: str, default: bool, what: str, estimate: str) -> Knob:
        texts = {True: f"{what} has Laplace's correction", False: f"{what} is not smoothed"}
        return Knob(name, own.get(name, default), texts, under=("leaves", estimate))

    lacks = (
        {"frequency": "your leaves lack Laplace's correction"} if own["leaves"] == "laplace" else {}
    )
    yield Knob("leaves", own["leaves"], _ESTIMATES | lacks, leaves_a_mark=True)
    yield number("alpha", 1, "your pseudo-count is {alpha:.4g}", (0.01, 0.5, 2), "laplace")
    yield number("m", 2, "your m is {m:.4g}", (1, 10), "m-estimate")
    yield switch("base_rate", False, "your base rate", "m-estimate")
    yield number("branch_m", 4, "your m is {branch_m:.4g}", (1, 2, 10), "m-branch")
    yield Knob("heights", "paper", _HEIGHTS, under=("leaves", "m-branch"))
    top = {"base rate": "your prior above the root is the base rate, not 1/K"}
    yield Knob("top_prior", "even", top, under=("leaves", "m-branch"))
    limit = {None: "your v is {v:g}"}
    yield Knob(
        "v", own.get("v", 10), limit, (3, 5, 15, 20, 30, 50), under=("leaves", "curtailment")
    )
    yield switch("curtailed", False, "the node that answers", "curtailment")
    yield number("strength", 10, "your strength is {strength:.4g}", (1, 100), "shrinkage")
    yield switch("root", True, "your root", "shrinkage")
    yield Knob("mixing", own.get("mixing", "own"), _MIXING)
    factor = "your confusion factor is {factor:.4g}"
    yield number_knob("factor", own.get("factor", 0.3), factor, (0.1, 0.5), ("mixing", "constant"))
    yield Knob("empty_leaves", "parent", _EMPTY)
    if has_gaps:
        yield Knob("missing_route", "shares", _ROUTES, leaves_a_mark=True)


def leaf_answers(settings: Settings, smoother: Smoother, tree: Tree, values: Floats) -> Floats:
    """Predict with a tree. ``smoother`` is the reference model's, used if no knob describes it."""
    estimates = _estimates(settings, smoother, tree)
    if settings["empty_leaves"] != "parent":
        # J48Variant -labelled leaves a trace of the majority class in an empty leaf's counts.
        ways = {"root": estimates[0], "majority": tree.counts > 0}
        instead = ways.get(settings["empty_leaves"], 1 / tree.n_classes)
        estimates = np.where(tree.is_empty[:, None], instead, estimates)
    if (route := settings.get("missing_route", "shares")) != "shares":
        tree = _rerouted(tree, route)
    if settings["mixing"] != "own":
        smoother = LingYan(settings["factor"] if settings["mixing"] == "constant" else None)
    elif settings["leaves"] != "as given":
        smoother = leaves.Frequency()
    return smoother.predict(tree, estimates, values)


def _estimates(settings: Settings, given: Smoother, tree: Tree) -> Floats:
    if settings["leaves"] == "laplace":
        mass = tree.counts[tree.answering_node] + settings["alpha"]
        shares: Floats = mass / mass.sum(axis=1, keepdims=True)
        return shares
    if settings["leaves"] == "m-branch":
        return _m_branch(settings, tree)
    smoothers = {
        "frequency": leaves.Frequency(),
        "2006": leaves.Laplace2006(),
        "m-estimate": leaves.MEstimate(settings["m"], settings["base_rate"]),
        "curtailment": leaves.Curtailment(settings["v"], settings["curtailed"]),
        "shrinkage": HierarchicalShrinkage(settings["strength"], settings["root"]),
    }
    return smoothers.get(settings["leaves"], given).estimates(tree)


def _m_branch(settings: Settings, tree: Tree) -> Floats:
    """Down each node's path from the root, so that m may follow any rule."""
    rule, paths = settings["heights"], [np.arange(len(tree))]
    while (paths[-1] > 0).any():
        paths.append(np.where(paths[-1] > 0, tree.parent[paths[-1]], -1))
    is_even = settings["top_prior"] == "even"
    found = np.ones_like(tree.counts) * (
        1 / tree.n_classes if is_even else leaves.base_rate(tree, False)
    )
    for height, nodes in reversed(list(enumerate(paths, 2 if rule == "one more" else 1))):
        totals = tree.totals[nodes, None]
        sizes = {"none": 0, "node": np.sqrt(totals), "no root": tree.totals[0]}
        m = settings["branch_m"] * (1 + (1 - 1 / height) * sizes.get(rule, np.sqrt(tree.totals[0])))
        found = np.where(
            nodes[:, None] >= 0, (tree.counts[nodes] + m * found) / (totals + m), found
        )
    return found


def _rerouted(tree: Tree, which: str) -> Tree:
    share = np.zeros(len(tree))
    for node in np.flatnonzero(tree.n_children):
        children = np.array(tree.children(int(node)))
        if which == "equal":
            share[children] = 1 / len(children)
        else:
            largest = int(tree.totals[children].argmax())
            share[children[{"largest": largest, "first": 0, "last": -1}[which]]] = 1
    return replace(tree, share=share)
