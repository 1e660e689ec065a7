"""One repeat of the paper's study in wekapet and in Weka's own Experimenter. Linux only.

Each side runs in a process of its own, held to one core, on the same Java, with the data in memory.
"""

import argparse
import functools
import itertools
import json
import math
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measuring import in_fresh_process, seconds

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

NATIVE = ("C4.4", "C4.5-L", "C4.4-B", "C4.5-L&B", "NB", "TAN", "KNN-5", "NBTree", "SVM")
SLOW_IN_WEKA = ("NBTree", "SVM")
FOLDS = 10
# On one core, Java takes several seconds to compile a learner while it runs.
WARM_SECONDS, ENOUGH_SECONDS = 1, 7

# For each "data set model", the CLL and the accuracy of each fold.
Scores = dict[str, list[list[float]]]


def timed(run: Callable[[list[str]], Scores], names: list[str]) -> tuple[float, Scores]:
    """Warms up, on the smallest sets first. Then the best of several runs, or one long one."""
    start = time.perf_counter()
    for name in itertools.cycle(names):
        run([name])
        if time.perf_counter() - start > WARM_SECONDS:
            break
    scores: Scores = {}
    times: list[float] = []
    while sum(times) < ENOUGH_SECONDS:
        times.append(seconds(lambda: scores.update(run(names))))
    return min(times), scores


def files_in(folder: Path) -> dict[str, Path]:
    paths = sorted(folder.glob("*.arff"), key=lambda path: path.stat().st_size)
    return {path.stem: path for path in paths}


def weka_side(folder: Path, commands: dict[str, str], folds: dict[str, int]) -> dict[str, Any]:
    import jpype

    from tests import experimenter
    from wekapet.jvm import settings

    jpype.startJVM(settings.jvm_library(), *settings.options(), classpath=settings.class_path())
    data = {name: experimenter.read_arff(one.read_text()) for name, one in files_in(folder).items()}

    def first_folds(name: str, model: str) -> list[list[float]]:
        evaluator = jpype.JClass("weka.experiment.ClassifierSplitEvaluator")()
        evaluator.setClassifier(experimenter.classifier(commands[model]))
        evaluator.setNoSizeDetermination(True)
        found = []
        for train, test in experimenter.folds_of(data[name], FOLDS, 1)[: folds[model]]:
            results = evaluator.getResult(train, test)
            row = dict(zip(map(str, evaluator.getResultNames()), results, strict=True))
            found.append([-row["SF_scheme_entropy"] * math.log(2), row["Percent_correct"] / 100])
        return found

    def all_folds(name: str, model: str) -> list[list[float]]:
        rows = experimenter.run(data[name], commands[model])
        return [[row["cll"], row["accuracy"]] for row in rows]

    def run(model: str, names: list[str]) -> Scores:
        score = all_folds if folds[model] == FOLDS else first_folds
        return {f"{name} {model}": score(name, model) for name in names}

    return {model: timed(functools.partial(run, model), list(data)) for model in commands}


class Studies:
    def __init__(self, folder: Path) -> None:
        from wekapet import read_data

        warnings.simplefilter("ignore")
        self.data = {name: read_data(path) for name, path in files_in(folder).items()}

    def run(self, models: list[str], folds: int, names: list[str]) -> Scores:
        from tests.experimenter import SMALLEST_PROBABILITY
        from wekapet import WekaKFold, compare

        class FirstFolds(WekaKFold):
            def _splits(self, data: Any) -> Any:
                return itertools.islice(super()._splits(data), folds)

        data = {name: self.data[name] for name in names}
        scores = compare(data, models, cv=FirstFolds(FOLDS), floor=SMALLEST_PROBABILITY).scores
        found: Scores = {}
        for name, model, *pair in scores[["dataset", "model", "cll", "accuracy"]].to_numpy():
            found.setdefault(f"{name} {model}", []).append(pair)
        return found


def wekapet_side(folder: Path, folds: dict[str, int], whole_study: list[str]) -> dict[str, Any]:
    studies = Studies(folder)
    names = list(studies.data)
    found = {
        model: timed(functools.partial(studies.run, [model], count), names)
        for model, count in folds.items()
    }
    if whole_study:
        found["study"] = timed(functools.partial(studies.run, whole_study, FOLDS), names)
    return found


