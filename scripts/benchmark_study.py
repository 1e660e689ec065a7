"""The paper's study in wekapet and in Weka's own Experimenter. Linux only.

Each side is a process of its own, on the same Java, with the data in memory. The two take turns on
one core, so that a change in the machine's speed falls on both.
"""

import argparse
import contextlib
import itertools
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

from measuring import held_to, seconds

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

NATIVE = ("C4.4", "C4.5-L", "C4.4-B", "C4.5-L&B", "NB", "TAN", "KNN-5", "NBTree", "SVM")
J48 = "weka.classifiers.trees.J48"
BASELINES = {
    **{name: name for name in ("J48", "NB", "IBk", "RandomForest", "Logistic")},
    "RBF-SMO": "SMO -K weka.classifiers.functions.supportVector.RBFKernel",
    "MultilayerPerceptron": "MultilayerPerceptron",
    "AdaBoostM1": f"AdaBoostM1 -W {J48}",
}
# Each has J48 inside. The cost matrix suits two classes only.
WRAPPERS = {
    "FilteredClassifier": f"FilteredClassifier -W {J48}",
    "AttributeSelectedClassifier": f"AttributeSelectedClassifier -W {J48}",
    "CostSensitiveClassifier": f'CostSensitiveClassifier -cost-matrix "[0 1; 3 0]" -W {J48}',
    "CVParameterSelection": f'CVParameterSelection -X 3 -P "C 0.1 0.3 2" -W {J48}',
    "Vote": f'Vote -B {J48} -B "{J48} -U"',
    "Stacking": f"Stacking -X 5 -B {J48} -M {J48}",
}
GROUPS = {"paper": NATIVE, "baselines": tuple(BASELINES)}
FOLDS = 10
# On one core, Java takes several seconds to compile a learner while it runs.
WARM_SECONDS, ENOUGH_SECONDS = 1, 20

# For each "data set model", the CLL and the accuracy of each fold.
Scores = dict[str, list[list[float]]]


def models_named(names: str) -> dict[str, str]:
    """Weka's command line for each model in a comma-separated list, which may name groups."""
    from wekapet import make_model

    each = [one for name in names.split(",") for one in GROUPS.get(name, [name])]
    return {one: make_model((BASELINES | WRAPPERS).get(one, one)).command_line() for one in each}


def files_in(folder: Path) -> dict[str, Path]:
    paths = sorted(folder.glob("*.arff"), key=lambda path: path.stat().st_size)
    return {path.stem: path for path in paths}


class InWeka:
    def __init__(self, folder: Path) -> None:
        import jpype

        from tests import experimenter
        from wekapet.jvm import settings

        jpype.startJVM(settings.jvm_library(), *settings.options(), classpath=settings.class_path())
        files = files_in(folder)
        self.data = {name: experimenter.read_arff(one.read_text()) for name, one in files.items()}

    def run(self, models: dict[str, str], names: list[str], repeats: int) -> Scores:
        from tests import experimenter

        return {
            f"{name} {model}": [
                [row["cll"], row["accuracy"]]
                for row in experimenter.run(self.data[name], command, FOLDS, repeats)
            ]
            for model, command in models.items()
            for name in names
        }


class InWekapet:
    def __init__(self, folder: Path) -> None:
        from wekapet import read_data

        warnings.simplefilter("ignore")
        self.data = {name: read_data(path) for name, path in files_in(folder).items()}

    def run(self, models: dict[str, str], names: list[str], repeats: int) -> Scores:
        from tests.experimenter import SMALLEST_PROBABILITY
        from wekapet import WekaKFold, compare

        data, cv = {name: self.data[name] for name in names}, WekaKFold(FOLDS, repeats)
        chosen = {name: (BASELINES | WRAPPERS).get(name, name) for name in models}
        scores = compare(data, chosen, cv=cv, floor=SMALLEST_PROBABILITY).scores
        found: Scores = {}
        for name, model, *pair in scores[["dataset", "model", "cll", "accuracy"]].to_numpy():
            found.setdefault(f"{name} {model}", []).append(pair)
        return found


SIDES: dict[str, type[InWeka | InWekapet]] = {"weka": InWeka, "wekapet": InWekapet}


def serve(side: InWeka | InWekapet) -> None:
    """Each line of input is the arguments of a run. The answer is its time and its scores."""
    for line in sys.stdin:
        start = time.perf_counter()
        scores = side.run(*json.loads(line))
        print(json.dumps([time.perf_counter() - start, scores]), flush=True)


