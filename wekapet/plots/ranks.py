"""The critical-difference diagram."""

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


def critical_difference(
    results: Results,
    metric: str | None = None,
    *,
    ax: Any = None,
    alpha: float = 0.05,
    posthoc: str = "nemenyi",
) -> Any:
    """Plot the models' mean ranks. A bar joins those that the post-hoc test cannot tell apart.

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
        p_values, basis = wilcoxon_holm(scores.comparable(metric)), "Wilcoxon, Holm"
    bars = _runs_without_a_difference(p_values.loc[ranks.index, ranks.index] <= alpha)
    labels = [f"{label_of(results, model)} ({rank:.2f})" for model, rank in ranks.items()]
    on_left = math.ceil(count / 2) if max(map(len, labels)) <= _LONGEST_ON_BOTH_SIDES else 0
    top = 1 + _BAR_ROWS * len(bars)
    bottom, margin = top + max(on_left, count - on_left) - 0.5, 0.04 * count
    ax = axis(ax, (COLUMN_INCHES, height_for(bottom)))
    for row, span in enumerate(bars):
        height = [0.5 + _BAR_ROWS * row] * 2
        ax.plot(ranks.iloc[list(span)], height, "k", lw=2.5, solid_capstyle="round", zorder=3)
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


def _runs_without_a_difference(differs: pd.DataFrame) -> list[tuple[int, int]]:
    """Give the first and last place of each longest run of models in which no pair differs."""
    runs: list[tuple[int, int]] = []
    matrix, last = differs.to_numpy(), 0
    for first in range(len(matrix)):
        last = max(last, first)
        while last + 1 < len(matrix) and not matrix[first : last + 1, last + 1].any():
            last += 1
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs
