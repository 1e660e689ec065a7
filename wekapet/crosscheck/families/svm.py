"""SMO. Weka scales by range, fits a sigmoid to each pair's training margins and couples them."""

import itertools
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn.svm import SVC

from wekapet.crosscheck.families import preparing
from wekapet.crosscheck.families.logistic import fit_logistic
from wekapet.crosscheck.searching.family import Family, Knob, Settings, number_knob
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.dataset import Bools, Dataset, Floats
from wekapet.jvm.schemes import Scheme

_SCALINGS = {"range": "0", "deviation": "1", "none": "2"}
_KERNELS = {
    "linear": "your kernel is linear",
    "poly": "your kernel is a polynomial of degree {degree}",
    "rbf": "your kernel is RBF",
    "scale": "your kernel is RBF",
}
_DEGREES = dict.fromkeys((2, 3, None), "its degree is {degree}")
_CALIBRATIONS = {
    "logistic": "you fit a logistic model to the margins",
    "votes": "you count the pairs' votes, and fit no logistic models",
    "other": "your sigmoid is not the one that fits the training rows' margins to 0 and 1 (libsvm "
    "fits cross-validated margins to softened targets)",
}
_COUPLINGS = {
    "wu": "you couple the pairs as libsvm does (Wu, Lin and Weng), not as Hastie and Tibshirani",
    "mean": "you average the pairs' probabilities, where Weka couples them",
    "rest": "you fit each class against the rest, where Weka fits every pair",
}
_USUAL_COSTS = (0.01, 0.1, 0.5, 1, 2, 5, 10, 100)
_MOST_ITERATIONS = 50_000
_MOST_LINEAR_COLUMNS = 300
# A free sigmoid for each of more pairs than this could fit anything.
_MOST_FREE_SIGMOIDS = 6
_REST = -1  # The second class of a machine that sets its first against all the others.


@dataclass(frozen=True)
class _Machine:
    """A support vector machine for two classes, whose margins are positive for ``first``."""

    first: int
    second: int
    is_first: Floats
    weights: Floats
    train_margins: Floats
    test_margins: Floats