class Side:
    """It is stopped between its runs, or Java would go on compiling in the other side's time."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self.scores: Scores = {}

    def time(self, models: dict[str, str], names: list[str], repeats: int) -> float:
        assert self._process.stdout is not None
        os.kill(self._process.pid, signal.SIGCONT)
        print(json.dumps([models, names, repeats]), file=self._process.stdin, flush=True)
        taken, self.scores = json.loads(self._process.stdout.readline())
        os.kill(self._process.pid, signal.SIGSTOP)
        return float(taken)


@contextlib.contextmanager
def started(side: str, folder: Path, cores: int = 1) -> Iterator[Side]:
    command, pipe = [sys.executable, __file__, str(folder), "--side", side], subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, preexec_fn=held_to(cores)
    ) as process:
        try:
            yield Side(process)
        finally:
            process.send_signal(signal.SIGCONT)


def best_times(
    sides: list[Side], models: dict[str, str], names: list[str], repeats: int
) -> list[float]:
    """Warms up, on the smallest sets first. Then the best of several runs, or one long one."""
    for side in sides:
        warm, each = 0.0, itertools.cycle(names)
        while warm < WARM_SECONDS:
            warm += side.time(models, [next(each)], 1)
    times: dict[Side, list[float]] = {side: [] for side in sides}
    while sum(times[behind := min(sides, key=lambda side: sum(times[side]))]) < ENOUGH_SECONDS:
        times[behind].append(behind.time(models, names, repeats))
    return [min(runs) for runs in times.values()]


def check_equal(ours: Scores, theirs: Scores) -> int:
    """The number of values compared."""
    pairs = [
        (key, mine, expected)
        for key, folds in theirs.items()
        for fold, scores in enumerate(folds)
        for mine, expected in zip(ours[key][fold], scores, strict=True)
    ]
    for key, mine, expected in pairs:
        if not math.isclose(mine, expected, rel_tol=0, abs_tol=1e-9):
            sys.exit(f"{key}: wekapet has {mine!r} and the Experimenter {expected!r}")
    return len(pairs)


def write_sets(place: Path, names: str, form: str, folder: Path) -> None:
    from wekapet.paper import datasets
    from wekapet.readers.arff import arff_text

    preprocess = "none" if form == "raw" else "paper"
    wanted = names.split(",") if names else []
    for name, source in datasets.load(place, wanted, preprocess=preprocess).items():
        (folder / f"{name}.arff").write_text(arff_text(source.data, name))


def against_weka(
    folder: Path, commands: dict[str, str], whole_study: list[str], repeats: int
) -> None:
    def row(name: str, theirs: float, ours: float) -> None:
        print(f"| {name} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} |", flush=True)

    names, total = list(files_in(folder)), 0.0
    expected: Scores = {}
    compared = 0
    print("| Model | Experimenter (s) | wekapet (s) | Times as fast |\n|---|--:|--:|--:|")
    with started("weka", folder) as weka, started("wekapet", folder) as wekapet:
        for name, command in commands.items():
            theirs, ours = best_times([weka, wekapet], {name: command}, names, repeats)
            compared += check_equal(wekapet.scores, weka.scores)
            expected |= weka.scores
            total += theirs
            row(name, theirs, ours)
        if whole_study:
            (ours,) = best_times([wekapet], dict.fromkeys(whole_study, ""), names, repeats)
            check_equal(wekapet.scores, expected)
            row(f"The study: {len(commands)} models in Weka, {len(whole_study)} here", total, ours)
    print(f"\nAll {compared:,} per-fold CLL and accuracy values are equal to 1e-9.\n", flush=True)


def from_cold(folder: Path, models: list[str], repeats: int) -> None:
    scores: list[Scores] = []

    def run(cores: int) -> None:
        with started("wekapet", folder, cores) as side:
            side.time(dict.fromkeys(models, ""), list(files_in(folder)), repeats)
            scores.append(side.scores)

    one, two = seconds(lambda: run(1)), seconds(lambda: run(2))
    if scores[0] != scores[1]:
        sys.exit("Two jobs gave other scores than one.")
    print(f"From cold, the study takes {one:.1f} s on one core and {two:.1f} s on two.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder or archive of the 36 data sets")
    parser.add_argument("--datasets", default="", help="a comma-separated subset")
    parser.add_argument(
        "--models",
        default="",
        help=f"names, or {' or '.join(GROUPS)}; it leaves out the whole study",
    )
    parser.add_argument("--form", choices=["raw", "discretised"], action="append")
    parser.add_argument("--repeats", type=int, default=1, help="of the ten folds")
    parser.add_argument("--cold", action="store_true", help="also time the study from cold")
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.side:
        serve(SIDES[given.side](given.data))
        return
    from wekapet.paper import published

    models = models_named(given.models or "paper")
    for form in given.form or ["discretised", "raw"]:
        print(f"On {form} data:\n")
        whole_study = list(published.MODELS) if form == "discretised" and not given.models else []
        with tempfile.TemporaryDirectory() as name:
            write_sets(given.data, given.datasets, form, Path(name))
            against_weka(Path(name), models, whole_study, given.repeats)
            if whole_study and given.cold:
                from_cold(Path(name), whole_study, given.repeats)


if __name__ == "__main__":
    main()
