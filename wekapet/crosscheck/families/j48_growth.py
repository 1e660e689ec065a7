"""J48 with other options, and with the rules for growing that other programs tend to have."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekapet.crosscheck.families import preparing
from wekapet.crosscheck.families.leaf_estimates import leaf_answers, leaf_knobs
from wekapet.crosscheck.searching.family import Family, Knob, Settings
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.j48 import VARIANT_J48_CLASS
from wekapet.jvm.schemes import J48_CLASS, Scheme
from wekapet.trees.smoothers import leaves
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import LEAF, THRESHOLD, Tree

# The flag, and what it means to have it and to lack it.
_SWITCHES = {
    "pruning": ("-U", "your tree is not pruned", "your tree is pruned"),
    "collapsing": ("-O", "your tree is not collapsed", "your tree is collapsed"),
    "raising": ("-S", "your pruning raises no subtrees", "your pruning raises subtrees"),
    "binary": ("-B", "your splits are binary", "your splits are not binary"),
    "threshold_cost": (
        "-J",
        "you do not charge for a numeric threshold",
        "you charge for a numeric threshold",
    ),
    "midpoints": (
        "-doNotMakeSplitPointActualValue",
        "your thresholds are midpoints",
        "your thresholds are data values",
    ),
}
_CRITERIA = {
    "gain": "you split by information gain, not gain ratio",
    "gini": "you split by Gini impurity, not gain ratio",
    "unguarded": "you take the best gain ratio even where the gain is below average",
}
_PRUNED = ("pruning", False)
_UNPRUNED = ("pruning", True)
_OPTIONS = (*_SWITCHES, "confidence", "min_leaf")


class TreeFamily(Family):
    title = "J48"

    def __init__(self, scheme: Scheme, smoother: Smoother | None, data: Dataset) -> None:
        native = leaves.Laplace() if scheme.has("-A") else leaves.Frequency()
        self._smoother = native if smoother is None else smoother
        is_nominal = preparing.nominal_columns(data.schema)
        idle = {"binary"} if not is_nominal.any() else set()
        idle |= {"threshold_cost", "midpoints"} if is_nominal.all() else set()
        confidence = {None: "you prune with the confidence {confidence:g}, not {own:g}"}
        min_leaf = {
            1: "you allow leaves of one row",
            None: "you need {min_leaf} rows in two branches of a split, not {own}",
        }
        last = {True: "at a tie in gain ratio you take the last column, where J48 takes the first"}
        strict = {True: "a number equal to a threshold takes your upper branch, and J48's lower"}
        super().__init__(
            [
                *(
                    Knob(
                        name,
                        scheme.has(flag),
                        {} if name in idle else {True: having, False: lacking},
                        under=_PRUNED if name == "raising" else None,
                    )
                    for name, (flag, having, lacking) in _SWITCHES.items()
                ),
                Knob(
                    "confidence",
                    float(scheme.value("-C", "0.25")),
                    confidence,
                    (0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5),
                    under=_PRUNED,
                ),
                Knob("min_leaf", int(scheme.value("-M", "2")), min_leaf, (2, 3, 4, 5, 10, 20)),
                Knob("criterion", "ratio", _CRITERIA),
                Knob("tied_columns", False, last),
                Knob(
                    "depth",
                    0,
                    {None: "you stop at depth {depth}"},
                    (1, 2, 3, 4, 5, 6, 8, 10),
                    under=_UNPRUNED,
                ),
                Knob(
                    "purity",
                    1,
                    {None: "you stop once a class has over {purity:.0%} of a node"},
                    (0.8, 0.9, 0.95),
                    under=_UNPRUNED,
                ),
                Knob("strict", False, {} if is_nominal.all() else strict),
                *preparing.gap_knobs(data, ("shared", "shared")),
                *leaf_knobs(self._smoother, data.has_missing_cells),
            ]
        )

    def starts(self) -> Iterator[Settings]:
        for unpruned, whole, min_leaf in itertools.product((True, False), (True, False), (1, 2)):
            yield {"pruning": unpruned, "collapsing": whole, "min_leaf": min_leaf}
        textbook = {"pruning": True, "collapsing": True, "min_leaf": 1, "leaves": "frequency"}
        for criterion in ("ratio", "unguarded", "gain"):
            yield textbook | {"criterion": criterion, "threshold_cost": True, "midpoints": True}
        yield {"missing_numbers": "mean", "missing_nominal": "mode"}

    def name(self, settings: Settings) -> str:
        if command := self.command(settings):
            return Scheme("J48", Scheme.parse(command).options).command
        others = sum(name not in _OPTIONS for name, _ in self.variant(settings))
        change = {0: "the same leaf estimates", 1: "one change"}.get(others, f"{others} changes")
        return " ".join(["J48", *_options(settings), "with", change])

    def command(self, settings: Settings) -> str | None:
        flags = {"frequency": [], "laplace": ["-A"]}.get(settings["leaves"])
        is_plain = settings["mixing"] == "own" and self.changes_only(
            settings, *_OPTIONS, "leaves", "mixing"
        )
        if flags is None or not is_plain:
            return None
        return " ".join([J48_CLASS, *_options(settings), *flags])

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        grower = [J48_CLASS]
        if settings["criterion"] != "ratio" or settings["tied_columns"]:
            if settings["binary"]:
                return None
            grower = [VARIANT_J48_CLASS, "-criterion", settings["criterion"]]
            grower += ["-last"] if settings["tied_columns"] else []
        if settings.get("missing_nominal") == "none":
            return None
        command, gaps = " ".join([*grower, *_options(settings)]), preparing.preparation(settings)

        def table() -> Dataset:
            return replace(trial.train, cells=preparing.filled(trial, settings, trial.train.values))

        def grow() -> Tree:
            rows = Rows(trial.memo(("table", gaps), table))
            return JavaModel.fit(schemes.describe(command), rows, "fastest").tree()

        tree = _stopped(trial.memo(("tree", command, gaps), grow), settings)
        if settings["strict"]:
            below = np.nextafter(tree.value, -np.inf)
            tree = replace(tree, value=np.where(tree.kind == THRESHOLD, below, tree.value))
        test = preparing.filled(trial, settings, trial.test)
        return leaf_answers(settings, self._smoother, tree, test)


def _options(settings: Settings) -> list[str]:
    is_pruned = not settings["pruning"]
    words = [
        flag
        for name, (flag, _, _) in _SWITCHES.items()
        if settings[name] and (is_pruned or name != "raising")
    ]
    words += (
        [f"-C {settings['confidence']}"] if is_pruned and settings["confidence"] != 0.25 else []
    )
    return words + ([f"-M {settings['min_leaf']}"] if settings["min_leaf"] != 2 else [])


def _stopped(tree: Tree, settings: Settings) -> Tree:
    """The tree that growing would have left, had it stopped at a depth or a purity."""
    if not settings["depth"] and settings["purity"] == 1:
        return tree
    stops = tree.counts.max(axis=1) > settings["purity"] * tree.totals + 1e-9
    kept = np.ones(len(tree), dtype=bool)
    for depth, level in enumerate(tree.levels[1:], 1):
        kept[level] = (kept & ~stops)[tree.parent[level]]
        stops[level] |= depth == settings["depth"]
    parent = np.where(tree.parent < 0, -1, (np.cumsum(kept) - 1)[tree.parent])
    kind, column = np.where(stops, LEAF, tree.kind), np.where(stops, -1, tree.column)
    return Tree(
        parent[kept],
        kind[kept],
        column[kept],
        tree.value[kept],
        tree.share[kept],
        tree.counts[kept],
    )
