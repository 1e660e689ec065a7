"""TAN. Weka joins columns by a Bayesian score, and its root falls out of the order of the joins."""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import entr

from wekapet.crosscheck.families import preparing
from wekapet.crosscheck.searching.family import Family, Knob, Settings, number_knob
from wekapet.crosscheck.searching.trials import Trial
from wekapet.crosscheck.structure.edges import Parents, given_parents, parents_in, undirected
from wekapet.data.dataset import Dataset, Floats, Ints, Rows
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaFilter, JavaModel
from wekapet.jvm.schemes import Scheme
from wekapet.models.in_weka.learners import TAN
from wekapet.trees.drawing.networks import Network

_WEKAS_SCORES = ("BAYES", "BDeu", "MDL", "ENTROPY", "AIC")
_SCORES = {name: f"you score arcs by {name}, not {{own}}" for name in _WEKAS_SCORES} | {
    "ENTROPY": "you score arcs by conditional mutual information (ENTROPY), not {own}",
    "unconditional": "you score arcs by mutual information without regard to the class",
    "none": "you have no edges between columns, as in naive Bayes",
    "given": "your edges, as you hand them over, are not those of any score that is known here",
}
_ROOTS = {
    "first": "your root is the first column, where Weka's follows from its scores",
    "any": "your tree has another root than Weka's",
}
_ALPHA = "your pseudo-count α is {alpha:.4g}, not {own:g}"
_SPREADS = {
    "table": "you spread {alpha:.4g} rows over each whole table, as BDeu does, where Weka adds α "
    "to every cell",
}
_PRIORS = {0: "your class prior is not smoothed", 1: "your class prior adds 1, not α"}
_FILTERS = ("supervised.attribute.Discretize", "unsupervised.attribute.ReplaceMissingValues")


class TanFamily(Family):
    title = "TAN"
    is_smooth = True
    follows_column_order = True
    most_variants = 400

    def __init__(self, scheme: Scheme, data: Dataset) -> None:
        search = scheme.inner("-Q") or scheme
        estimator = Scheme.of_words(search.value("-E"), search.words[len(search.own_words) + 1 :])
        alpha = float(estimator.value("-A", "0.5"))
        super().__init__(
            [
                Knob("score", search.value("-S", "BAYES"), _SCORES, loose=("given",)),
                Knob("root", "weka", _ROOTS, loose=("any",)),
                number_knob("alpha", alpha, _ALPHA, (0, 0.1, 0.5, 1, 5)),
                Knob("spread", "cell", _SPREADS),
                Knob("prior", "alpha", _PRIORS),
            ]
        )

    def starts(self) -> Iterator[Settings]:
        for score in (self.knobs["score"].own, "ENTROPY"):
            yield from ({"score": score, "root": "any", "alpha": alpha} for alpha in (0.5, 1))
            # This is pgmpy's BDeu, under which the root makes no difference.
            yield {"score": score, "spread": "table", "alpha": 5}

    def command(self, settings: Settings) -> str | None:
        is_wekas = settings["score"] in _WEKAS_SCORES and settings["alpha"] > 0
        if not is_wekas or not self.changes_only(settings, "score", "alpha"):
            return None
        return TAN(alpha=settings["alpha"], criterion=settings["score"]).command_line()

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        train, test = trial.memo("nominal", lambda: _made_nominal(trial))
        if settings["score"] != "given":
            parents = trial.memo(
                ("parents", settings["score"]), lambda: _parents(settings["score"], train)
            )
        elif trial.answer.tree is None or settings["root"] != "weka":
            return None
        else:
            parents = given_parents(trial.answer.tree, train.schema)
        prior = np.bincount(trial.labels, train.weights, len(train.schema.classes))
        alpha = settings["alpha"] / (len(prior) if settings["spread"] == "table" else 1)
        prior = prior + (alpha if settings["prior"] == "alpha" else settings["prior"])
        logs: dict[tuple[int, int], Floats] = {}

        def answers(tree: Parents) -> Floats:
            for edge in set(enumerate(tree)) - logs.keys():
                counts = trial.memo(("counts", edge), lambda edge=edge: _counts(train, *edge))  # type: ignore[misc]
                logs[edge] = _log_likelihoods(settings, counts, test, *edge)
            return preparing.from_logs(np.log(prior) + sum(logs[edge] for edge in enumerate(tree)))

        if settings["root"] == "weka" or max(parents) < 0:
            return answers(parents)
        roots = range(1 if settings["root"] == "first" else len(parents))
        given = trial.answer.probabilities
        rooted = (answers(_rooted(undirected(parents), root, len(parents))) for root in roots)
        if trial.answer.labels_only:
            return max(rooted, key=lambda one: (one.argmax(axis=1) == given.argmax(axis=1)).sum())
        return min(rooted, key=lambda one: np.nan_to_num(np.abs(one - given), nan=1).sum())


def _made_nominal(trial: Trial) -> tuple[Dataset, Ints]:
    """The training and test rows after the two filters that Weka's BayesNet holds."""
    train, test = trial.train, trial.data.take(trial.split.test[trial.asked])
    for name in _FILTERS:
        scheme = schemes.describe(f"weka.filters.{name}", "weka.filters.")
        fitted, train = JavaFilter.fit(scheme, Rows(train))
        test = fitted.apply(Rows(test))
    return train, np.nan_to_num(test.values).astype(np.intp)


def _parents(score: str, train: Dataset) -> Parents:
    width = len(train.schema.columns)
    if score == "none":
        return (-1,) * width
    if score == "unconditional":
        # Costs must be positive, since SciPy takes zero for no edge.
        costs = np.zeros((width, width))
        for one, other in itertools.combinations(range(width), 2):
            joint = _counts(train, one, other).sum(axis=0) / train.weights.sum()
            shared = (
                entr(joint.sum(axis=0)).sum() + entr(joint.sum(axis=1)).sum() - entr(joint).sum()
            )
            costs[one, other] = 100 - shared
        pairs = np.transpose(minimum_spanning_tree(costs).nonzero()).tolist()
        return _rooted(set(map(frozenset, pairs)), 0, width)
    scheme = schemes.describe(TAN(criterion=score).command_line())
    network = JavaModel.fit(scheme, Rows(train), "portable").graph()
    assert isinstance(network, Network)
    return parents_in(network, train.schema)


def _rooted(edges: set[frozenset[int]], root: int, width: int) -> Parents:
    parents, reached = [-1] * width, [root]
    for column in reached:
        for other in (one for edge in edges if column in edge for one in edge):
            if other not in reached:
                parents[other] = column
                reached.append(other)
    return tuple(parents)


def _counts(train: Dataset, column: int, parent: int) -> Floats:
    """(classes, the parent's values, the column's values)."""
    columns, cells = train.schema.columns, np.nan_to_num(train.values).astype(np.intp)
    above = cells[:, parent] if parent >= 0 else np.zeros(len(cells), np.intp)
    size = len(columns[parent].values) if parent >= 0 else 1
    counts = np.zeros((len(train.schema.classes), size, len(columns[column].values)))
    np.add.at(counts, (train.labels.astype(np.intp), above, cells[:, column]), train.weights)
    return counts


def _log_likelihoods(
    settings: Settings, counts: Floats, test: Ints, column: int, parent: int
) -> Floats:
    mass = counts + settings["alpha"] / (counts.size if settings["spread"] == "table" else 1)
    table = np.nan_to_num(mass / mass.sum(axis=2, keepdims=True), nan=1 / counts.shape[2])
    logs: Floats = np.log(table[:, test[:, parent] if parent >= 0 else 0, test[:, column]]).T
    return logs
