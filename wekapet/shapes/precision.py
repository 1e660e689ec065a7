"""How closely the training rows fix the weights of a logistic or a linear regression."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy import linalg, special

from wekapet.data.dataset import Bools, Dataset, Floats, Ints, Rows
from wekapet.shapes.linear import LinearModel
from wekapet.shapes.recoded import Recoded
from wekapet.storable import storable

MOST_WEIGHTS = 600
_CELLS_AT_A_TIME = 1 << 21
# A fit that is over a tenth of a standard error from the best is not the one that theory is about.
_MOST_SQUARED_DISTANCE = 0.01
_NO_PROBABILITY, _NO_INFORMATION, _NO_PART = 1e-9, 1e-11, 1e-6
_NOT_THE_BEST_FIT = "a ridge or a limit on iterations keeps the fit from the likeliest one"


@storable
@dataclass(frozen=True, eq=False)
class Precision:
    """The ``covariance`` of the weights, score by score, or else the reason ``why_not``.

    The weights can move along each column of ``unfixed`` and fit no worse. ``degrees`` are those of
    Student's t; a logistic regression has 0, and takes the normal distribution.
    """

    why_not: str = ""
    covariance: Floats = field(default_factory=partial(np.zeros, (0, 0)))
    unfixed: Floats = field(default_factory=partial(np.zeros, (0, 0)))
    degrees: float = 0

    def of_sums(self, amounts: Floats) -> tuple[Floats, Bools]:
        """Each row of ``amounts`` sums the weights. Gives its standard error, and if it is free."""
        is_free = (abs(amounts @ self.unfixed) > _NO_PART * abs(amounts) @ abs(self.unfixed)).any(1)
        variances = (amounts @ np.nan_to_num(self.covariance) * amounts).sum(axis=1)
        is_withheld = (abs(amounts) @ np.isnan(self.covariance) * abs(amounts)).any(axis=1)
        return np.where(is_free | is_withheld, np.nan, np.sqrt(abs(variances))), np.asarray(is_free)

    @property
    def multiple_for_95_percent(self) -> float:
        return float(special.stdtrit(self.degrees, 0.975) if self.degrees else special.ndtri(0.975))


def measure_precision(core: Recoded, training: Dataset) -> Precision:
    """Inverts the information that the rows hold about the weights of ``core.model``."""
    model = core.model
    assert isinstance(model, LinearModel)
    if (1 + len(model.weights)) * max(1, model.n_answers - 1) > MOST_WEIGHTS:
        return Precision(f"the model has over {MOST_WEIGHTS} coefficients")
    try:
        with np.errstate(all="raise", under="ignore"):
            fit = _Fit(core, model, training.take(training.has_class & (training.weights > 0)))
            return fit.least_squares() if model.link == "identity" else fit.logistic()
    except (FloatingPointError, np.linalg.LinAlgError):
        return Precision("the table's numbers are too large or too small to work them out")


class _Fit:
    """Works on the parameters that the scheme was free to choose, each centred and scaled."""

    def __init__(self, core: Recoded, model: LinearModel, rows: Dataset) -> None:
        self._core, self._model, self._rows = core, model, rows
        self._step = _CELLS_AT_A_TIME // ((1 + len(model.weights)) * model.n_answers)
        self._basis = np.eye(1 + len(model.weights))
        totals, self._support = np.sum(
            [(rows.weights[at] @ x, (x != 0).sum(axis=0)) for at, x in self._parts()], axis=0
        )
        self._basis = _free_parameters(model, totals)
        self._basis[0, 1:] = -(totals @ self._basis)[1:] / totals[0]
        squares = sum(rows.weights[at] @ x**2 for at, x in self._parts())
        self._basis /= np.where(squares, np.sqrt(squares), 1)

    def _batches(self) -> list[Ints]:
        return np.array_split(np.arange(len(self._rows)), 1 + len(self._rows) // self._step)

    def _parts(self) -> Iterator[tuple[Ints, Floats]]:
        for at in self._batches():
            values = self._core.recode(self._rows.take(at)).values
            yield at, self._model.design(values) @ self._basis

    def _answers(self) -> Floats:
        return np.vstack([self._core.distribution(Rows(self._rows, at)) for at in self._batches()])

    def least_squares(self) -> Precision:
        weights, errors = self._rows.weights, self._rows.labels - self._answers()[:, 0]
        inverse, unfixed = _inverse(np.sum([x.T * weights[at] @ x for at, x in self._parts()], 0))
        slope = sum(x.T @ (weights * errors)[at] for at, x in self._parts())
        degrees = float(weights.sum()) - len(inverse) + unfixed.shape[1]
        if degrees <= 0:
            return Precision("the model has as many coefficients as it had rows")
        variance, rounding = weights @ errors**2 / degrees, 1e-12 * weights @ self._rows.labels**2
        if slope @ inverse @ slope > _MOST_SQUARED_DISTANCE * variance + rounding:
            return Precision(_NOT_THE_BEST_FIT)
        return self._of_weights(inverse * variance, unfixed, degrees)

    def logistic(self) -> Precision:
        """Where rows are separated, some probabilities head for zero, and tell nothing.

        Newton's method would lower their logs by about one at each step, and no others at all.
        """
        answers = self._answers()
        outcomes = np.eye(answers.shape[1])[self._rows.labels.astype(np.intp)]
        vanishing = (answers < _NO_PROBABILITY) & (outcomes == 0)
        while True:
            answers[vanishing] = 0
            answers /= answers.sum(axis=1, keepdims=True)
            information, slope = self._information(answers, outcomes)
            inverse, unfixed = _inverse(information)
            if slope @ inverse @ slope > _MOST_SQUARED_DISTANCE:
                return Precision(_NOT_THE_BEST_FIT)
            step = (inverse @ slope).reshape(answers.shape[1] - 1, -1).T
            moves = np.pad(np.vstack([x @ step for _, x in self._parts()]), ((0, 0), (0, 1)))
            moves -= (answers * moves).sum(axis=1, keepdims=True)
            if not (vanishing := (moves < -0.5) & (answers > 0) & (outcomes == 0)).any():
                return self._of_weights(inverse, unfixed, 0)

    def _information(self, answers: Floats, outcomes: Floats) -> tuple[Floats, Floats]:
        """The log likelihood's curvature and slope. The last class's score is held at zero."""
        weights = self._rows.weights * (answers.max(axis=1) < 1)
        size = self._basis.shape[1] * (answers.shape[1] - 1)
        information, slope = np.zeros((size, size)), np.zeros(size)
        for at, x in self._parts():
            by_class = [x * own[:, None] for own in answers[at, :-1].T]
            information += linalg.block_diag(*(own.T * weights[at] @ x for own in by_class))
            information -= np.hstack(by_class).T * weights[at] @ np.hstack(by_class)
            slope += ((outcomes[at] - answers[at])[:, :-1].T * weights[at] @ x).ravel()
        return information, slope

    def _of_weights(self, covariance: Floats, unfixed: Floats, degrees: float) -> Precision:
        scores = max(1, self._model.n_answers - 1)
        basis = np.kron(np.eye(scores), self._basis)
        covariance = basis @ covariance @ basis.T
        # The covariances of a label that one row has would give away that row's other values.
        is_lone = np.tile((self._support == 1) & self._basis.any(axis=1), scores)
        term = np.tile(np.arange(len(self._basis)), scores)
        covariance[(is_lone | is_lone[:, None]) & (term != term[:, None]) & (covariance != 0)] = (
            np.nan
        )
        unfixed = basis @ unfixed
        unfixed[abs(unfixed) < _NO_PART * abs(basis).sum(axis=1, keepdims=True)] = 0
        return Precision("", covariance, unfixed, degrees)


def _free_parameters(model: LinearModel, totals: Floats) -> Floats:
    """Maps a row of the model's design to the parameters. ``totals`` are its columns' sums.

    LinearRegression leaves out some columns, and gives some labels one weight between them.
    """
    blocks, first = [np.ones((1, 1))], 1
    for term in model.terms:
        counts = totals[first : (first := first + len(term.weights))][:-1]
        if not term.is_nominal:
            blocks.append(np.ones((1, int(term.weights.any()))))
            continue
        groups = np.arange(len(counts))
        if model.link == "identity":
            groups = np.where(
                counts, np.unique(term.weights[:-1], return_inverse=True)[1].ravel(), ~groups
            )
        block = 1.0 * (groups[:, None] == np.setdiff1d(groups, groups[int(term.centre)]))
        # A missing label is the commonest to Logistic, and the labels' mean to LinearRegression.
        mean = counts @ block / (counts.sum() or 1)
        blocks.append(np.vstack([block, mean * (model.link == "identity")]))
    return np.asarray(linalg.block_diag(*blocks))


def _inverse(information: Floats) -> tuple[Floats, Floats]:
    """Inverts the matrix where it can be, and gives the directions in which it cannot."""
    sizes, directions = np.linalg.eigh(information)
    is_fixed = sizes > _NO_INFORMATION * sizes.max()
    fixed, free = directions[:, is_fixed], directions[:, ~is_fixed]
    return fixed / sizes[is_fixed] @ fixed.T, free
