"""The tables and notes that are about a study as a whole, and not about one metric."""

import re
from collections import Counter

from wekapet.errors import SEARCH_FAILED
from wekapet.metrics.strict import STRICT_RULE
from wekapet.report.document import Table, cells
from wekapet.study.analysing.labels import short_labels
from wekapet.study.analysing.results import Results


def caveat_tables(results: Results) -> list[Table]:
    """All that a reader must know before trusting the study's figures."""
    return [*failure_tables(results), *unclassified_tables(results), *remark_tables(results)]


def remark_tables(results: Results) -> list[Table]:
    """A remark that was made of several data sets or models stands once, without a file's name."""
    labels, remarks, rows = short_labels(results.models), results.remarks, []
    remarks["text"] = [
        re.sub(rf"^{re.escape(remark.dataset)}(\.\w+)*: ", "", remark.text)
        for remark in remarks.itertuples()
    ]
    for text, own in remarks.groupby("text", sort=False):
        datasets, models = (
            ", ".join(dict.fromkeys(labels.get(name, name) for name in own[column])) or "all"
            for column in ("dataset", "model")
        )
        rows.append(cells(datasets, models, text))
    table = Table("Remarks", ["Data set", "Model", "Remark"], rows, prose=True, name="remarks")
    return [table] if rows else []


def chosen_tables(results: Results) -> list[Table]:
    """What each search chose, most often first."""
    fits, labels, rows = results.fits, short_labels(results.models), []
    columns = [name for name in fits.columns if name.startswith("chosen_")]
    for (dataset, model), own in fits.groupby(["dataset", "model"], sort=False) if columns else ():
        for column in columns:
            if counts := Counter(own[column].dropna()).most_common():
                shown = (f"{value:g}" if isinstance(value, float) else value for value, _ in counts)
                times = ", ".join(f"{x} ({n}×)" for x, (_, n) in zip(shown, counts, strict=True))
                rows.append(cells(dataset, labels[model], column.removeprefix("chosen_"), times))
    header = ["Data set", "Model", "Parameter", "Values, over the folds"]
    table = Table("Chosen parameters", header, rows, prose=True, name="chosen-parameters")
    return [table] if rows else []


def failure_tables(results: Results) -> list[Table]:
    labels = short_labels(results.models)
    rows = [
        cells(row.dataset, labels[row.model], f"{row.status}: {row.cause}")
        for row in results.failures.itertuples()
    ]
    rows += [
        cells("all", labels[model], "it gives no probabilities, so it has only metrics of labels")
        for model in without_probabilities(results)
    ]
    note = "A missing result is left out of each test that it would be part of."
    table = Table("Missing results", ["Data set", "Model", "Cause"], rows, [note], prose=True)
    return [*([table] if rows else []), *_failed_searches(results)]


def without_probabilities(results: Results) -> list[str]:
    return [name for name, one in results.manifest["models"].items() if one.get("labels_only")]


def _failed_searches(results: Results) -> list[Table]:
    fits, labels = results.fits, short_labels(results.models)
    has_failed = fits.filter(regex="^chosen_").isin([SEARCH_FAILED]).any(axis=1)
    counts = has_failed.groupby([fits["dataset"], fits["model"]], sort=False).agg(["sum", "size"])
    rows = [
        cells(dataset, labels[model], f"{failed} of {folds}")
        for (dataset, model), failed, folds in counts.itertuples()
        if failed
    ]
    note = (
        "No candidate had a finite score there, so the first candidate was used and the model was "
        "not tuned. A rare class can cause that, and wekapet's Tuned allows for it."
    )
    table = Table("Failed searches", ["Data set", "Model", "Folds"], rows, [note], prose=True)
    return [table] if rows else []


def unclassified_tables(results: Results) -> list[Table]:
    labels = short_labels(results.models)
    sums = results.scores.groupby(["dataset", "model"], sort=False)[
        ["unclassified", "n_test"]
    ].sum()
    rows = [
        cells(dataset, labels[model], f"{count:,.0f} of {tested:,.0f}")
        for (dataset, model), count, tested in sums.itertuples()
        if count
    ]
    header = ["Data set", "Model", "Test rows, over all folds"]
    return [Table("Unclassified rows", header, rows, [STRICT_RULE], prose=True)] if rows else []


def key_tables(results: Results) -> list[Table]:
    rows = [
        cells(label, name) for name, label in short_labels(results.models).items() if label != name
    ]
    table = Table("Short names", ["Name", "Model"], rows, prose=True, name="short-names")
    return [table] if rows else []


def imported_note(results: Results) -> str | None:
    if not (origin := results.manifest["settings"].get("imported")):
        return None
    if origin == "table":
        return "These scores are from a table, so all that needs predictions is left out."
    return (
        "These are the Experimenter's scores, without predictions, so the ROC and reliability "
        "plots and the metrics that Weka lacks are left out. Weka gives a zero probability a "
        "finite entropy, so it does not make CLL −∞."
    )


def improper_note(results: Results) -> str | None:
    models = [name for name, one in results.manifest["models"].items() if not one["sums_to_one"]]
    if not models:
        return None
    return (
        f"The probabilities of {', '.join(models)} do not sum to one. They repeat a fault in the "
        "Weka of 2006, which inflates CLL, so do not choose a model by them."
    )
