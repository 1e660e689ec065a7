"""Chooses rules in rounds: add the most promising, refit all points, and drop the least useful."""

import numpy as np

from wekapet.data.dataset import Floats
from wekapet.trees.score.proposing import BinRule, Proposer
from wekapet.trees.score.regression import Regression

RIDGE = 0.1

_MOST_TESTS, _ROUNDS, _STEMS = 3, 12, 30
# In a round, only so many classes propose rules, which saves most of the time. All judge them.
_MOST_CLASSES = 30


def search(
    proposer: Proposer, targets: Floats, max_rules: int, random: np.random.Generator
) -> tuple[list[BinRule], Floats]:
    """Gives the best rules of any round, of which the first is (), and their slopes."""

    def regression_on(rules: list[BinRule]) -> Regression:
        return Regression(np.array([*map(proposer.covers, rules)], np.float64), targets, RIDGE)

    def prices(rules: list[BinRule]) -> Floats:
        return np.array([*map(proposer.price, rules)])

    rules: list[BinRule] = [()]
    pool: list[BinRule] = []
    regression = regression_on(rules)
    slopes, rounds = regression.improved(None, steps=50), []
    for _ in range(_ROUNDS):
        stems = _stems(proposer, rules, pool, random)
        _, residuals, curvatures = regression.at(slopes)
        if len(residuals) > _MOST_CLASSES:
            drawn = random.permutation(len(residuals))[:_MOST_CLASSES]
            residuals, curvatures = residuals[drawn], curvatures[drawn]
        proposed = proposer.proposals(stems, residuals, curvatures)
        pool = [rule for rule in proposed if rule not in rules]
        covers, most = regression_on(pool).inputs, max(max_rules // 4, 4)
        rules = rules + [
            pool[at] for at in _additions(regression, slopes, covers, prices(pool), most)
        ]
        regression = regression_on(rules)
        slopes = regression.improved(slopes, steps=4)
        kept, slopes = _survivors(regression, slopes, prices(rules), max_rules)
        rules = [rules[at] for at in kept]
        regression = regression_on(rules)
        rounds.append((round(regression.at(slopes)[0] + prices(rules).sum(), 6), rules, slopes))
    return min(rounds, key=lambda outcome: outcome[0])[1:]


def _stems(
    proposer: Proposer, rules: list[BinRule], pool: list[BinRule], random: np.random.Generator
) -> list[BinRule]:
    """Draws from the rules, each also with one test left out or reversed.

    Proposals that failed fill the list, since a test that is useless alone may be half of a rule.
    """
    near = list(rules)
    for rule in rules:
        for test in rule:
            rest = tuple(other for other in rule if other != test)
            near += [rest, proposer.extended(rest, proposer.opposite(test))]
    drawn = [group[at] for group in (near, pool) for at in random.permutation(len(group))]
    return [stem for stem in dict.fromkeys([(), *drawn]) if len(stem) < _MOST_TESTS][:_STEMS]


def _additions(
    regression: Regression, slopes: Floats, covers: Floats, prices: Floats, most: int
) -> list[int]:
    """Picks candidates in turn by their Newton gain, given that all other points would adjust."""
    if not len(covers):
        return []
    _, residuals, curvatures = regression.at(slopes)
    inputs, whitening = regression.inputs, regression.whitening(curvatures)
    # (scores, rules, candidates): the part of each candidate that the rules already express.
    shared = whitening @ np.array([(inputs * curvature) @ covers.T for curvature in curvatures])
    unsettled = whitening @ (residuals @ inputs.T - regression.penalties * slopes)[..., None]
    pulls = residuals @ covers.T - (unsettled * shared).sum(axis=1)
    spreads = curvatures @ covers.T + RIDGE - (shared**2).sum(axis=1)
    chosen: list[int] = []
    for _ in range(most):
        gains = ((pulls**2 / spreads).sum(axis=0) / 2 - prices).round(6)
        gains[chosen] = 0
        if gains[best := int(gains.argmax())] <= 0:
            break
        chosen.append(best)
        overlap = (curvatures * covers[best]) @ covers.T - (shared[..., [best]] * shared).sum(1)
        overlap /= (scale := np.sqrt(spreads[:, [best]]))
        overlap[:, chosen] = 0
        pulls, spreads = pulls - overlap * pulls[:, [best]] / scale, spreads - overlap**2
        shared = np.concatenate([shared, overlap[:, None]], axis=1)
    return chosen


def _survivors(
    regression: Regression, slopes: Floats, prices: Floats, max_rules: int
) -> tuple[list[int], Floats]:
    """Drops the rule that the others replace best, while there are too many or it does not pay."""
    loss, _, curvatures = regression.at(slopes)
    whitening = regression.whitening(curvatures)
    inverses, kept = whitening.transpose(0, 2, 1) @ whitening, list(range(1, len(prices)))
    while kept:
        worths = (slopes[:, kept] ** 2 / inverses[:, kept, kept]).sum(axis=0) / 2 - prices[kept]
        worst = kept[worths.round(6).argmin()]
        stand_ins = inverses[:, worst] / inverses[:, worst, [worst]]
        without = slopes - stand_ins * slopes[:, [worst]]
        # The estimate is far too low for a rule that is never wrong, so the true loss decides.
        loss_without = regression.at(without)[0]
        if len(kept) <= max_rules and loss_without - loss > prices[worst]:
            break
        loss, slopes = loss_without, without
        inverses = inverses - inverses[:, worst, :, None] * stand_ins[:, None]
        kept.remove(worst)
    return [0, *kept], slopes[:, [0, *kept]]