class SvmFamily(Family):
    title = "SMO"
    solver_noise = 4e-3
    confounded = ("cost", "scaling", "gamma", "nominal")
    confounded_text = "your C, your kernel's γ or your scaling of the columns is not Weka's"
    is_smooth = True
    most_variants = 120
    # With many wrong labels the margins are flat, and their sigmoid magnifies the solver's noise.
    table_shapes = ((400, 0.03), (250, 0.08))

    def __init__(self, scheme: Scheme, data: Dataset) -> None:
        kernel = scheme.inner("-K") or Scheme("PolyKernel")
        degree = int(float(kernel.value("-E", "1")))
        kind = "rbf" if "RBF" in kernel.class_name else "linear" if degree == 1 else "poly"
        scaling = {code: name for name, code in _SCALINGS.items()}[scheme.value("-N", "0")]
        gamma, cost = float(kernel.value("-G", "0.01")), float(scheme.value("-C", "1"))
        calibration = "logistic" if scheme.has("-M") else "votes"
        super().__init__(
            [
                number_knob("cost", cost, "your C is {cost:.4g}, not {own:g}", _USUAL_COSTS),
                Knob("scaling", scaling, preparing.SCALINGS),
                Knob("kernel", kind, _KERNELS),
                Knob("degree", max(degree, 2), _DEGREES, under=("kernel", "poly")),
                number_knob("gamma", gamma, "γ is {gamma:.4g}", (0.1, 1), ("kernel", "rbf")),
                Knob("calibration", calibration, _CALIBRATIONS, loose=("other",)),
                Knob("coupling", "weka", _COUPLINGS if len(data.schema.classes) > 2 else {}),
                *preparing.encoding_knobs(data),
            ]
        )

    def starts(self) -> Iterator[Settings]:
        coupling = "wu" if self.knobs["coupling"].texts else "weka"
        libsvm = {"calibration": "other", "coupling": coupling} | preparing.AS_SCIKIT_LEARN
        for kernel, scaling in itertools.product(
            ("linear", "scale"), ("none", "range", "deviation by n")
        ):
            yield libsvm | {"kernel": kernel, "scaling": scaling}

    def command(self, settings: Settings) -> str | None:
        kernel = {
            "linear": "PolyKernel -E 1",
            "poly": f"PolyKernel -E {settings['degree']}",
            "rbf": f"RBFKernel -G {settings['gamma']:g}",
        }.get(settings["kernel"])
        flag = {"logistic": " -M", "votes": ""}.get(settings["calibration"])
        scaling = _SCALINGS.get(settings["scaling"].removesuffix(" by n"))
        names = ("cost", "scaling", "kernel", "degree", "gamma", "calibration")
        if kernel is None or flag is None or not self.changes_only(settings, *names):
            return None
        return (
            f"weka.classifiers.functions.SMO{flag} -C {settings['cost']:g} -N {scaling} "
            f'-K "weka.classifiers.functions.supportVector.{kernel}"'
        )

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        solver = [settings[name] for name in ("cost", "kernel", "degree", "gamma")]
        key = ("machines", *solver, settings["coupling"] == "rest", preparing.preparation(settings))
        machines = trial.memo(key, lambda: _machines(settings, trial))
        if not machines:
            return None
        margins = np.column_stack([machine.test_margins for machine in machines])
        classes, calibration = len(trial.data.schema.classes), settings["calibration"]
        if calibration == "votes":
            return _coupled("mean", machines, (margins >= 0).astype(np.float64), classes)

        def answers(sigmoids: Floats) -> Floats:
            shares = expit(margins * sigmoids[0::2] + sigmoids[1::2])
            return _coupled(settings["coupling"], machines, shares, classes)

        sigmoids = trial.memo(
            (key, calibration),
            lambda: np.concatenate([_sigmoid(machine, calibration) for machine in machines]),
        )
        if calibration == "logistic" and _is_steep(sigmoids) and settings["scaling"] != "none":
            command = self.command(settings)
            return answers(sigmoids) if command is None else trial.by_weka(command)
        if calibration == "other":
            if len(machines) > _MOST_FREE_SIGMOIDS or trial.answer.labels_only:
                return None
            given = trial.answer.probabilities
            sigmoids = least_squares(
                lambda tried: np.nan_to_num(answers(tried) - given).ravel(), sigmoids, max_nfev=12
            ).x
            if _is_steep(sigmoids):
                return None
        return answers(sigmoids)


def _is_steep(sigmoids: Floats) -> bool:
    """Where margins part two classes without error, the slope is wherever a solver stopped."""
    return bool(np.abs(sigmoids[0::2]).max() > 12)


def _machines(settings: Settings, trial: Trial) -> list[_Machine]:
    """The solutions of SMO's problems, or none if a solver does not finish."""
    train, test = preparing.as_numbers(trial, settings)
    kernel = {
        "linear": {"kernel": "linear"},
        "poly": {"kernel": "poly", "degree": settings["degree"], "gamma": 1.0},
        "rbf": {"gamma": settings["gamma"]},
        "scale": {"gamma": 1 / (train.shape[1] * train.var() or 1)},
    }[settings["kernel"]]
    present = np.unique(trial.labels).tolist()
    against_rest = settings["coupling"] == "rest"
    pairs = (
        [(first, _REST) for first in present]
        if against_rest
        else itertools.combinations(present, 2)
    )
    machines = []
    for first, second in pairs:
        rows = np.isin(trial.labels, (first, second)) | against_rest
        is_first, weights = trial.labels[rows] == first, trial.train.weights[rows]
        if settings["kernel"] == "linear" and train.shape[1] <= _MOST_LINEAR_COLUMNS:
            plane = _plane(train[rows], is_first, settings["cost"] * weights)
            sides = (cells @ plane[:-1] + plane[-1] for cells in (train[rows], test))
            machines.append(_Machine(first, second, is_first * 1.0, weights, *sides))
            continue
        solver = SVC(C=settings["cost"], tol=1e-4, max_iter=_MOST_ITERATIONS, **kernel)
        try:
            with warnings.catch_warnings(action="ignore"):
                solver.fit(train[rows], is_first, weights)
        except ValueError:
            return []
        if solver.fit_status_:
            return []
        margins = (solver.decision_function(cells) for cells in (train[rows], test))
        machines.append(_Machine(first, second, is_first * 1.0, weights, *margins))
    return machines


