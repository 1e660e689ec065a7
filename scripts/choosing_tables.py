"""The tables of docs/choosing.md.

    python scripts/choosing_tables.py UCI_FOLDER RUN_FOLDER

This runs the study of the held-out sets, or resumes it, and fills in its tables. Install imodels
first. update_docs.py fills in the rest of the page.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from imodels_tree import ShrunkTree
from matplotlib.figure import Figure

import wekapet
from wekapet import Results, plots
from wekapet.data.synthetic import GENERATORS
from wekapet.models.baselines import on_numbers
from wekapet.models.named import BASELINES
from wekapet.report.document import Table, cells, number
from wekapet.report.figures import panels

OURS = "PET-Auto"
SMALL = "PET-Small"
IMODELS = "imodels HS"
TREES = [SMALL, OURS, "C4.4-M", "C4.5-M", "C4.4-HS", "C4.4-HGS", "C4.4", "C4.5-L"]
TUNED = [name for name in BASELINES if name.endswith("-tuned")]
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


def held_out_files(uci: Path) -> dict[str, Path]:
    """Every second set in alphabetical order. The PET models were designed on the others."""
    return {path.stem: path for path in sorted(uci.glob("*.arff"), key=lambda one: one.stem)[1::2]}


def held_out_study(uci: Path, folder: Path) -> Results:
    """Runs whatever the study in the folder lacks."""
    models = {name: name for name in [*TREES, "C4.4-B", "TAN", "NB", *BASELINES]}
    models[IMODELS] = on_numbers(ShrunkTree())
    return wekapet.compare(held_out_files(uci), models, cv=FOLDS, floor=0.001, out=folder, jobs=1)


def held_out_tables(uci: Path, folder: Path) -> dict[str, list[Table]]:
    results, leaves, classes = held_out_study(uci, folder), {}, {}
    for name, path in held_out_files(uci).items():
        X, y = wekapet.read_data(path)
        classes[name] = len(y.cat.categories)
        leaves[name] = {model: leaves_of(model, X, y) for model in [*TREES, IMODELS]}
    few = [name for name, count in classes.items() if count <= MOST_CLASSES]
    return {
        "held-out": [overview(results, few, pd.DataFrame(leaves))],
        "each-set": [each_set(results, classes)],
    }


def leaves_of(model: str, X: pd.DataFrame, y: pd.Series) -> int:
    if model == IMODELS:
        pipeline = on_numbers(ShrunkTree()).fit(X, y).model_.estimator
        return pipeline[-1].model_.estimator_.get_n_leaves()
    nodes = json.loads(wekapet.show(wekapet.make_model(model).fit(X, y), "json"))["nodes"]
    return sum("branches" not in node for node in nodes)


def tally(results: Results, model: str, baseline: str, sets: list[str]) -> str:
    if model == baseline:
        return "·"
    tests = results.tests(baseline=baseline)
    outcomes = tests["outcome"][(tests["model"] == model) & tests["dataset"].isin(sets)]
    return "/".join(str((outcomes == one).sum()) for one in ("win", "tie", "loss"))


def overview(results: Results, sets: list[str], leaves: pd.DataFrame) -> Table:
    means = {name: results.means(name).loc[sets] for name in ("log_loss", "cll", "auc", "accuracy")}
    lowest = means["log_loss"].idxmin(axis=1)
    rows = [
        cells(
            model,
            number(loss, 3),
            number(means["cll"][model].mean(), 2),
            f"{leaves.loc[model, sets].median():.0f}" if model in leaves.index else "·",
            *(number(means[name][model].mean(), 3) for name in ("auc", "accuracy")),
            str((lowest == model).sum()),
            *(tally(results, ours, model, sets) for ours in (SMALL, OURS)),
        )
        for model, loss in means["log_loss"].mean().sort_values().items()
    ]
    header = ["Model", "Log loss", "CLL", "Leaves", "AUC", "Accuracy", "Best on"]
    return Table("", [*header, f"{SMALL}'s tally", f"{OURS}'s tally"], rows)


def each_set(results: Results, classes: dict[str, int]) -> Table:
    models = [SMALL, OURS, "C4.4-M", IMODELS, *TUNED]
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

    if len(sys.argv) != 3:
        sys.exit(__doc__)
    fill("choosing.md", held_out_tables(*map(Path, sys.argv[1:])))