def cold_study(folder: Path, models: list[str]) -> Scores:
    studies = Studies(folder)
    return studies.run(models, FOLDS, list(studies.data))


SIDES: dict[str, Callable[..., object]] = {
    side.__name__: side for side in (weka_side, wekapet_side, cold_study)
}


def measure(side: Callable[..., object], folder: Path, *arguments: object, cores: int = 1) -> Any:
    work = json.dumps([side.__name__, *arguments])
    return in_fresh_process(__file__, folder, "--side", work, cores=cores)


def check_equal(ours: Scores, theirs: Scores) -> int:
    """The number of values compared. Weka may have done only the first folds."""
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


def write_sets(place: Path, wanted: list[str], form: str, folder: Path) -> None:
    from wekapet.paper import datasets
    from wekapet.readers.arff import arff_text

    preprocess = "none" if form == "raw" else "paper"
    for name, source in datasets.load(place, wanted, preprocess=preprocess).items():
        (folder / f"{name}.arff").write_text(arff_text(source.data, name))


def against_weka(folder: Path, folds: dict[str, int], whole_study: list[str]) -> None:
    from wekapet import make_model

    def row(name: str, theirs: float, ours: float) -> None:
        print(f"| {name} | {theirs:.1f} | {ours:.2f} | {theirs / ours:.1f} |", flush=True)

    commands = {name: make_model(name).command_line() for name in folds}
    weka = measure(weka_side, folder, commands, folds)
    ours = measure(wekapet_side, folder, folds, whole_study)
    print("| Model | Experimenter (s) | wekapet (s) | Times as fast |\n|---|--:|--:|--:|")
    for name, count in folds.items():
        label = name if count == FOLDS else f"{name}, {count} of the folds"
        row(label, weka[name][0], ours[name][0])
    if whole_study:
        total = sum(weka[name][0] * FOLDS / count for name, count in folds.items())
        label = f"The study: {len(folds)} models in Weka, {len(whole_study)} in wekapet"
        row(label, total, ours["study"][0])
        for name in folds:
            check_equal(ours["study"][1], weka[name][1])
    compared = sum(check_equal(ours[name][1], weka[name][1]) for name in folds)
    print(f"\nAll {compared:,} per-fold CLL and accuracy values are equal to 1e-9.\n", flush=True)


def from_cold(folder: Path, models: list[str]) -> None:
    scores: list[Scores] = []
    one, two = (
        seconds(lambda n=cores: scores.append(measure(cold_study, folder, models, cores=n)))
        for cores in (1, 2)
    )
    if scores[0] != scores[1]:
        sys.exit("Two jobs gave other scores than one.")
    print(f"From cold, the study takes {one:.1f} s on one core and {two:.1f} s on two.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder or archive of the 36 data sets")
    parser.add_argument("--datasets", default="", help="a comma-separated subset")
    parser.add_argument("--models", default="", help="a subset; it leaves out the whole study")
    parser.add_argument("--form", choices=["raw", "discretised"], action="append")
    parser.add_argument(
        "--slow-folds",
        type=int,
        choices=range(1, FOLDS + 1),
        default=FOLDS,
        help="time NBTree and SVM on the first folds only; Weka's whole study is then scaled up",
    )
    parser.add_argument("--cold", action="store_true", help="also time the study from cold")
    parser.add_argument("--side", type=json.loads, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.side:
        print(json.dumps(SIDES[given.side[0]](given.data, *given.side[1:])))
        return
    from wekapet.paper import published

    models = given.models.split(",") if given.models else NATIVE
    folds = {name: given.slow_folds if name in SLOW_IN_WEKA else FOLDS for name in models}
    for form in given.form or ["discretised", "raw"]:
        print(f"On {form} data:\n")
        whole_study = list(published.MODELS) if form == "discretised" and not given.models else []
        with tempfile.TemporaryDirectory() as name:
            write_sets(given.data, list(filter(None, given.datasets.split(","))), form, Path(name))
            against_weka(Path(name), folds, whole_study)
            if whole_study and given.cold:
                from_cold(Path(name), whole_study)


if __name__ == "__main__":
    main()
