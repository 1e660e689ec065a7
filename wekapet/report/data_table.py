"""The table that describes a study's data sets in a paper."""

from typing import Any

import numpy as np

from wekapet.data.overview import Overview
from wekapet.report.document import Table, cells, number
from wekapet.study.analysing.results import Results

_KINDS = {"Numeric": "numeric", "Nominal": "nominal", "Dates": "date", "Text": "text"}


def data_table(results: Results) -> Table:
    """A column that no data set has anything for is left out."""
    scores, rows = results.table, {}
    for table, name in zip(scores.curves, scores.independent, strict=True):
        entry, record = scores.manifest["datasets"][name], scores.records[name]
        row: dict[str, Any] = {"Rows": f"{entry['rows']:,}"} if entry["fingerprint"] else {}
        if "overview" in entry:
            overview = Overview(**entry["overview"])
            counts = {head: getattr(overview, f"{kind}_columns") for head, kind in _KINDS.items()}
            row |= {head: f"{count:,}" for head, count in counts.items() if count}
            row["Missing"] = _percentage(overview.missing_share)
        elif entry["fingerprint"]:
            row["Columns"] = f"{entry['columns']:,}"
        if record.classes and len(record.labels):
            sizes = np.unique(record.labels, return_counts=True)[1]
            row |= {"Classes": len(sizes), "Imbalance": number(sizes.max() / sizes.min(), 1)}
        rows[table] = row | ({"Positive": scores.positives[name]} if scores.positives else {})
    order = ["Rows", "Columns", *_KINDS, "Missing", "Classes", "Imbalance", "Positive"]
    header = [head for head in order if any(head in row for row in rows.values())]
    notes = {
        "Missing": "Columns are counted by type, and Missing is the share of their cells.",
        "Imbalance": "Imbalance is the ratio of the largest class to the smallest.",
    }
    return Table(
        "The data sets",
        ["Data set", *header],
        [cells(name, *(row.get(head, "·") for head in header)) for name, row in rows.items()],
        [note for head, note in notes.items() if head in header],
        name="data-sets",
    )


def _percentage(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"
