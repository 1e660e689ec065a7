"""Chooses the models, data and tables of the command 'wekapet paper'."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wekapet.models.on_jars import models_on_jar
from wekapet.models.specs import by_name, target_for
from wekapet.paper import comparison, datasets, download, models_2006, published
from wekapet.report import tables
from wekapet.report.document import Table
from wekapet.report.view import View
from wekapet.study.planning.request import Request


def request(
    place: Path | None,
    wanted: Sequence[str],
    models: Sequence[str],
    as_published: bool,
    given: Mapping[str, Any],
) -> Request:
    """Ask for the paper's study on the ``wanted`` data sets and ``models``, or else on all."""
    named = by_name(models or (published.WEKAS_OWN if given.get("weka") else published.MODELS))
    old = models_2006.as_published() if as_published else {}
    named = {name: old.get(model, model) for name, model in named.items()}
    # A wrong name is better found before the data is downloaded and read.
    target_for(models_on_jar(named, given.get("weka")).values())
    names = datasets.chosen_names(wanted)
    data = datasets.load(place or download.cached_archive(), names)
    # The sets come preprocessed, so this only names what was done.
    settings = {"preprocess": "paper", "as_published": as_published}
    return Request.of(data, named, given, settings=settings)


def tables_beside_printed(views: Sequence[View]) -> Iterator[Table]:
    for view in views:
        yield (comparison if view.metric.name == "cll" else tables).score_table(view)
        yield comparison.tally_table(view)
    yield comparison.agreement_table(views[0].results)
