"""wekapet's own metrics. Each declares itself, beside its function, in a file of this package."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from wekapet.discovery import import_modules_of
from wekapet.errors import StudyError, suggestion
from wekapet.metrics.arrays import on_arrays
from wekapet.metrics.metric import Metric, Score

Task = Literal["classes", "numbers"]

_declared: dict[Task, dict[int, Score]] = {"classes": {}, "numbers": {}}


def declare(
    place: int, name: str, title: str, *, task: Task = "classes", **traits: Any
) -> Callable[[Callable[[Any], Any]], Callable[..., float]]:
    """Makes a function of forecasts a metric, and returns its form for labels and arrays.

    ``place`` orders the columns of scores.csv, where programs find them: a new metric goes last.
    ``traits`` are the further fields of Score. For classes, the function must also take a stack.
    """

    def decorate(compute: Callable[[Any], Any]) -> Callable[..., float]:
        score = Score(name, title, function=compute, takes_stacks=task == "classes", **traits)
        assert _declared[task].setdefault(place, score).name == name, f"{place} is taken"
        if task == "numbers" or score.needs == "truth":
            return compute
        return on_arrays(compute, floor=score.takes_logarithms, costs=score.needs == "costs")

    return decorate


def own_scores(task: Task = "classes") -> dict[str, Score]:
    import_modules_of("wekapet.metrics")
    return {score.name: score for _, score in sorted(_declared[task].items())}


def score_named(name: str, among: Iterable[Score]) -> Score:
    """By its exact name, or in any letter case and with hyphens for underscores."""
    scores = {score.name: score for score in among}
    spellings = {
        _folded(spelling): score
        for score in scores.values()
        for spelling in (*score.aliases, score.name)
    }
    if (found := scores.get(name) or spellings.get(_folded(name))) is None:
        raise StudyError(
            f"There is no metric {name!r}.{suggestion(name, scores)} "
            f"The metrics are {', '.join(scores)}."
        )
    return found


def as_list(metrics: Any) -> list[str | Metric]:
    """What a caller gave as ``metrics``: one, or several."""
    listed = [metrics] if isinstance(metrics, str | Metric) or callable(metrics) else metrics
    for metric in (listed := list(listed or ())):
        if not isinstance(metric, str | Metric):
            raise StudyError(
                f"A metric is a name, or wekapet.Metric(name, function, higher_is_better); "
                f"got {metric!r}."
            )
    return list(listed)


def _folded(name: str) -> str:
    return name.lower().replace("-", "_")
