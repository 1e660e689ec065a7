"""One repeat of the paper's study in wekapet and in Weka's own Experimenter. Linux only.

Each side runs in a fresh process held to one core, on the same Java and the same preprocessed data.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

NATIVE = ("C4.4", "C4.5-L", "C4.5-L&B", "C4.4-B", "NB", "TAN", "KNN-5", "NBTree", "SVM")
JOB_ROUNDS = 5


def weka_side(folder: Path, commands: dict[str, str]) -> dict:
    import jpype

    from tests import experimenter
    from wekapet.jvm import settings

    jpype.startJVM(settings.jvm_library(), *settings.options(), classpath=settings.class_path())
    data = {path.stem: experimenter.read_arff(path.read_text()) for path in folder.glob("*.arff")}
    seconds, scores = {}, {}
    for model, command in commands.items():
        start = time.perf_counter()
        for name, rows in sorted(data.items()):
            folds = experimenter.run(rows, command)
            scores[f"{name} {model}"] = [[fold["cll"], fold["accuracy"]] for fold in folds]
        seconds[model] = time.perf_counter() - start
    return {"seconds": seconds, "scores": scores}


def wekapet_side(folder: Path, models: list[str]) -> dict:
    from tests.experimenter import SMALLEST_PROBABILITY
    from wekapet import compare, read_data

    data = {path.stem: read_data(path) for path in sorted(folder.glob("*.arff"))}
    start = time.perf_counter()
    scores = compare(data, models, cv=10, floor=SMALLEST_PROBABILITY).scores
    seconds = time.perf_counter() - start
    groups = scores.groupby(["dataset", "model"])[["cll", "accuracy"]]
    return {"seconds": seconds, "scores": {" ".join(k): g.to_numpy().tolist() for k, g in groups}}


def measure(side: str, folder: Path, models: object, cores: list[int]) -> dict:
    start = time.perf_counter()
    output = subprocess.run(
        [sys.executable, __file__, str(folder), "--side", side, "--models", json.dumps(models)],
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    return {**json.loads(output), "whole": time.perf_counter() - start}


def check_equal(ours: dict, theirs: dict) -> int:
    pairs = [
        (key, a, b)
        for key, folds in theirs["scores"].items()
        for mine, expected in zip(ours["scores"][key], folds, strict=True)
        for a, b in zip(mine, expected, strict=True)
    ]
    for key, a, b in pairs:
        if not math.isclose(a, b, rel_tol=0, abs_tol=1e-9):
            sys.exit(f"{key}: wekapet has {a!r} and the Experimenter {b!r}")
    return len(pairs)


def write_sets(data: Path, wanted: list[str], folder: Path) -> None:
    from wekapet.paper import datasets
    from wekapet.readers.arff import arff_text

    for name, source in datasets.load(data, wanted).items():
        (folder / f"{name}.arff").write_text(arff_text(source.data, name))


def against_weka(folder: Path) -> None:
    from wekapet import make_model
    from wekapet.paper import published

    commands = {name: make_model(name).command_line() for name in (*NATIVE, "C4.5")}
    one = sorted(os.sched_getaffinity(0))[:1]

    def row(name: str, theirs: float, ours: float) -> None:
        print(f"| {name} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.1f} |", flush=True)

    weka = measure("weka", folder, {name: commands[name] for name in NATIVE}, one)
    print("| Model | Experimenter (s) | wekapet (s) | Times as fast |\n|---|--:|--:|--:|")
    for name in NATIVE:
        row(name, weka["seconds"][name], measure("wekapet", folder, [name], one)["seconds"])
    weka_j48 = measure("weka", folder, {"C4.5": commands["C4.5"]}, one)
    our_j48 = measure("wekapet", folder, ["C4.5"], one)
    row("J48 alone, both from a cold JVM", weka_j48["seconds"]["C4.5"], our_j48["seconds"])
    single = measure("wekapet", folder, published.MODELS, one)
    row("Whole process: 9 models in Weka, 13 in wekapet", weka["whole"], single["whole"])
    compared = check_equal(single, weka) + check_equal(our_j48, weka_j48)
    print(f"\nAll {compared:,} per-fold CLL and accuracy values are equal to 1e-9.")


def two_jobs(folder: Path) -> None:
    from wekapet.paper import published

    cores = sorted(os.sched_getaffinity(0))
    # Taking turns spreads a shared machine's slow spells over both.
    runs = [measure("wekapet", folder, published.MODELS, cores[:n]) for n in (1, 2) * JOB_ROUNDS]
    if any(run["scores"] != runs[0]["scores"] for run in runs):
        sys.exit("Two jobs gave other scores than one.")
    single, double = (sorted(run["seconds"] for run in runs[first::2]) for first in (0, 1))
    for name, times in (("One job", single), ("Two jobs", double)):
        print(f"{name}: {', '.join(f'{one:.1f}' for one in times)} s.")
    ratio = statistics.median(single) / statistics.median(double)
    print(f"By their medians, two are {ratio:.2f} times as fast, with identical scores.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder or archive of the 36 data sets")
    parser.add_argument("--datasets", default="", help="a comma-separated subset")
    parser.add_argument("--jobs-only", action="store_true", help="time one job against two only")
    parser.add_argument("--side", help=argparse.SUPPRESS)
    parser.add_argument("--models", type=json.loads, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.side:
        side = weka_side if given.side == "weka" else wekapet_side
        print(json.dumps(side(given.data, given.models)))
        return
    with tempfile.TemporaryDirectory() as folder:
        write_sets(given.data, [name for name in given.datasets.split(",") if name], Path(folder))
        if not given.jobs_only:
            against_weka(Path(folder))
        two_jobs(Path(folder))


if __name__ == "__main__":
    main()
