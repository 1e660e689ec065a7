"""The tables of docs/choosing.md.

    python scripts/choosing_tables.py UCI_FOLDER RUN_FOLDER [MODEL...]

This runs the study of the held-out sets, or resumes it, and fills in its tables: for the models
that are named, or else for all. First install imodels, and Debian's weka package, which has
LADTree. update_docs.py fills in the rest of the page.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from imodels_tree import ClippedFIGS, ShrunkTree
from matplotlib.figure import Figure

import wekapet
from wekapet import Results, plots
from wekapet.data.synthetic import GENERATORS
from wekapet.models.baselines import on_numbers
from wekapet.models.named import BASELINES
from wekapet.report.document import Table, cells, number
from wekapet.report.figures import panels

OURS = "PET-Auto"
PETS = ["PET-Score", "PET-Small"]
TUNED = [name for name in BASELINES if name.endswith("-tuned")]
BY_SET = [*PETS, OURS, "LADTree", "FIGS", *TUNED]
OTHERS = ["C4.4-M", "C4.5-M", "C4.4-HS", "C4.4-HGS", "C4.4", "C4.5-L", "C4.4-B", "TAN", "NB"]
OTHERS += ["imodels HS", "HGB", "RF", "LR"]
WEKA_3_6_14 = "/usr/share/java/weka.jar"
# PET-Score was designed on the other 18. PET-Small and PET-Auto also saw the last two of these.
HELD_OUT = ["autos", "breast-cancer", "credit-a", "diabetes", "heart-c", "heart-statlog"]
HELD_OUT += ["hypothyroid", "iris", "labor", "lymph", "primary-tumor", "sick", "soybean"]
HELD_OUT += ["vehicle", "vowel", "zoo", "vote", "waveform-5000"]
FOLDS = 5
MOST_CLASSES = 10
ON_GENERATED = [OURS, "C4.4", "C4.5-L", "C4.4-M", "C4.5-M", "C4.4-LY", "C4.4-B", "C4.5-L&B"]
ON_GENERATED += ["NB", "TAN", "NBTree", "KNN-5", "KNN-30", "SVM"]
GENERATED = [
    f"synthetic:{kind},rows={rows},seed={seed}"
    for kind in GENERATORS
    for rows in (200, 1000)
    for seed in range(1, 6)
]


def model_named(name: str) -> object:
    """The rivals are as large as the PET models: 32 leaves, splits or boosting rounds."""
    if name == "LADTree":
        return wekapet.WekaClassifier("weka.classifiers.trees.LADTree", "-B 32", weka=WEKA_3_6_14)
    of_imodels = {"imodels HS": ShrunkTree, "FIGS": ClippedFIGS}
    return on_numbers(of_imodels[name]()) if name in of_imodels else name


def held_out_tables(uci: Path, folder: Path, names: Sequence[str] = ()) -> dict[str, list[Table]]:
    """Runs whatever the study in the folder lacks."""
    files = {name: uci / f"{name}.arff" for name in sorted(HELD_OUT)}
    models = {name: model_named(name) for name in names or [*BY_SET, *OTHERS]}
    results = wekapet.compare(files, models, cv=FOLDS, floor=0.001, out=folder, jobs=1)
    classes = {name: len(wekapet.read_data(path)[1].cat.categories) for name, path in files.items()}
    few = [name for name, count in classes.items() if count <= MOST_CLASSES]
    return {
        "held-out": [overview(results, list(models), few)],
        "each-set": [each_set(results, [name for name in BY_SET if name in models], classes)],
    }


def tally(results: Results, model: str, baseline: str) -> str:
    if model == baseline:
        return "·"
    tests = results.tests(baseline=baseline)
    outcomes = tests["outcome"][tests["model"] == model]
    return "/".join(str((outcomes == one).sum()) for one in ("win", "tie", "loss"))


def overview(results: Results, models: list[str], few: list[str]) -> Table:
    means = {name: results.means(name)[models] for name in ("log_loss", "cll", "auc", "accuracy")}
    losses = means["log_loss"]
    rows = [
        cells(
            model,
            number(loss, 3),
            number(losses.loc[few, model].mean(), 3),
            number(means["cll"][model].mean(), 2),
            *(number(means[name][model].mean(), 3) for name in ("auc", "accuracy")),
            str((losses.idxmin(axis=1) == model).sum()),
            *(tally(results, ours, model) for ours in PETS),
        )
        for model, loss in losses.mean().sort_values().items()
    ]
    header = ["Model", "Log loss", f"Up to {MOST_CLASSES} classes", "CLL", "AUC", "Accuracy"]
    return Table("", [*header, "Best on", *(f"{ours}'s tally" for ours in PETS)], rows)


def each_set(results: Results, models: list[str], classes: dict[str, int]) -> Table:
    losses = results.means("log_loss")[models]
    rows = [
        cells(name, str(count), *(number(loss, 3) for loss in losses.loc[name]))
        for name, count in sorted(classes.items(), key=lambda pair: pair[1])
    ]
    return Table("", ["Log loss", "Classes", *models], rows)


def pickers(truth: Results) -> Table:
    rows = []
    for name, title in (("cll", "CLL"), ("auc", "AUC"), ("accuracy", "Accuracy")):
        scores, texts = truth.means(name), []
        for distance in map(truth.means, ("kl", "truth_error")):
            picked = pd.Series(
                {one: distance.loc[one, model] for one, model in scores.idxmax(axis=1).items()}
            )
            excess = picked - distance.min(axis=1)
            texts += [f"{(excess == 0).sum()} of {len(excess)}", number(excess.mean(), 4)]
        rows.append(cells(title, *texts))
    header = [
        "Choosing by",
        "Nearest by KL",
        "Mean excess KL",
        "Nearest by squared error",
        "Mean excess",
    ]
    return Table("", header, rows)


def surfaces() -> Figure:
    models = [None, "C4.4", "C4.4-M", "C4.4-B", OURS]
    return panels(
        models, lambda model, ax: plots.probability_surface("synthetic:waves", model, ax=ax)
    )


if __name__ == "__main__":
    from update_docs import fill

    if len(sys.argv) < 3:
        sys.exit(__doc__)
    fill("choosing.md", held_out_tables(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
