"""The catalogue of metrics. Each is declared beside its function, in a file of this package."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Literal

from wekapet.discovery import import_modules_of
from wekapet.errors import StudyError, suggestion
from wekapet.metrics.arrays import on_arrays
from wekapet.metrics.metric import DeclaredMetric, Metric
from wekapet.metrics.users_metrics import declared
from wekapet.option_names import option

Task = Literal["classes", "numbers"]

_declared: dict[Task, dict[int, DeclaredMetric]] = {"classes": {}, "numbers": {}}
# Metrics up to these places were there before users could add their own.
_LAST_RESERVED_PLACE: dict[Task, int] = {"classes": 20, "numbers": 5}


def declare(
    place: int, name: str, title: str, *, task: Task = "classes", **traits: Any
) -> Callable[[Callable[[Any], Any]], Callable[..., float]]:
    """Make a function of forecasts a metric, and return its form for labels and arrays.

    ``place`` orders the columns of scores.csv, where programs find them: a new metric goes last.
    ``traits`` are the further fields of DeclaredMetric. For classes, the function must also take a
    stack of folds.
    """

    def decorate(compute: Callable[[Any], Any]) -> Callable[..., float]:
        metric = DeclaredMetric(
            name, title, function=compute, takes_stacks=task == "classes", **traits
        )
        assert _declared[task].setdefault(place, metric).name == name, f"{place} is taken"
        if task == "numbers" or metric.needs in ("truth", "positive"):
            return compute
        return on_arrays(compute, floor=metric.takes_logarithms, costs=metric.needs == "costs")

    return decorate


def declared_metrics(task: Task = "classes") -> dict[str, DeclaredMetric]:
    """wekapet's own metrics by name, in the order of their columns."""
    import_modules_of("wekapet.metrics")
    return {metric.name: metric for _, metric in sorted(_declared[task].items())}


def computable_metrics(task: Task, **at_hand: bool) -> dict[str, DeclaredMetric]:
    """wekapet's own metrics, without those that need costs, truth or a positive class in vain."""
    own = declared_metrics(task)
    return {name: one for name, one in own.items() if one.needs is None or at_hand[one.needs]}


def with_users_metrics(
    at_hand: Mapping[str, DeclaredMetric], given: Any, task: Task, taken: Collection[str]
) -> dict[str, DeclaredMetric]:
    """Add each ``Metric`` among those given. None may have a name that is ``taken``.

    A user's metric replaces one of the same name that wekapet gained later, so that a program
    keeps working when the catalogue grows.
    """
    reserved = {one.name for at, one in _declared[task].items() if at <= _LAST_RESERVED_PLACE[task]}
    users: dict[str, DeclaredMetric] = {}
    for metric in dict.fromkeys(one for one in as_list(given) if isinstance(one, Metric)):
        if metric.name in (*taken, *reserved, *users):
            raise StudyError(f"{metric.name!r} is taken. Give your metric another name.")
        users[metric.name] = declared(metric)
    return {name: one for name, one in at_hand.items() if name not in users} | users


def chosen_names(given: Any, at_hand: Mapping[str, DeclaredMetric], task: Task) -> list[str]:
    """The proper names of the metrics that a caller asked for, each once."""
    names = (one if isinstance(one, str) else one.name for one in as_list(given))
    return list(dict.fromkeys(usable_metric(name, at_hand, task).name for name in names))


def usable_metric(name: str, at_hand: Mapping[str, DeclaredMetric], task: Task) -> DeclaredMetric:
    """Find a metric among those that can be computed, or say what it lacks.

    Where there is a positive class, the name of an average over classes means that class's score.
    """
    if task == "numbers" and name not in at_hand and name in declared_metrics("classes"):
        usual = ", ".join(declared_metrics(task))
        raise StudyError(f"The metric {name!r} is for classes. A numeric target has {usual}.")
    metric = _named(name, {**declared_metrics(task), **at_hand}.values())
    if metric.name not in at_hand:
        needed = {
            "costs": f"a cost matrix. Give one with {option('costs')}",
            "positive": f"a positive class. Name one with {option('positive')}",
            "truth": "generated data, such as synthetic:tree",
            None: "predictions, which this study does not have",
        }
        raise StudyError(f"The metric {metric.name!r} needs {needed[metric.needs]}.")
    return next((one for one in at_hand.values() if one.replaces == metric.name), metric)


def as_list(metrics: Any) -> list[str | Metric]:
    """What a caller gave as ``metrics``, which may be one or several, as a list."""
    listed = [metrics] if isinstance(metrics, str | Metric) or callable(metrics) else metrics
    for metric in (listed := list(listed or ())):
        if not isinstance(metric, str | Metric):
            raise StudyError(
                f"A metric is a name, or wekapet.Metric(name, function, higher_is_better); "
                f"got {metric!r}."
            )
    return list(listed)


def _named(name: str, among: Iterable[DeclaredMetric]) -> DeclaredMetric:
    """Find a metric by its exact name, or else in any letter case and with hyphens."""
    metrics = {metric.name: metric for metric in among}
    spellings = {
        _folded(spelling): metric
        for metric in metrics.values()
        for spelling in (*metric.aliases, metric.name)
    }
    if (found := metrics.get(name) or spellings.get(_folded(name))) is None:
        # A positive class's score is asked for by the name of the average that it replaces.
        names = [metric.name for metric in metrics.values() if not metric.replaces]
        raise StudyError(
            f"There is no metric {name!r}.{suggestion(name, names)} "
            f"The metrics are {', '.join(names)}."
        )
    return found


def _folded(name: str) -> str:
    return name.lower().replace("-", "_")
