"""The figures of a report, and their bytes. Each fits one column of a paper without shrinking."""

import functools
import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from wekapet import plots
from wekapet.plots.curve_drawing import MOST_THIN_LINES
from wekapet.plots.ranks import height_for
from wekapet.plots.style import COLUMN_INCHES, legend_below
from wekapet.report.document import Picture, file_stem
from wekapet.report.remarks import without_probabilities
from wekapet.report.view import View
from wekapet.study.analysing.results import Results

_LARGE_ROWS = 900
_MOST_OVERLAID = 8
# More models or data sets than this in one figure could not be told apart.
_MOST_MODELS, _MOST_SETS, _MOST_PANELS = 15, 24, 6
_POSTHOC = {"nemenyi": "Nemenyi's test", "wilcoxon": "Wilcoxon's test with Holm's adjustment"}
# The smallest text, in legends and on ticks, is then 7 points.
_PRINT_SIZES: Any = {"font.size": 8.5, "xtick.labelsize": "small", "ytick.labelsize": "small"}


def _single(height: float, draw: Callable[..., object]) -> Figure:
    figure = Figure(figsize=(COLUMN_INCHES, height), layout="constrained")
    draw(ax=figure.subplots())
    legend_below(figure)
    return figure


def panels(
    items: Sequence[Any],
    draw: Callable[[Any, Any], object],
    most_columns: int = 5,
    width: float = 9,
) -> Figure:
    """Call ``draw(item, ax)`` for each cell of a grid, whose axes are named once for them all."""
    rows = math.ceil(len(items) / most_columns)
    columns = math.ceil(len(items) / rows)
    side = min((width - 0.2) / columns, 2.3)
    figure = Figure(figsize=(width, side * rows + 0.25), layout="constrained")
    for at, item in enumerate(items, 1):
        draw(item, ax := figure.add_subplot(rows, columns, at))
        ax.title.set(fontsize="small", wrap=True)
        figure.supxlabel(ax.get_xlabel(), fontsize="medium")
        figure.supylabel(ax.get_ylabel(), fontsize="medium")
        ax.set(xlabel="", ylabel="")
    return figure


def _in_a_column(items: Sequence[Any], draw: Callable[[Any, Any], object]) -> Figure:
    return panels(items, draw, 2 if len(items) <= _MOST_PANELS else 3, COLUMN_INCHES)


@matplotlib.rc_context(_PRINT_SIZES)
def rank_pictures(view: View) -> list[Picture]:
    if view.friedman is None:
        return []
    how: dict[str, Any] = {"alpha": view.options.alpha, "posthoc": view.options.posthoc}
    figure = _single(
        1, lambda ax: plots.critical_difference(view.results, view.metric.name, ax=ax, **how)
    )
    figure.set_figheight(height_for(figure.axes[0].get_ylim()[0]))
    has_dots = any(line.get_marker() == "o" for line in figure.axes[0].lines)
    dots = " So does a thin line, but only those at its dots." if has_dots else ""
    caption = (
        f"Mean ranks by {view.title} over {view.friedman.n} data sets. A bar joins models that "
        f"{_POSTHOC[how['posthoc']]} cannot tell apart at the {how['alpha']:g} level.{dots} An "
        "infinite score ranks last."
    )
    return [Picture(f"critical-difference-{view.stem}", caption, figure)]


@matplotlib.rc_context(_PRINT_SIZES)
def learning_pictures(view: View) -> list[Picture]:
    def draw(name: str, ax: Any) -> None:
        plots.learning_curves(view.results, view.metric.name, dataset=name, ax=ax)

    caption = (
        f"{view.metric.title} by the size of the training set. A band is one deviation over the "
        "folds. An infinite score is not drawn."
    )
    names, pictures = [name for name, sizes in view.scores.curves.items() if len(sizes) > 1], []
    for page, first in enumerate(range(0, len(names), _MOST_PANELS), 1):
        legend_below(figure := _in_a_column(names[first : first + _MOST_PANELS], draw))
        stem = f"learning-curves-{view.stem}" + (f"-{page}" if page > 1 else "")
        pictures.append(Picture(stem, caption, figure))
    return pictures


