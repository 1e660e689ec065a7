"""The tables of docs/choosing.md. update_docs.py calls this."""

import json
from pathlib import Path

import other_libraries
import pandas as pd
from matplotlib.figure import Figure

import wekapet
from wekapet import Results, plots
from wekapet.data.synthetic import GENERATORS
from wekapet.report.document import Table, cells, number
from wekapet.report.figures import panels
from wekapet.report.tables import views_of

OURS = "PET-Auto"
SMALL = "PET-Small"
TREES = [SMALL, OURS, "C4.4-M", "C4.5-M", "C4.4", "C4.5-L"]
MOST_CLASSES = 10
ON_GENERATED = [OURS, "C4.4", "C4.5-L", "C4.4-M", "C4.5-M", "C4.4-LY", "C4.4-B", "C4.5-L&B"]
ON_GENERATED += ["NB", "TAN", "NBTree", "KNN-5", "KNN-30", "SVM"]
GENERATED = [
    f"synthetic:{kind},rows={rows},seed={seed}"
    for kind in GENERATORS
    for rows in (200, 1000)
    for seed in range(1, 6)
]


def tables(today: Results, truth: Results) -> dict[str, list[Table]]:
    return {
        "preprocessed": [overview(today)],
        "preprocessed-halves": [preprocessed_halves(today)],
        "pickers": [pickers(truth)],
        "truth": [distances(truth)],
    }


def raw_tables(uci: Path, folder: Path) -> dict[str, list[Table]]:
    """Runs whatever the study in the folder lacks."""
    files = {path.stem: path for path in sorted(uci.glob("*.arff"), key=lambda path: path.stem)}
    models = {**{name: name for name in [*TREES, "TAN", "NB"]}, **other_libraries.MODELS}
    raw = wekapet.compare(files, models, cv=wekapet.WekaKFold(10, 1), floor=0.001, out=folder)
    leaves, classes = {}, {}
    for name, path in files.items():
        X, y = wekapet.read_data(path)
        classes[name] = len(y.cat.categories)
        leaves[name] = {model: leaves_of(model, X, y) for model in [*TREES, "imodels HS"]}
    few = [name for name in files if classes[name] <= MOST_CLASSES]
    many = [name for name in files if name not in few]
    return {
        "raw": [raw_overview(raw, few, pd.DataFrame(leaves))],
        "raw-halves": [raw_halves(raw, few)],
        "raw-classes": [many_classes(raw, {name: classes[name] for name in many})],
    }


def leaves_of(model: str, X: pd.DataFrame, y: pd.Series) -> int:
    if model in other_libraries.MODELS:
        return other_libraries.MODELS[model].fit(X, y)[-1].model_.estimator_.get_n_leaves()
    nodes = json.loads(wekapet.show(wekapet.make_model(model).fit(X, y), "json"))["nodes"]
    return sum("branches" not in node for node in nodes)


def design_half(results: Results) -> list[str]:
    """Every second set, in alphabetical order from the first."""
    return sorted(results.datasets)[::2]


def tally(results: Results, model: str, baseline: str, sets: list[str]) -> str:
    if model == baseline:
        return "·"
    tests = results.tests(baseline=baseline)
    outcomes = tests["outcome"][(tests["model"] == model) & tests["dataset"].isin(sets)]
    return "/".join(str((outcomes == one).sum()) for one in ("win", "tie", "loss"))


def raw_overview(raw: Results, sets: list[str], leaves: pd.DataFrame) -> Table:
    means = {name: raw.means(name).loc[sets] for name in ("log_loss", "cll", "auc", "accuracy")}
    lowest = means["log_loss"].idxmin(axis=1)
    rows = [
        cells(
            model,
            number(loss, 3),
            number(means["cll"][model].mean(), 2),
            f"{leaves.loc[model, sets].median():.0f}" if model in leaves.index else "·",
            *(number(means[name][model].mean(), 3) for name in ("auc", "accuracy")),
            str((lowest == model).sum()),
            *(tally(raw, ours, model, sets) for ours in (SMALL, OURS)),
        )
        for model, loss in means["log_loss"].mean().sort_values().items()
    ]
    header = ["Model", "Log loss", "CLL", "Leaves", "AUC", "Accuracy", "Best on"]
    return Table("", [*header, f"{SMALL}'s tally", f"{OURS}'s tally"], rows)


