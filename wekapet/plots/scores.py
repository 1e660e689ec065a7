"""Figures of mean scores."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wekapet.errors import StudyError, listing
from wekapet.plots.style import axis, label_of, legend, literal, look_of
from wekapet.study.analysing.results import Results, table_of_scores


def critical_difference(
    results: Results, metric: str | None = None, *, ax: Any = None, alpha: float = 0.05
) -> Any:
    """Mean ranks. A bar joins models that Nemenyi's test cannot tell apart.

    Parameters
    ----------
    results : Results
        The study.
    metric : str, optional
        What the models are ranked by. The default is "cll", or "rmse" for a numeric target.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    alpha : float, default 0.05
        The level of the test.
    """
    test = results.friedman(metric, alpha=alpha)
    ranks, count = test.ranks, len(test.ranks)
    ax = axis(ax, (8, 1.5 + 0.25 * count))
    reach = [int((ranks <= rank + test.critical_difference).sum()) - 1 for rank in ranks]
    groups = [
        (at, end) for at, end in enumerate(reach) if end > at and (at == 0 or end > reach[at - 1])
    ]
    for row, (first, last) in enumerate(groups):
        span = [ranks.iloc[first], ranks.iloc[last]]
        ax.plot(
            span, [0.6 + 0.45 * row] * 2, color="black", lw=3.5, solid_capstyle="round", zorder=3
        )
    top, half, margin = 1 + 0.45 * len(groups), math.ceil(count / 2), 0.04 * count
    for at, (model, rank) in enumerate(ranks.items()):
        on_left = at < half
        y = top + (at if on_left else count - 1 - at)
        x = 1 - margin if on_left else count + margin
        ax.plot([rank, rank, x], [0, y, y], color="#666666", lw=0.9, clip_on=False)
        text = f"\xa0{label_of(results, model)} ({rank:.2f})\xa0"
        ax.text(x, y, text, ha="right" if on_left else "left", va="center")
    ax.set(xlim=(1, count), ylim=(top + half - 0.5, 0), yticks=[])
    ax.set_xticks(range(1, count + 1, math.ceil(count / 20)))
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines["top"].set_visible(True)
    ax.spines[["left", "bottom"]].set_visible(False)
    title = table_of_scores(results).metric(metric).title
    ax.set_xlabel(
        f"Mean rank by {title} (1 is best; critical difference {test.critical_difference:.2f})"
    )
    return ax


def learning_curves(
    results: Results, metric: str | None = None, *, dataset: str | None = None, ax: Any = None
) -> Any:
    """Each model's mean score by the size of its training set, in a band of one deviation.

    Parameters
    ----------
    results : Results
        A study that was run with ``train_sizes``.
    metric : str, optional
        The default is "cll", or "rmse" for a numeric target.
    dataset : str, optional
        It may be left out if there is only one.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    """
    scores = table_of_scores(results)
    curves = {name: [*sizes.values()] for name, sizes in scores.curves.items() if len(sizes) > 1}
    if not curves:
        raise StudyError("This study has one training size. Run it with train_sizes=.")
    if dataset is None and len(curves) == 1:
        (dataset,) = curves
    if dataset not in curves:
        raise StudyError(f"dataset must be one of {listing(curves, 20)}; got {dataset!r}.")
    ax, names, handles = axis(ax), curves[dataset], []
    means, spreads = results.means(metric).loc[names], results.deviations(metric).loc[names]
    sizes = [np.mean([fold.n_train for fold in scores.records[name].folds]) for name in names]
    for model in results.models:
        mean, look = means[model].where(np.isfinite(means[model])), look_of(results, model)
        band = mean - spreads[model], mean + spreads[model]
        ax.fill_between(sizes, *band, color=look["color"], alpha=0.1, lw=0)
        handles += ax.plot(sizes, mean, ms=4.5, **look)
    ax.set(xlabel="Training rows", ylabel=literal(scores.metric(metric).title))
    ax.set_title(literal(dataset), fontsize=10)
    legend(ax, handles, [label_of(results, model) for model in results.models])
    return ax


def cll_against_auc(results: Results, *, ax: Any = None) -> Any:
    """Each model's two means. A model whose CLL is −∞ is named in the legend and not drawn.

    Parameters
    ----------
    results : Results
        The study.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    """
    ax = axis(ax)
    cll, auc = results.ranking("cll")["mean"], results.ranking("auc")["mean"]
    handles, labels = [], []
    for model in (model for model in results.models if model in cll and model in auc):
        handles += ax.plot(auc[model], cll[model], ls="", ms=8, **look_of(results, model))
        labels.append(label_of(results, model) + (" (−∞)" if np.isinf(cll[model]) else ""))
    legend(ax, handles, labels)
    ax.set(xlabel="Mean AUC (higher is better)", ylabel="Mean CLL (higher is better)")
    ax.locator_params(axis="x", nbins=6)
    ax.grid(color="#e5e5e5")
    return ax


def cll_by_dataset(
    results: Results, datasets: Sequence[str] | None = None, *, ax: Any = None
) -> Any:
    """The paper's Figures 1 and 2: −CLL on each data set. Infinity sits on the right edge.

    Parameters
    ----------
    results : Results
        The study.
    datasets : list of str, optional
        The default is all of them.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    """
    names = list(results.datasets if datasets is None else datasets)
    for name in names:
        table_of_scores(results).dataset(name)
    ax = axis(ax, (7.5, 1.5 + 0.45 * len(names)))
    losses, handles = -results.means("cll").loc[names], []
    offsets = np.linspace(-0.42, 0.42, len(results.models) + 2)[1:-1]
    for model, offset in zip(results.models, offsets, strict=True):
        values, rows = losses[model].to_numpy(), np.arange(len(names)) + offset
        look = {"ls": "", "ms": 5, **look_of(results, model)}
        handles += ax.plot(np.where(np.isfinite(values), values, np.nan), rows, **look)
        if (off := rows[np.isinf(values)]).size:
            edge = {"transform": ax.get_yaxis_transform(), "clip_on": False, "mfc": "white"}
            ax.plot(np.ones(len(off)), off, **look, **edge)
    finite = losses.to_numpy()[np.isfinite(losses.to_numpy())]
    if finite.size and finite.max() > 10 * max(finite.min(), 10):
        ax.set_xscale("symlog", linthresh=10, linscale=0.6, subs=range(2, 10))
        ax.set_xlim(-0.5, 1.2 * finite.max())
        ax.xaxis.set_major_formatter("{x:g}")
    for row in range(0, len(names), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f1f3f5", lw=0, zorder=0)
    ax.set_yticks(range(len(names)), [literal(name) for name in names])
    ax.set(ylim=(len(names) - 0.5, -0.5), xlabel="−CLL per fold (lower is better)")
    legend(ax, handles, [label_of(results, model) for model in results.models])
    return ax
