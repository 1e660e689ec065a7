"""The figures of a report, and their bytes."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from wekapet import plots
from wekapet.report.document import Picture
from wekapet.report.tables import View
from wekapet.study.results import Results

_LARGE_ROWS = 900


def _single(width: float, height: float, draw: Callable[[Any], object]) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    draw(figure.subplots())
    return figure


def panels(items: Sequence[Any], draw: Callable[[Any, Any], object]) -> Figure:
    """``draw(item, ax)`` on a grid that has one pair of axis labels."""
    rows = math.ceil(len(items) / 5)
    columns = math.ceil(len(items) / rows)
    side = 1.75 if columns > 2 else 2.8
    figure = Figure(figsize=(side * columns + 0.4, side * rows + 0.5), layout="constrained")
    for at, item in enumerate(items, 1):
        ax = figure.add_subplot(rows, columns, at)
        draw(item, ax)
        names = ax.get_xlabel(), ax.get_ylabel()
        ax.set(xlabel="", ylabel="")
        ax.tick_params(labelsize=8)
    figure.supxlabel(names[0], fontsize=10)
    figure.supylabel(names[1], fontsize=10)
    return figure


def rank_pictures(view: View) -> list[Picture]:
    results, metric = view.results, view.metric.name
    sets, models = view.scores.comparable(metric).shape
    if sets < 2 or models < 2:
        return []
    height = 1.2 + 0.17 * models
    figure = _single(8, height, lambda ax: plots.critical_difference(results, metric, ax=ax))
    caption = (
        f"Mean ranks by {view.title} over {sets} data sets. A bar joins models that Nemenyi's test "
        "cannot tell apart at the 0.05 level. An infinite score ranks last."
    )
    return [Picture(f"critical-difference-{metric}", caption, figure)]


def probability_pictures(results: Results) -> list[Picture]:
    models = [model for model in results.models if model in set(results.scores["model"])]
    if not models:
        return []
    lines = (
        " Thin lines are the data sets; bold is all of them." if len(results.datasets) > 1 else ""
    )
    pictures = [
        Picture(
            "reliability",
            f"Reliability diagrams. A well calibrated model follows the dashed line.{lines}",
            panels(models, lambda model, ax: plots.reliability_diagram(results, model, ax=ax)),
        ),
        Picture(
            "roc",
            f"ROC curves of each class against the rest, averaged over the classes.{lines}",
            panels(models, lambda model, ax: plots.roc_curves(results, model, ax=ax)),
        ),
    ]
    if len(models) > 1:
        caption = "Mean CLL against mean AUC. A model whose CLL is −∞ is in the legend only."
        figure = _single(7, 4.2, lambda ax: plots.cll_against_auc(results, ax=ax))
        pictures.append(Picture("cll-against-auc", caption, figure))
    described = results.manifest["datasets"]
    large = [name for name in results.datasets if described[name]["rows"] > _LARGE_ROWS]
    binary = [name for name in results.datasets if len(described[name]["classes"]) == 2]
    pictures += _by_dataset(results, large, "large-sets", f"of more than {_LARGE_ROWS} rows")
    return pictures + _by_dataset(results, binary, "binary-sets", "with two classes")


def _by_dataset(results: Results, names: list[str], stem: str, which: str) -> list[Picture]:
    if not names:
        return []
    models = len(results.models)
    height = min(0.9 + max(len(names) * (0.2 + 0.022 * models), 0.21 * models), 60)
    figure = _single(8, height, lambda ax: plots.cll_by_dataset(results, names, ax=ax))
    caption = (
        f"−CLL on the data sets {which}. An infinite value is a hollow mark on the right edge."
    )
    return [Picture(stem, caption, figure)]


def rendered(figure: Figure, kind: str) -> bytes:
    """As "svg" or "pdf", with the same bytes every time."""
    stream = io.BytesIO()
    metadata = {"Date": None} if kind == "svg" else {"CreationDate": None}
    settings = {"svg.fonttype": "none", "svg.hashsalt": "wekapet", "pdf.fonttype": 42}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        if kind == "svg":
            # The text stays text, and the viewer supplies the glyphs.
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format=kind, metadata=metadata, bbox_inches="tight")
    return stream.getvalue()
