"""Which model leads, and whether a test shows it to be the best, in a few sentences."""

import math

from wekapet.errors import counted
from wekapet.report.document import p_equals
from wekapet.report.tables import bayesian_title
from wekapet.report.view import View
from wekapet.study.analysing.score_table import LOGARITHMS

_MOST_NAMED = 6


def conclusion(view: View) -> list[str]:
    """The claim, then its grounds. A model is called best only if it beats each other in a test."""
    results, labels = view.results, view.labels
    ranking = results.ranking(view.metric.name)
    if ranking.empty or not ranking["datasets"].iloc[0]:
        return [f"No data set has {view.title} for all the models, so they cannot be ranked."]
    first, sets = ranking.index[0], int(ranking["datasets"].iloc[0])
    mean = view.shown(ranking["mean"].iloc[0])
    if len(ranking) == 1:
        return [
            f"{labels[first]} has a mean {view.title} of {mean}.",
            "No other model has a result.",
        ]
    is_shown, grounds = (_on_one_set if sets == 1 else _across_sets)(view, list(ranking.index))
    rank = ranking["mean_rank"].iloc[0]
    level = [labels[model] for model in ranking.index[ranking["mean_rank"] == rank]]
    claim = f"{labels[first]} {'is best' if is_shown else 'ranks first'} by {view.title}"
    if len(level) > 1:
        claim = f"{_listed(level)} rank equally by {view.title}"
    doubt = "" if is_shown or len(level) > 1 else ", but no test sets it above all the others"
    if sets == 1:
        return [f"{claim}, at {mean}{doubt}.", *grounds, *_left_out(view)]
    leader, end = (ranking["mean"] * view.metric.sign).idxmax(), view.metric.best_end
    of_means = f"{labels[first]} has the {end} mean, {mean}"
    if ranking["mean"][leader] != ranking["mean"][first]:
        other = view.shown(ranking["mean"][leader])
        of_means = f"Its mean is {mean}; {labels[leader]} has the {end} mean, {other}"
    of_means += ", in which large data sets dominate." if view.metric.is_sum else "."
    has_units = view.scores.without_scale(view.metric.name)[1] == LOGARITHMS
    return [
        f"{claim}{doubt}.",
        f"The mean rank is {rank:.2f} among {len(ranking)} models on {sets} data sets.",
        *([] if has_units else [of_means]),
        *grounds,
        *_left_out(view),
    ]


def _on_one_set(view: View, ranked: list[str]) -> tuple[bool, list[str]]:
    first, second = ranked[:2]
    dataset = view.scores.comparable(view.metric.name).index[0]
    tests = view.results.tests(
        view.metric.name, baseline=first, holm=view.options.holm, rope=view.options.rope
    )
    tests = tests[tests["dataset"] == dataset].set_index("model").loc[ranked[1:]]
    test, is_beaten = tests.loc[second], tests["p"] <= view.options.alpha
    if math.isnan(test.p):
        is_infinite = not math.isfinite(test.difference)
        cause = "a score is infinite or undefined" if is_infinite else "there are too few values"
        return False, [f"The gap to {view.labels[second]} cannot be tested: {cause}."]
    if test.low == test.high == 0:
        return False, [f"No test row or fold sets it apart from {view.labels[second]}."]
    low, high = view.shown(-test.high), view.shown(-test.low)
    lines = [
        f"Its lead over the next model, {view.labels[second]}, is "
        f"{'' if is_beaten[second] else 'not '}significant ({p_equals(test.p)}; the "
        f"difference is {low} to {high} with 95% confidence). The {bayesian_title(view)} puts the "
        f"chance that it is the better one at {test.p_worse:.0%}."
    ]
    if is_beaten[second] and not is_beaten.all():
        rivals = _listed([view.labels[model] for model in tests.index[~is_beaten]])
        lines.append(f"No test shows its lead over {rivals}.")
    return bool(is_beaten.all()), lines


def _across_sets(view: View, ranked: list[str]) -> tuple[bool, list[str]]:
    (first, second), labels = ranked[:2], view.labels
    wins, ties, losses = view.tallies[first, second]
    lines = [
        f"Against the next model, {labels[second]}, {labels[first]} is significantly better "
        f"on {wins}, worse on {losses} and tied on {ties}."
    ]
    lines = lines if wins + ties + losses else []
    assert view.friedman is not None
    sets = view.friedman.n
    # Wilcoxon's p cannot be smaller than this, whatever the scores.
    if 2.0 ** (1 - sets) > view.options.alpha:
        return False, [*lines, f"{sets} data sets are too few to say what holds on other data."]
    tests = view.results.across(view.metric.name, baseline=first)
    tests = tests.set_index("model", drop=False).loc[ranked[1:]]
    beaten = (tests["wilcoxon_holm_p"] <= view.options.alpha) & (tests["worse"] > tests["better"])
    rivals = [labels[model] for model in tests["model"][~beaten]]
    verdict = f"it beats {beaten.sum()} of the {len(tests)} others, but not {_listed(rivals)}"
    if beaten.all() or not beaten.any():
        verdict = f"it beats {'every' if beaten.all() else 'no'} other model"
    form = view.scores.without_scale(view.metric.name)[1]
    return bool(beaten.all()), [
        *lines,
        f"By Wilcoxon's test of the {form}, with Holm's adjustment, {verdict}. Friedman's test "
        f"that all the models are alike gives {p_equals(view.friedman.p)}.",
    ]


def _left_out(view: View) -> list[str]:
    kept = view.scores.comparable(view.metric.name)
    models = [view.labels[model] for model in view.results.models if model not in kept.columns]
    sets = len(view.scores.independent) - len(kept)
    parts = [*sorted(models), *([counted(sets, "data set")] if sets else [])]
    return [f"The ranking leaves out {_listed(parts)}, for want of results."] if parts else []


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
