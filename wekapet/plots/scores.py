"""Figures of mean scores."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import LogLocator

from wekapet.errors import StudyError, listing
from wekapet.plots.style import axis, label_of, legend, literal, look_at, look_of
from wekapet.study.analysing.results import Results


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
    scores = results.table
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
    ax.set_title(literal(dataset), fontsize="medium")
    legend(ax, handles, [label_of(results, model) for model in results.models])
    return ax


def sweep_curves(
    results: Results,
    metric: str | None = None,
    *,
    sweep: str | None = None,
    parameter: str | None = None,
    dataset: str | None = None,
    ax: Any = None,
) -> Any:
    """The mean score against a swept parameter, with a line for each setting of the others.

    Parameters
    ----------
    results : Results
        A study whose file has a ``sweep``.
    metric : str, optional
        The default is "cll", or "rmse" for a numeric target.
    sweep : str, optional
        The model's name in the study file. The default is the first sweep.
    parameter : str, optional
        The parameter along the axis, as in the models' names. The default is the sweep's first.
    dataset : str, optional
        The default is the mean over the data sets.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    """
    scores = results.table
    if not scores.sweeps:
        raise StudyError("This study has no sweep. Give a model one in a study file.")
    sweep = _one_of(scores.sweeps, "sweep", sweep)
    models = scores.sweeps[sweep]
    parameter = _one_of(next(iter(models.values())), "parameter", parameter)
    sets = scores.independent if dataset is None else [scores.dataset(dataset)]
    means = results.means(metric).loc[sets].mean(skipna=False).replace([-np.inf, np.inf], np.nan)
    values = list(dict.fromkeys(own[parameter] for own in models.values() if parameter in own))
    is_numeric = all(type(value) in (int, float) for value in values)
    lines: dict[str, dict[float, float]] = {}
    for model, own in ((model, own) for model, own in models.items() if parameter in own):
        others = " ".join(f"{name}={value}" for name, value in own.items() if name != parameter)
        place = own[parameter] if is_numeric else values.index(own[parameter])
        lines.setdefault(others, {})[place] = means[model]
    ax, handles = axis(ax), []
    for at, line in enumerate(lines.values()):
        handles += ax.plot(*np.transpose(sorted(line.items())), ms=4.5, **look_at(at))
    if not is_numeric:
        ax.set_xticks(range(len(values)), [literal(str(value)) for value in values])
    elif min(values) > 0 and max(values) >= 30 * min(values):
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(numticks=5))
        ax.xaxis.set_major_formatter("{x:g}")
    ax.set(xlabel=literal(f"{parameter} of {sweep}"), ylabel=literal(scores.metric(metric).title))
    title = sets[0] if len(sets) == 1 else f"Mean of {len(sets)} data sets"
    ax.set_title(literal(title), fontsize="medium")
    if len(lines) > 1:
        legend(ax, handles, [literal(others) for others in lines])
    return ax


def _one_of(names: Collection[str], what: str, wanted: str | None) -> str:
    if wanted is not None and wanted not in names:
        raise StudyError(f"{what} must be one of {listing(names, 20)}; got {wanted!r}.")
    return next(iter(names)) if wanted is None else wanted


def cll_against_auc(results: Results, *, ax: Any = None) -> Any:
    """Plot each model's mean CLL against its mean AUC. One at −∞ is only named in the legend.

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
    """Plot each model's −CLL on each data set. Infinity sits on the right edge.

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
        results.table.dataset(name)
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
