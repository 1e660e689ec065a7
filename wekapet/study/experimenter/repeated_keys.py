"""Tells apart the results that the Experimenter wrote under the same key.

A data set's key is its relation's name, which copies and edited versions of a file share. A scheme
may also have been added to the set-up twice. Weka's tester pools all such rows.
"""

import re

from wekapet.errors import DataError, counted, warn

SchemeKey = tuple[str, ...]
ScoresByFold = dict[tuple[int, int], dict[str, float]]  # The key is the run and the fold.
ScoresByScheme = dict[SchemeKey, ScoresByFold]
# A pass holds each fold once. The second row with some fold's key belongs to the second pass.
PassesByScheme = dict[SchemeKey, list[ScoresByFold]]

_TIMES = re.compile(r"_seconds$|Time_")


def separate_datasets(passes: PassesByScheme, where: str) -> list[ScoresByScheme]:
    """Return the data sets that share one key. Passes with the very same scores count once."""
    distinct = {scheme: _without_repeats(own) for scheme, own in passes.items()}
    count = max(map(len, distinct.values()))
    datasets: list[ScoresByScheme] = [{} for _ in range(count)]
    for scheme, own in passes.items():
        # ZeroR may score the same on two data sets, so only surplus passes are dropped.
        if len(own) > count:
            own = distinct[scheme] * count if len(distinct[scheme]) == 1 else distinct[scheme]
            if len(own) != count:
                raise DataError(
                    f"{where} has the same folds {len(passes[scheme])} times for {scheme[0]}, and "
                    "they cannot be told apart. Give each data set's rows their own Key_Dataset."
                )
        for dataset, scores in zip(datasets, own, strict=False):
            dataset[scheme] = scores
    if count > 1:
        warn(
            f"{where} has the same folds {count} times, as happens when files share a relation's "
            f"name. They are imported as {counted(count, 'data set')}, in the file's order, where "
            "Weka's tester would pool them."
        )
    if any(len(own) > count for own in passes.values()):
        warn(
            f"{where} repeats some folds with the same scores. They count once here, where Weka's "
            "tester would count each."
        )
    return datasets


def _without_repeats(passes: list[ScoresByFold]) -> list[ScoresByFold]:
    kept: list[ScoresByFold] = []
    for scores in passes:
        if not any(_repeats(scores, earlier) for earlier in kept):
            kept.append(scores)
    return kept


def _repeats(later: ScoresByFold, earlier: ScoresByFold) -> bool:
    return all(
        fold in earlier and (_TIMES.search(name) or earlier[fold].get(name) == value)
        for fold, scores in later.items()
        for name, value in scores.items()
    )