def _plane(cells: Floats, is_first: Bools, costs: Floats) -> Floats:
    """A linear machine's weights, then its intercept, by Newton's method on ever sharper hinges.

    On columns that are not scaled, SMO and libsvm can take minutes.
    """
    signed = np.column_stack([cells, np.ones(len(cells))]) * np.where(is_first, 1, -1)[:, None]
    ridge, plane = np.append(np.ones(cells.shape[1]), 1e-9), np.zeros(signed.shape[1])

    def loss(trying: Floats, width: float) -> float:
        hinges = width * np.logaddexp(0, (1 - signed @ trying) / width)
        return float(ridge @ trying**2 / 2 + costs @ hinges)

    for width in (1, 0.2, 0.04, 0.008, 0.0015, 0.0003):
        for _ in range(30):
            pulls, now = expit((1 - signed @ plane) / width), loss(plane, width)
            bends = costs * pulls * (1 - pulls) / width
            gradient = ridge * plane - (costs * pulls) @ signed
            step = np.linalg.solve(np.diag(ridge) + signed.T @ (bends[:, None] * signed), gradient)
            if not gradient @ step > 1e-9 * now:
                break
            while loss(plane - step, width) > now and np.abs(step).max() > 1e-12:
                step /= 2
            plane = plane - step
    return plane


def _sigmoid(machine: _Machine, calibration: str) -> Floats:
    """The slope and intercept of the sigmoid that turns a machine's margin into a probability."""
    target, margins = machine.is_first, machine.train_margins
    if calibration == "other":
        # Platt's softened targets give a finite slope for the free sigmoid to start from.
        firsts, seconds = target.sum(), (1 - target).sum()
        target = np.where(target > 0, (firsts + 1) / (firsts + 2), 1 / (seconds + 2))
    cells = np.column_stack([margins, np.ones(len(margins))])
    ridges = np.array([1e-8 * margins.var(ddof=1), 0])
    return fit_logistic(cells, np.column_stack([target, 1 - target]), machine.weights, ridges)[:, 0]


def _coupled(coupling: str, machines: list[_Machine], shares: Floats, classes: int) -> Floats:
    """``shares`` is (rows, machines): the probability of each machine's first class."""
    first, second = np.array([(machine.first, machine.second) for machine in machines]).T
    if (second == _REST).all():
        return preparing.normalised(shares @ np.eye(classes)[first])
    wins, sizes = np.zeros((len(shares), classes, classes)), np.zeros((classes, classes))
    wins[:, first, second], wins[:, second, first] = shares, 1 - shares
    sizes[first, second] = sizes[second, first] = [machine.weights.sum() for machine in machines]
    if coupling == "mean" or len(machines) == 1:
        return preparing.normalised(wins.sum(axis=2))
    return (_as_wu_lin_weng if coupling == "wu" else _as_hastie_tibshirani)(wins, sizes)


def _as_wu_lin_weng(wins: Floats, sizes: Floats) -> Floats:
    """libsvm's coupling, which solves a linear system for each row.

    ``wins`` is (rows, classes, classes): each class's probability against each other. ``sizes`` is
    each pair's training weight.
    """
    is_trained, diagonal = sizes.any(axis=0), range(len(sizes))
    form = -wins * wins.transpose(0, 2, 1)
    form[:, diagonal, diagonal] = (wins**2).sum(axis=1) + 1e-12 + ~is_trained
    solved = np.linalg.solve(form, np.tile(is_trained * 1.0, (len(form), 1))[..., None])
    return preparing.normalised(solved[..., 0].astype(np.float64))


def _as_hastie_tibshirani(wins: Floats, sizes: Floats) -> Floats:
    """Weka's coupling, whose loop stops for a row once none of its classes moves by 0.001."""
    found, moving = np.full(wins.shape[:2], 1 / len(sizes)), np.arange(len(wins))
    observed = (sizes * wins).sum(axis=2)
    for _ in range(2000):
        now = found[moving]
        implied_wins = np.nan_to_num(now[:, :, None] / (now[:, :, None] + now[:, None]))
        expected = (sizes * implied_wins).sum(axis=2)
        moved = np.where(expected > 0, now * observed[moving] / expected, 0)
        found[moving] = preparing.normalised(moved)
        if not len(moving := moving[np.abs(moved - now).max(axis=1) > 1e-3]):
            break
    return found
