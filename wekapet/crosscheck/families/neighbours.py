"""Nearest neighbours. Weka scales by range, keeps all tied neighbours and adds 1/N to the votes."""

from collections.abc import Iterator

import numpy as np

from wekapet.crosscheck.families import preparing
from wekapet.crosscheck.searching.family import Family, Knob, Settings
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.dataset import Bools, Dataset, Floats
from wekapet.jvm.schemes import Scheme

_SCALINGS = preparing.SCALINGS | {
    "none": "you do not scale the columns by their range",
    "range": "your ranges are the training rows', where Weka widens them with each test row",
    "widening": "you scale the columns by their range",
    "row": "your ranges take in the row asked, where Weka's keep all earlier test rows too",
    "all": "your ranges take in all test rows at once",
}
_TIES = {
    "exactly k": "you take exactly k neighbours, where Weka keeps all that tie with the last",
    "some": "you keep other neighbours than Weka among those that tie, or tie but for rounding",
}
_WEIGHTINGS = {
    "equal": "your neighbours count alike",
    "-I": "you weight a vote by 1 / (distance + 0.001)",
    "-F": "you weight a vote by 1 − distance",
    "inverse": "you weight a vote by 1 / distance",
    "inverse square": "you weight a vote by 1 / distance²",
}
_VOTES = {
    "1/N": "you add 1/N to each class's votes",
    "none": "you add nothing to each class's votes, where Weka adds {own}",
    "1": "you add 1 to each class's votes, not {own}",
    "1/2": "you add 1/2 to each class's votes, not {own}",
}
_ENCODINGS = {
    "one-hot": "nominal columns are one-hot, so a mismatch counts in two columns",
    "codes": "you take nominal values as the numbers 0, 1, 2 and so on",
}
_METRICS = ("Euclidean", "Manhattan", "Chebyshev")
_MOST_REMEMBERED = 100_000


class NeighbourFamily(Family):
    title = "nearest neighbours"
    most_variants = 600

    def __init__(self, scheme: Scheme, data: Dataset) -> None:
        search = scheme.inner("-A")
        distance = (search and search.inner("-A")) or Scheme("EuclideanDistance")
        k = int(scheme.value("-K", "1"))
        usual = [one for one in (*range(1, 12), 15, 20, 30, 50, k - 1, k + 1) if one > 0]
        weighting = next((flag for flag in ("-I", "-F") if scheme.has(flag)), "equal")
        metric = next((name for name in _METRICS if name in distance.class_name), "Euclidean")
        has_nominal = preparing.nominal_columns(data.schema).any()
        has_dates = any(column.kind == "date" for column in data.schema.columns)
        dates = {True: "dates count in your distances, where Weka's pass over them"}
        added = "1" if "Laplace" in scheme.class_name else "1/N"
        super().__init__(
            [
                Knob("k", k, {None: "your k is {k}, not {own}"}, usual),
                Knob("scaling", "none" if distance.has("-D") else "widening", _SCALINGS),
                Knob("nominal", "mismatch", _ENCODINGS if has_nominal else {}),
                Knob("metric", metric, {name: f"your distance is {name}" for name in _METRICS}),
                *preparing.gap_knobs(
                    data,
                    ("farthest", "farthest"),
                    skipped="a missing {} adds nothing to a distance, where Weka adds the most",
                ),
                Knob("dates", False, dates if has_dates else {}),
                Knob("tied_neighbours", "all", _TIES, loose=("some",)),
                Knob("weighting", weighting, _WEIGHTINGS),
                Knob("votes", added, _VOTES, leaves_a_mark=True),
            ]
        )

    def starts(self) -> Iterator[Settings]:
        for scaling in ("none", "range", "deviation by n"):
            plain = {"scaling": scaling, "tied_neighbours": "exactly k", "votes": "none"}
            yield plain
            if self.knobs["nominal"].texts:
                yield plain | preparing.AS_SCIKIT_LEARN

    def command(self, settings: Settings) -> str | None:
        classes = {"1/N": "weka.classifiers.lazy.IBk", "1": "wekapet.LaplaceIBk"}
        weighting = {"equal": "", "-I": " -I", "-F": " -F"}.get(settings["weighting"])
        scaling = {"widening": "", "none": " -D"}.get(settings["scaling"])
        is_wekas = self.changes_only(settings, "k", "scaling", "metric", "weighting", "votes")
        if not is_wekas or weighting is None or scaling is None or settings["votes"] not in classes:
            return None
        command = f"{classes[settings['votes']]} -K {settings['k']}{weighting}"
        if scaling or settings["metric"] != "Euclidean":
            distance = f"weka.core.{settings['metric']}Distance{scaling}"
            command += f' -A "weka.core.neighboursearch.LinearNNSearch -A \\"{distance}\\""'
        return command

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        if settings["metric"] == "Chebyshev" and settings["tied_neighbours"] != "all":
            # So many rows tie that some choice among them would fit any answer.
            return None
        if len(trial.asked) * len(trial.train) > _MOST_REMEMBERED:
            distances = _distances(settings, trial)
        else:
            key = (
                "distances",
                settings["metric"],
                settings["dates"],
                preparing.preparation(settings),
            )
            distances = trial.memo(key, lambda: _distances(settings, trial))
        k = min(settings["k"], len(trial.train))
        last = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
        added = {"1/N": 1 / len(trial.train), "none": 0, "1": 1, "1/2": 0.5}[settings["votes"]]
        weights = _weights(settings, distances, trial) * trial.train.weights
        classes = np.eye(len(trial.data.schema.classes))[trial.labels]
        if settings["tied_neighbours"] == "all":
            return preparing.normalised(np.where(distances <= last, weights, 0) @ classes + added)
        # The margin allows for distances in single precision.
        tied = np.abs(distances - last) <= 1e-6 * last + 1e-14
        nearer = (distances < last) & ~tied
        wanted = k - nearer.sum(axis=1)
        is_open = tied.sum(axis=1) > wanted
        votes = np.where(nearer | (tied & ~is_open[:, None]), weights, 0) @ classes + added
        for row in np.flatnonzero(is_open):
            most = wanted[row] if settings["tied_neighbours"] == "exactly k" else tied[row].sum()
            votes[row] = _nearest_choice(
                votes[row],
                tied[row] @ classes,
                float(weights[row, tied[row]].mean()),
                np.arange(wanted[row], most + 1),
                trial.answer.probabilities[row],
            )
        return preparing.normalised(votes)