def raw_halves(raw: Results, sets: list[str]) -> Table:
    losses, models = raw.means("log_loss"), [SMALL, OURS, "C4.4-M", "C4.5-M", "imodels HS"]
    design = [name for name in sets if name in design_half(raw)]
    halves = {"Design": design, "Held-out": [name for name in sets if name not in design]}
    rows = [
        cells(f"{half}, {len(own)} sets", *(number(x, 3) for x in losses.loc[own, models].mean()))
        for half, own in halves.items()
    ]
    return Table("", ["Log loss, raw", *models], rows)


def many_classes(raw: Results, classes: dict[str, int]) -> Table:
    models = [SMALL, OURS, "C4.4-M", *other_libraries.MODELS]
    losses = raw.means("log_loss")[models]
    rows = [
        cells(name, str(count), *(number(loss, 3) for loss in losses.loc[name]))
        for name, count in classes.items()
    ]
    return Table("", ["Log loss", "Classes", *models], rows)


def overview(results: Results) -> Table:
    cll, auc = views_of(results)
    accuracy = results.means("accuracy").mean()
    rows = [
        cells(
            model,
            number(mean, 2),
            cll.tallies.get((OURS, model), "·"),
            number(auc.means[model].mean(), 3),
            number(accuracy[model], 3),
        )
        for model, mean in cll.means.mean().sort_values(ascending=False).items()
    ]
    return Table("", ["Model", "Mean CLL", "PET-Auto's win/tie/loss", "Mean AUC", "Accuracy"], rows)


def preprocessed_halves(today: Results) -> Table:
    means, models, design = today.means(), [OURS, "C4.4-M", "TAN"], design_half(today)
    halves = {"Design": design, "Held-out": [name for name in today.datasets if name not in design]}
    rows = [
        cells(
            f"{half}, {len(own)} sets",
            *(number(mean, 2) for mean in means.loc[own, models].mean()),
            tally(today, OURS, "C4.4-M", own),
        )
        for half, own in halves.items()
    ]
    return Table("", ["CLL, preprocessed", *models, "Tally against C4.4-M"], rows)


def pickers(truth: Results) -> Table:
    rows = []
    for name in ("cll", "auc", "accuracy"):
        scores, texts = truth.means(name), []
        for distance in map(truth.means, ("kl", "truth_error")):
            picked = pd.Series(
                {one: distance.loc[one, model] for one, model in scores.idxmax(axis=1).items()}
            )
            excess = picked - distance.min(axis=1)
            texts += [f"{(excess == 0).sum()} of {len(excess)}", number(excess.mean(), 4)]
        rows.append(cells(views_of(truth, name)[0].metric.title, *texts))
    header = [
        "Choosing by",
        "Nearest by KL",
        "Mean excess KL",
        "Nearest by squared error",
        "Mean excess",
    ]
    return Table("", header, rows)


def distances(truth: Results) -> Table:
    kl = truth.means("kl").groupby(lambda name: name.split(":")[1].split(",")[0], sort=False).mean()
    rows = [
        cells(model, *(number(value, 3) for value in kl[model]))
        for model in kl.mean().sort_values().index
    ]
    return Table("", ["Mean KL divergence", *kl.index], rows)


def surfaces() -> Figure:
    models = [None, "C4.4", "C4.4-M", "C4.4-B", OURS]
    return panels(
        models, lambda model, ax: plots.probability_surface("synthetic:waves", model, ax=ax)
    )
