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
# J48Variant's flag for each way of splitting or pruning that J48 lacks, and what it means.
_OTHER_RULES = {
    "tied_columns": (
        "-last",
        "at a tie in gain ratio you take the last column, where J48 takes the first",
    ),
    "least_split": (
        "-anySize",
        "you lack J48's least size for each side of a numeric split (a tenth of the node's rows "
        "per class, up to 25)",
    ),
    "floats": ("-single", "you hold numbers as 32-bit floats"),
    "interpolated_z": (
        "-interpolated",
        "your pruning interpolates z in a table, as C4.5 release 8 does (0.6925 at the confidence "
        "0.25, where J48 has 0.6745)",
    ),
}
_CONFIDENCE = {None: "you prune with the confidence {confidence:g}, not {own:g}"}
_CONFIDENCES = (0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
_MIN_LEAF = {
    1: "you allow leaves of one row",
    None: "you need {min_leaf} rows in two branches of a split, not {own}",
}
_DEPTH = {None: "you stop at depth {depth}"}
_PURITY = {None: "you stop once a class has over {purity:.0%} of a node"}
_STRICT = {True: "a number equal to a threshold takes your upper branch, and J48's lower"}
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
        if is_nominal.all():
            idle |= {"threshold_cost", "midpoints", "least_split"}
        confidence = float(scheme.value("-C", "0.25"))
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
                Knob("confidence", confidence, _CONFIDENCE, _CONFIDENCES, under=_PRUNED),
                Knob("min_leaf", int(scheme.value("-M", "2")), _MIN_LEAF, (2, 3, 4, 5, 10, 20)),
                Knob("criterion", "ratio", _CRITERIA),
                *(
                    Knob(name, False, {} if name in idle else {True: text})
                    for name, (_, text) in _OTHER_RULES.items()
                ),
                Knob("depth", 0, _DEPTH, (1, 2, 3, 4, 5, 6, 8, 10), under=_UNPRUNED),
                Knob("purity", 1, _PURITY, (0.8, 0.9, 0.95), under=_UNPRUNED),
                Knob("strict", False, {} if is_nominal.all() else _STRICT),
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
        yield {"floats": True, "interpolated_z": True, "empty_leaves": "majority"}
        cart = dict.fromkeys(("threshold_cost", "midpoints", "least_split", "floats"), True)
        limits = [("depth", n) for n in range(6)] + [("min_leaf", n) for n in (5, 10, 20)]
        for criterion, (limit, size) in itertools.product(("gini", "gain"), limits):
            yield textbook | cart | {"criterion": criterion, limit: size}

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
        flags = [flag for name, (flag, _) in _OTHER_RULES.items() if settings[name]]
        flags += ["-labelled"] if settings["empty_leaves"] == "majority" else []
        if settings["criterion"] != "ratio" or flags:
            if settings["binary"]:
                return None
            grower = [VARIANT_J48_CLASS, "-criterion", settings["criterion"], *flags]
        if settings.get("missing_nominal") == "none":
            return None
        command, gaps = " ".join([*grower, *_options(settings)]), preparing.preparation(settings)

        def as_held(cells: Floats) -> Floats:
            held = preparing.filled(trial, settings, cells)
            return held.astype(np.float32).astype(np.float64) if settings["floats"] else held

        def grow() -> Tree:
            key = ("table", gaps, settings["floats"])
            table = trial.memo(key, lambda: replace(trial.train, cells=as_held(trial.train.values)))
            return JavaModel.fit(schemes.describe(command), Rows(table), "fastest").tree()

        tree = _stopped(trial.memo(("tree", command, gaps), grow), settings)
        if settings["strict"]:
            below = np.nextafter(tree.value, -np.inf)
            tree = replace(tree, value=np.where(tree.kind == THRESHOLD, below, tree.value))
        return leaf_answers(settings, self._smoother, tree, as_held(trial.test))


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
    value, share, counts = tree.value[kept], tree.share[kept], tree.counts[kept]
    return Tree(parent[kept], kind[kept], column[kept], value, share, counts)
