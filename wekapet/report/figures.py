"""The figures of a report, and their bytes."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from wekapet import plots
from wekapet.plots.style import legend_below
from wekapet.report.document import Picture
from wekapet.report.remarks import without_probabilities
from wekapet.report.tables import View
from wekapet.study.analysing.results import Results, table_of_scores

_LARGE_ROWS = 900
_MOST_OVERLAID = 8
_CLASSES_SHOWN = "Of two classes, the second is shown; of more, each against the rest, combined."


def _single(width: float, height: float, draw: Callable[[Any], object]) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    draw(figure.subplots())
    return figure


def panels(
    items: Sequence[Any],
    draw: Callable[[Any, Any], object],
    most_columns: int = 5,
    side: float = 1.75,
) -> Figure:
    """Call ``draw(item, ax)`` for each cell of a grid, with axes labelled only at its edges."""
    rows = math.ceil(len(items) / most_columns)
    columns = math.ceil(len(items) / rows)
    side = side if columns > 2 else 2.8
    figure = Figure(figsize=(side * columns + 0.4, side * rows + 0.5), layout="constrained")
    for at, item in enumerate(items, 1):
        ax = figure.add_subplot(rows, columns, at)
        draw(item, ax)
        ax.tick_params(labelsize=8)
        ax.set_xlabel(ax.get_xlabel() if at + columns > len(items) else "", fontsize=9)
        ax.set_ylabel(ax.get_ylabel() if (at - 1) % columns == 0 else "", fontsize=9)
    return figure


def rank_pictures(view: View) -> list[Picture]:
    results, metric = view.results, view.metric.name
    sets, models = view.scores.comparable(metric).shape
    if sets < 2 or models < 2:
        return []
    height = 1.2 + 0.17 * models
    alpha = view.style.alpha
    figure = _single(
        8, height, lambda ax: plots.critical_difference(results, metric, ax=ax, alpha=alpha)
    )
    caption = (
        f"Mean ranks by {view.title} over {sets} data sets. A bar joins models that Nemenyi's test "
        f"cannot tell apart at the {alpha:g} level. An infinite score ranks last."
    )
    return [Picture(f"critical-difference-{view.stem}", caption, figure)]


def learning_pictures(view: View) -> list[Picture]:
    names = [name for name, sizes in view.scores.curves.items() if len(sizes) > 1]
    if not names:
        return []

    def draw(name: str, ax: Any) -> None:
        plots.learning_curves(view.results, view.metric.name, dataset=name, ax=ax)

    figure = panels(names, draw, most_columns=3, side=2.6)
    legend_below(figure)
    caption = (
        f"{view.metric.title} by the size of the training set. A band is one deviation over the "
        "folds. An infinite score is not drawn."
    )
    return [Picture(f"learning-curves-{view.stem}", caption, figure)]


def _curve_pictures(results: Results, models: list[str]) -> list[Picture]:
    is_one_set = len(table_of_scores(results).independent) == 1
    is_overlaid = 1 < len(models) <= _MOST_OVERLAID
    pictures = []
    if is_overlaid:
        figure = Figure(figsize=(7, 3.5), layout="constrained")
        left, right = figure.subplots(1, 2)
        plots.reliability_diagram(results, models, ax=left)
        plots.roc_curves(results, models, ax=right)
        legend_below(figure)
        caption = "Reliability and ROC curves" + ("" if is_one_set else ", over all the data sets")
        pictures.append(Picture("overlaid", f"{caption}. {_CLASSES_SHOWN}", figure))
    lines = "" if is_one_set else " Thin lines are the data sets; bold is all of them."
    return [
        *pictures,
        Picture(
            "reliability",
            f"Reliability diagrams. A well calibrated model follows the dashed line.{lines}",
            panels(models, lambda model, ax: plots.reliability_diagram(results, model, ax=ax)),
        ),
        Picture(
            "roc",
            f"ROC curves. {_CLASSES_SHOWN}{lines}",
            panels(models, lambda model, ax: plots.roc_curves(results, model, ax=ax)),
        ),
    ]


def probability_pictures(results: Results) -> list[Picture]:
    scores = table_of_scores(results)
    drawable = set(results.scores["model"]) - set(without_probabilities(results))
    models = [model for model in results.models if model in drawable]
    if not models or scores.task == "numbers" or not scores.is_of_predictions("auc"):
        return []
    pictures = _curve_pictures(results, models)
    if len(models) > 1:
        caption = "Mean CLL against mean AUC. A model whose CLL is −∞ is in the legend only."
        figure = _single(7, 4.2, lambda ax: plots.cll_against_auc(results, ax=ax))
        pictures.append(Picture("cll-against-auc", caption, figure))
    described = results.manifest["datasets"]
    large = [name for name in scores.independent if described[name]["rows"] > _LARGE_ROWS]
    binary = [name for name in scores.independent if len(described[name]["classes"]) == 2]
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
    """Save a figure as "svg" or "pdf", with the same bytes every time."""
    stream = io.BytesIO()
    metadata = {"Date": None} if kind == "svg" else {"CreationDate": None}
    settings = {"svg.fonttype": "none", "svg.hashsalt": "wekapet", "pdf.fonttype": 42}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        if kind == "svg":
            # The text stays text, and the viewer supplies the glyphs.
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format=kind, metadata=metadata, bbox_inches="tight")
    return stream.getvalue()
