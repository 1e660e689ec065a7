"""The critical-difference diagram."""

import itertools
import math
import textwrap
from typing import Any

import pandas as pd

from wekapet.plots.style import COLUMN_INCHES, axis, label_of, literal
from wekapet.stats.across import check_posthoc, wilcoxon_holm
from wekapet.study.analysing.results import Results

_POINTS = 8
# Longer labels on both sides would leave a paper's column no room for the ranks.
_LONGEST_ON_BOTH_SIDES = 17
_BAR_ROWS = 0.4
_SKIPPING = {"lw": 0.8, "marker": "o", "ms": 3}


def critical_difference(
    results: Results,
    metric: str | None = None,
    *,
    ax: Any = None,
    alpha: float = 0.05,
    posthoc: str = "nemenyi",
) -> Any:
    """Plot the models' mean ranks. A bar joins those that the post-hoc test cannot tell apart.

    Where the test parts them from a model that ranks between, a thin line joins their dots.

    Parameters
    ----------
    results : Results
        The study.
    metric : str, optional
        What the models are ranked by. The default is "cll", or "rmse" for a numeric target.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure, as wide as a paper's column. The axes are
        returned.
    alpha : float, default 0.05
        The level of the test.
    posthoc : {"nemenyi", "wilcoxon"}, default "nemenyi"
        Nemenyi's test on the ranks, or Wilcoxon's on each pair with Holm's adjustment.
    """
    check_posthoc(posthoc)
    scores, test = results.table, results.friedman(metric, alpha=alpha)
    ranks, count = test.ranks, len(test.ranks)
    p_values, basis = test.nemenyi, f"critical difference {test.critical_difference:.2f}"
    if posthoc == "wilcoxon":
        means = scores.without_scale(metric)[0][ranks.index].dropna()
        p_values, basis = wilcoxon_holm(means), "Wilcoxon, Holm"
    bars = _groups_without_a_difference(p_values.loc[ranks.index, ranks.index] <= alpha)
    labels = [f"{label_of(results, model)} ({rank:.2f})" for model, rank in ranks.items()]
    on_left = math.ceil(count / 2) if max(map(len, labels)) <= _LONGEST_ON_BOTH_SIDES else 0
    top = 1 + _BAR_ROWS * len(bars)
    bottom, margin = top + max(on_left, count - on_left) - 0.5, 0.04 * count
    ax = axis(ax, (COLUMN_INCHES, height_for(bottom)))
    for row, group in enumerate(bars):
        is_run = group[-1] - group[0] < len(group)
        places = ranks.iloc[[group[0], group[-1]] if is_run else group]
        look = {"lw": 2.5, "solid_capstyle": "round"} if is_run else _SKIPPING
        ax.plot(places, [0.5 + _BAR_ROWS * row] * len(places), color="k", zorder=3, **look)
    for at, (label, rank) in enumerate(zip(labels, ranks, strict=True)):
        y, x = (top + at, 1 - margin) if at < on_left else (top + count - 1 - at, count + margin)
        ax.plot([rank, rank, x], [0, y, y], color="#666666", lw=0.7)
        side = "right" if at < on_left else "left"
        ax.text(x, y, f"\xa0{label}\xa0", ha=side, va="center", fontsize=_POINTS)
    ax.set(xlim=(1 - margin, count + margin), ylim=(bottom, 0), yticks=[])
    ax.set_xticks(range(1, count + 1, math.ceil(count / 7)))
    ax.tick_params(labelsize=_POINTS)
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines["top"].set(visible=True, bounds=(1, count))
    ax.spines[["left", "bottom"]].set_visible(False)
    title = textwrap.fill(literal(f"Mean rank by {scores.metric(metric).title}"), 36)
    ax.set_xlabel(f"{title}\n(1 is best; {basis})", fontsize=_POINTS)
    return ax


def height_for(rows: float) -> float:
    """The inches that a diagram needs whose vertical axis ends at this."""
    return 0.65 + 0.16 * rows


def _groups_without_a_difference(differs: pd.DataFrame) -> list[list[int]]:
    """Give groups of places in which no pair differs, so that every such pair is in a group.

    The longest runs of neighbours come first. Nemenyi's test needs no others.
    """
    groups: list[list[int]] = []
    matrix, places = differs.to_numpy(), range(len(differs))
    pairs = sorted(itertools.combinations(places, 2), key=lambda pair: (pair[0], -pair[1]))
    runs = [list(range(first, last + 1)) for first, last in pairs]
    for group in [*runs, *map(list, pairs)]:
        if matrix[group][:, group].any() or any(set(group) <= set(other) for other in groups):
            continue
        if group[-1] - group[0] >= len(group):
            for place in places:
                group += [] if place in group or matrix[place, group].any() else [place]
        groups.append(sorted(group))
    return groups
