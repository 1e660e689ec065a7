"""Makes altered copies of the training rows, and has a forest give probabilities for them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from wekapet.data.dataset import Floats, Ints
from wekapet.trees.small.bins import MISSING, Bins

COPIES = 10_000

_TREES = 100
# On average a copy takes this part of its cells from another row, which is of its own class but
# for this part of the copies, and its numbers move by this part of their deviation in the class.
_SWAPPED, _ANY_CLASS, _MOVED = 0.4, 0.3, 0.75


def altered_copies(
    codes: Ints, labels: Ints, bins: Sequence[Bins], random: np.random.Generator
) -> Ints:
    source = np.resize(random.permutation(len(codes)), COPIES)
    sizes, own = np.bincount(labels), labels[source]
    classmate = (sizes.cumsum() - sizes)[own] + random.integers(sizes[own])
    donor = np.where(
        random.random(COPIES) < _ANY_CLASS,
        random.integers(len(codes), size=COPIES),
        np.argsort(labels, kind="stable")[classmate],
    )
    # Some copies stay close and some go far, since no one distance suits all data.
    reach = 2 * random.random(COPIES)
    is_swapped = random.random((COPIES, len(bins))) < _SWAPPED * reach[:, None]
    copies = np.where(is_swapped, codes[donor], codes[source])
    for at, column in enumerate(bins):
        if column.cuts is not None and column.size > 1:
            deviation = _deviations(codes[:, at], labels)[own]
            moved = copies[:, at] + _MOVED * reach * deviation * random.normal(size=COPIES)
            moved = moved.round().clip(0, column.size - 1)
            copies[:, at] = np.where(copies[:, at] == MISSING, MISSING, moved)
    return copies


def _deviations(codes: Ints, labels: Ints) -> Floats:
    """Gives each class its own standard deviation, mixed with a little of the whole column's."""
    known, cells = codes != MISSING, codes.astype(np.float64)
    if not known.any():
        return np.zeros(labels.max() + 1)
    rows = np.bincount(labels, known).clip(min=1)
    offsets = cells - (np.bincount(labels, known * cells) / rows)[labels]
    deviations: Floats = np.sqrt(np.bincount(labels, known * offsets**2) / rows)
    return 0.9 * deviations + 0.1 * float(cells[known].std())


def lessons(
    codes: Ints,
    labels: Ints,
    copies: Ints,
    bins: Sequence[Bins],
    n_classes: int,
    random: np.random.Generator,
) -> Floats:
    """Gives the forest's probabilities for each copy, times its weight. Together they sum to 1."""
    inputs = as_numbers(np.vstack([codes, copies]), len(codes), bins)
    present, labels = np.unique(labels, return_inverse=True)
    held_out, votes = forest_votes(inputs[: len(codes)], labels, inputs[len(codes) :], random)
    # A forest's votes are too timid or too bold. The rows that each tree never saw say which.
    held_out, votes = np.log(held_out + 0.01), np.log(votes + 0.01)

    def loss(power: float) -> float:
        actual = softmax(power * held_out, axis=1)[np.arange(len(labels)), labels]
        return float(2 * np.log(power) ** 2 - np.log(actual).sum())

    power = min(np.geomspace(0.5, 4, 25), key=loss)
    held_out, votes = softmax(power * held_out, axis=1), softmax(power * votes, axis=1)
    weights = matching_weights(held_out.max(axis=1), votes.max(axis=1))
    weighted = np.zeros((len(copies), n_classes))
    weighted[:, present] = votes * (weights / weights.sum())[:, None]
    return weighted


def as_numbers(codes: Ints, n_real: int, bins: Sequence[Bins]) -> NDArray[np.float32]:
    """Codes an ordered column as its bin's number, and any other as a 0 or 1 for each bin."""
    parts = [np.zeros((len(codes), 0))]
    for cells, column in zip(codes.T, bins, strict=True):
        real = cells[:n_real]
        present = np.unique(real)
        if len(present) < 2:
            continue
        if column.cuts is None:
            parts.append(cells[:, None] == present[: 1 if len(present) == 2 else None])
            continue
        parts.append(np.where(cells == MISSING, np.median(real[real != MISSING]), cells)[:, None])
        if present[-1] == MISSING:
            parts.append(cells[:, None] == MISSING)
    numbers = np.hstack(parts, dtype=np.float32)
    return numbers if numbers.size else np.zeros((len(codes), 1), dtype=np.float32)


def forest_votes(
    inputs: NDArray[np.float32],
    labels: Ints,
    asked: NDArray[np.float32],
    random: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Gives the out-of-bag votes for the training rows, and all trees' votes for ``asked``.

    Half is a random forest, and half is extremely randomised trees. scikit-learn's own forests
    would keep every tree in memory, and treat weights differently from version to version.
    """
    from sklearn.tree import DecisionTreeClassifier  # slow to import

    n_classes = int(labels.max()) + 1
    held_out, votes = np.zeros((len(inputs), n_classes)), np.zeros((len(asked), n_classes))
    for number in range(_TREES):
        splitter, features = ("random", 1 / 3) if number % 2 else ("best", "sqrt")
        tree = DecisionTreeClassifier(
            criterion="entropy",
            splitter=splitter,
            max_features=features,
            random_state=int(random.integers(2**31)),
        )
        draws = np.bincount(random.integers(len(inputs), size=len(inputs)), minlength=len(inputs))
        tree.fit(inputs, labels, sample_weight=draws.astype(np.float64), check_input=False)
        answers = tree.tree_.value[:, 0]
        votes += answers[tree.apply(asked, check_input=False)]
        held_out[draws == 0] += answers[tree.apply(inputs[draws == 0], check_input=False)]
    return held_out / held_out.sum(axis=1, keepdims=True).clip(min=1), votes / _TREES


def matching_weights(of_real_rows: Floats, of_copies: Floats) -> Floats:
    """Weights under which the forest is as sure of the copies as it is of unseen real rows.

    Altering a row tends to push it between the classes, and a tree would spend its leaves there.
    """
    # Equal votes differ in their last bit by processor and by NumPy, and an edge would part them.
    of_real_rows, of_copies = of_real_rows.round(9), of_copies.round(9)
    edges = np.unique(np.quantile(of_copies, np.arange(1, 8) / 8))
    real, copies = (np.searchsorted(edges, sure, "right") for sure in (of_real_rows, of_copies))
    ratios = (np.bincount(real, minlength=8) + 1) / (np.bincount(copies, minlength=8) + 1)
    weights: Floats = ratios[copies]
    return weights
