"""The tables of docs/choosing.md. update_docs.py calls this."""

import pandas as pd
from matplotlib.figure import Figure

from wekapet import Results, plots
from wekapet.data.synthetic import GENERATORS
from wekapet.report.document import Table, cells, number
from wekapet.report.figures import panels
from wekapet.report.tables import views_of

OURS = "PET-Auto"
ON_RAW_DATA = [OURS, "C4.4-M", "C4.5-M", "C4.4", "C4.5-L", "TAN", "NB"]
ON_GENERATED = [OURS, "C4.4", "C4.5-L", "C4.4-M", "C4.5-M", "C4.4-LY", "C4.4-B", "C4.5-L&B"]
ON_GENERATED += ["NB", "TAN", "NBTree", "KNN-5", "KNN-30", "SVM"]
GENERATED = [
    f"synthetic:{kind},rows={rows},seed={seed}"
    for kind in GENERATORS
    for rows in (200, 1000)
    for seed in range(1, 6)
]


def tables(today: Results, raw: Results, truth: Results) -> dict[str, list[Table]]:
    return {
        "preprocessed": [overview(today)],
        "raw": [overview(raw)],
        "halves": [halves(today, raw)],
        "pickers": [pickers(truth)],
        "truth": [distances(truth)],
    }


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


def halves(today: Results, raw: Results) -> Table:
    """PET-Auto's design was settled on every second set, in alphabetical order from the first."""
    models, rows = [OURS, "C4.4-M", "TAN"], []
    for form, results in (("Preprocessed", today), ("Raw", raw)):
        means, outcomes = (
            results.means().sort_index(),
            results.tests(baseline="C4.4-M").query("model == @OURS"),
        )
        for half, part in (("design", means.iloc[0::2]), ("held-out", means.iloc[1::2])):
            own = outcomes[outcomes["dataset"].isin(part.index)]["outcome"]
            tally = "/".join(str((own == outcome).sum()) for outcome in ("win", "tie", "loss"))
            rows.append(
                cells(f"{form}, {half} half", *(number(part[m].mean(), 2) for m in models), tally)
            )
    return Table("", ["Mean CLL", *models, "Win/tie/loss against C4.4-M"], rows)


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
