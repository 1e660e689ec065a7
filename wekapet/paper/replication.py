"""Chooses the models, data and tables of the command 'wekapet paper'."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wekapet.models.asking import parse_model, parse_models, target_for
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
    weka, old = given.get("weka"), models_2006.as_published() if as_published else {}
    specs = parse_models(models or (published.WEKAS_OWN if weka else published.MODELS), weka)
    named = {
        name: parse_model(old[spec.model]) if spec.model in old else spec
        for name, spec in specs.items()
    }
    # A wrong name is better found before the data is downloaded and read.
    target_for(named.values())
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