def _nearest_choice(
    votes: Floats, available: Floats, weight: float, counts: Floats, answer: Floats
) -> Floats:
    """The votes with that choice of tied neighbours which comes nearest to the answer."""
    goals = answer * (votes.sum() + weight * counts[:, None])
    taken = np.floor((goals - votes) / max(weight, 1e-300) + 1e-6).clip(0, available)
    taken[taken.sum(axis=1) > counts] = 0
    while len(short := np.flatnonzero(taken.sum(axis=1) < counts)):
        lack = np.where(taken < available, goals - votes - weight * taken, -np.inf)
        taken[short, np.nan_to_num(lack[short], nan=0, neginf=-np.inf).argmax(axis=1)] += 1
    choices = votes + weight * taken
    best: Floats = choices[np.abs(preparing.normalised(choices) - answer).sum(axis=1).argmin()]
    return best


def _weights(settings: Settings, distances: Floats, trial: Trial) -> Floats:
    if (weighting := settings["weighting"]) == "equal":
        return np.ones_like(distances)
    lengths = np.sqrt(distances) if settings["metric"] == "Euclidean" else distances
    if weighting in ("-I", "-F"):
        lengths = lengths / np.sqrt(sum(_counted_columns(settings, trial)))
        weights: Floats = 1 / (lengths + 0.001) if weighting == "-I" else 1 - lengths
        return weights
    inverse = 1 / lengths ** (1 if weighting == "inverse" else 2)
    # As in scikit-learn, rows at no distance take the whole vote.
    return np.where((lengths == 0).any(axis=1, keepdims=True), lengths == 0, inverse)


def _counted_columns(settings: Settings, trial: Trial) -> list[bool]:
    return [settings["dates"] or column.kind != "date" for column in trial.data.schema.columns]


def _distances(settings: Settings, trial: Trial) -> Floats:
    """(test rows, training rows), squared if Euclidean. In Weka's order of operations, for ties."""
    schema, scaling = trial.data.schema, settings["scaling"]
    encoding = "one-hot" if settings["nominal"] == "one-hot" else "codes"
    train, whole = (
        preparing.encoded(schema, preparing.filled(trial, settings, cells), encoding)
        for cells in (trial.train.values, trial.data.values[trial.split.test])
    )
    test = whole[trial.asked]
    widths = [
        len(c.values) if c.is_nominal and encoding == "one-hot" else 1 for c in schema.columns
    ]
    is_nominal: Bools = np.repeat(preparing.nominal_columns(schema), widths)
    seen = {"row": whole, "all": whole}.get(scaling, whole[:1] * np.nan)
    low, high = (
        side(
            side.reduce(train),
            side.reduce(seen, keepdims=True).repeat(len(whole), axis=0)
            if scaling not in ("widening", "none", "row")
            else (whole if scaling == "row" else side.accumulate(whole)),
        )[trial.asked]
        for side in (np.fmin, np.fmax)
    )
    if scaling in ("widening", "row", "all"):
        shift, scale = low, np.where(high > low, high - low, np.inf)
    else:
        fixed = preparing.shift_and_scale(train, np.ones(len(train)), scaling)
        shift, scale = (np.broadcast_to(part, test.shape) for part in fixed)
    total = np.zeros((len(test), len(train)))
    for at in np.flatnonzero(np.repeat(_counted_columns(settings, trial), widths)):
        ours, theirs = test[:, [at]], train[:, at]
        if is_nominal[at] and settings["nominal"] == "mismatch":
            gap = np.where(np.isnan(ours + theirs), np.nan, ours != theirs)
        else:
            ours, theirs, *ends = (
                (cells - shift[:, [at]]) / scale[:, [at]]
                for cells in (ours, theirs, low[:, [at]], high[:, [at]])
            )
            gap = np.abs(ours - theirs)
        if (missing := np.isnan(gap)).any():
            farthest: Floats | float = 1.0
            if (
                settings.get("missing_nominal" if is_nominal[at] else "missing_numbers")
                == "skipped"
            ):
                farthest = 0.0
            elif not is_nominal[at]:
                known = np.fmax(ours, theirs)
                top = 1.0 if scaling == "widening" else ends[1]
                farthest = np.where(
                    np.isnan(known), top - ends[0], np.maximum(known - ends[0], top - known)
                )
            # A column with no known value has no range, and Weka counts it as 1.
            gap = np.where(missing, np.nan_to_num(farthest, nan=1), gap)
        if settings["metric"] == "Chebyshev":
            np.maximum(total, gap, out=total)
        else:
            total += gap * gap if settings["metric"] == "Euclidean" else gap
    return np.nan_to_num(total, nan=np.inf)
