"""Which model is best, and how sure that is, in a few sentences."""

import math

from wekapet.errors import counted
from wekapet.report.document import p_value
from wekapet.report.tables import View, bayesian_title


def conclusion(view: View) -> list[str]:
    """The claim, then its grounds."""
    results, labels = view.results, view.labels
    ranking = results.ranking(view.metric.name)
    if ranking.empty or not ranking["datasets"].iloc[0]:
        return [f"No data set has {view.title} for all the models, so they cannot be ranked."]
    best, sets = ranking.index[0], int(ranking["datasets"].iloc[0])
    mean = view.shown(ranking["mean"].iloc[0])
    if len(ranking) == 1:
        return [
            f"{labels[best]} has a mean {view.title} of {mean}.",
            "No other model has a result.",
        ]
    level = ranking.index[ranking["mean_rank"] == ranking["mean_rank"].iloc[0]]
    claim = f"{labels[best]} is best by {view.title}"
    if len(level) > 1:
        claim = f"{_listed([labels[model] for model in level])} rank equally by {view.title}"
    if sets == 1:
        return [
            f"{claim}, at {mean}.",
            *_on_one_set(view, best, ranking.index[1]),
            *_left_out(view),
        ]
    rank = ranking["mean_rank"].iloc[0]
    lines = [f"{claim}: mean rank {rank:.2f} among {len(ranking)} models on {sets} data sets."]
    leader = (ranking["mean"] * view.metric.sign).idxmax()
    if ranking["mean"][leader] != ranking["mean"][best]:
        other = view.shown(ranking["mean"][leader])
        lines.append(f"Its mean is {mean}; {labels[leader]} has the best mean, {other}.")
    else:
        lines.append(f"{labels[best]} has the best mean, {mean}.")
    if view.metric.is_sum:
        lines[-1] = lines[-1].removesuffix(".") + ", in which large data sets dominate."
    return [*lines, *_across_sets(view, best, ranking.index[1], sets), *_left_out(view)]


def _on_one_set(view: View, best: str, second: str) -> list[str]:
    dataset = view.scores.comparable(view.metric.name).index[0]
    tests = view.results.tests(view.metric.name, baseline=second, rope=view.rope)
    test = tests.set_index(["dataset", "model"]).loc[dataset, best]
    if math.isnan(test.p):
        is_infinite = not math.isfinite(test.difference)
        cause = "a score is infinite or undefined" if is_infinite else "there are too few values"
        return [f"The gap to {view.labels[second]} cannot be tested: {cause}."]
    low, high = view.shown(test.low), view.shown(test.high)
    return [
        f"Its lead over the next model, {view.labels[second]}, is "
        f"{'' if test.p <= view.style.alpha else 'not '}significant ({_p(test.p)}; the "
        f"difference is {low} to {high} with 95% confidence). The {bayesian_title(view)} puts the "
        f"chance that it is the better one at {test.p_better:.0%}."
    ]


def _across_sets(view: View, best: str, second: str, sets: int) -> list[str]:
    labels = view.labels
    wins, ties, losses = view.tallies[best, second]
    lines = [
        f"Against the next model, {labels[second]}, {labels[best]} is significantly better "
        f"on {wins}, worse on {losses} and tied on {ties}."
    ]
    lines = lines if wins + ties + losses else []
    # Wilcoxon's p cannot be smaller than this, whatever the scores.
    if 2.0 ** (1 - sets) > view.style.alpha:
        return [*lines, f"{sets} data sets are too few to say that this holds on other data."]
    tests = view.results.across(view.metric.name, baseline=best)
    tests = tests[tests["better"] + tests["equal"] + tests["worse"] > 0]
    beaten = (tests["wilcoxon_holm_p"] <= view.style.alpha) & (tests["worse"] > tests["better"])
    rivals = [labels[model] for model in tests["model"][~beaten]]
    verdict = f"it beats {beaten.sum()} of the {len(tests)} others, but not {_listed(rivals)}"
    if beaten.all() or not beaten.any():
        verdict = f"it beats {'every' if beaten.all() else 'no'} other model"
    friedman = view.results.friedman(view.metric.name)
    return [
        *lines,
        f"By Wilcoxon's test with Holm's adjustment, {verdict}. Friedman's test that all the "
        f"models are alike gives {_p(friedman.p)}.",
    ]


def _left_out(view: View) -> list[str]:
    kept = view.scores.comparable(view.metric.name)
    models = [view.labels[model] for model in view.results.models if model not in kept.columns]
    sets = len(view.scores.independent) - len(kept)
    parts = [*models, *([counted(sets, "data set")] if sets else [])]
    return [f"The ranking leaves out {_listed(parts)}, for want of results."] if parts else []


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