@matplotlib.rc_context(_PRINT_SIZES)
def sweep_pictures(view: View) -> list[Picture]:
    sets = view.scores.independent
    shown = sets if len(sets) <= _MOST_PANELS else [None]

    def picture(sweep: str, parameter: str) -> Picture:
        def draw(dataset: str | None, ax: Any) -> None:
            which = {"sweep": sweep, "parameter": parameter, "dataset": dataset}
            plots.sweep_curves(view.results, view.metric.name, ax=ax, **which)

        legend_below(figure := _in_a_column(shown, draw))
        caption = (
            f"Mean {view.title} of {sweep} against {parameter} ({view.metric.direction}). These "
            "are test scores, so the best of them is an optimistic estimate for a tuned model."
        )
        return Picture(
            "-".join(["sweep", *map(file_stem, (sweep, parameter)), view.stem]), caption, figure
        )

    return [
        picture(sweep, parameter)
        for sweep, models in view.scores.sweeps.items()
        for parameter in next(iter(models.values()))
        if len({repr(values.get(parameter)) for values in models.values()}) > 1
    ]


@matplotlib.rc_context(_PRINT_SIZES)
def probability_pictures(view: View) -> list[Picture]:
    results, scores = view.results, view.scores
    drawable = {model for _, model in scores.finished} - set(without_probabilities(results))
    if not drawable or scores.task == "numbers" or not scores.is_of_predictions("auc"):
        return []
    models, which = [model for model in results.models if model in drawable], ""
    if len(models) > _MOST_MODELS:
        ranked = dict.fromkeys([*results.ranking(view.metric.name).index, *models])
        models = [model for model in ranked if model in drawable][:_MOST_PANELS]
        which = f" Of the {len(drawable)} models, those that rank first by {view.title} are shown."
        results = results.select(models)
    return [
        Picture(name, caption + which, figure)
        for name, caption, figure in (
            *_curves(results, models, view.metric.name),
            *_likelihoods(results),
        )
    ]


def _curves(results: Results, models: list[str], metric: str) -> Iterator[tuple[str, str, Figure]]:
    scores = results.table
    sets = len(scores.independent)
    classes = "Of two classes, the second is shown; of more, each against the rest, combined."
    classes = "They are of the positive class." if scores.positives else classes
    if len(models) > 1:
        ranks = results.ranking(metric).index if len(models) > _MOST_OVERLAID else []
        overlaid = [one for one in dict.fromkeys([*ranks, *models]) if one in models][
            :_MOST_OVERLAID
        ]
        figure = Figure(figsize=(COLUMN_INCHES, 1.75), layout="constrained")
        left, right = figure.subplots(1, 2)
        plots.reliability_diagram(results, overlaid, ax=left)
        plots.roc_curves(results, overlaid, ax=right)
        for ax in (left, right):
            ax.set_xlabel(ax.get_xlabel().replace(" (", "\n("))
        legend_below(figure)
        over = "" if sets == 1 else ", over all the data sets"
        over += f", of the {len(overlaid)} models that rank first" if len(ranks) else ""
        yield "overlaid", f"Reliability and ROC curves{over}. {classes}", figure
    has_thin_lines = 1 < sets <= MOST_THIN_LINES
    lines = " Thin lines are the data sets; the thick one is all of them." if has_thin_lines else ""
    yield (
        "reliability",
        f"Reliability diagrams. A well calibrated model follows the dashed line.{lines}",
        _in_a_column(models, lambda model, ax: plots.reliability_diagram(results, model, ax=ax)),
    )
    yield (
        "roc",
        f"ROC curves. {classes}{lines}",
        _in_a_column(models, lambda model, ax: plots.roc_curves(results, model, ax=ax)),
    )


def _likelihoods(results: Results) -> Iterator[tuple[str, str, Figure]]:
    scores, models = results.table, len(results.models)
    if models > 1:
        caption = "Mean CLL against mean AUC. A model whose CLL is −∞ is in the legend only."
        yield (
            "cll-against-auc",
            caption,
            _single(2.4, lambda ax: plots.cll_against_auc(results, ax=ax)),
        )
    described = {name: scores.manifest["datasets"][name] for name in scores.independent}
    large = [name for name, one in described.items() if one["rows"] > _LARGE_ROWS]
    binary = [name for name, one in described.items() if len(one["classes"]) == 2]
    for stem, names, which in (
        ("large-sets", large, f"of more than {_LARGE_ROWS} rows"),
        ("binary-sets", binary, "with two classes"),
    ):
        if len(names) > _MOST_SETS:
            names, which = names[:_MOST_SETS], f"{which} (the first {_MOST_SETS} of {len(names)})"
        if names:
            height = min(0.6 + len(names) * (0.18 + 0.018 * models), 7.5)
            caption = f"−CLL on the data sets {which}. Infinity is a hollow mark on the right edge."
            yield (
                stem,
                caption,
                _single(height, functools.partial(plots.cll_by_dataset, results, names)),
            )


def bytes_of(picture: Picture, kind: str) -> bytes:
    if kind not in picture.drawn:
        picture.drawn[kind] = rendered(picture.figure, kind)
    return picture.drawn[kind]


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
