"""Chooses the models, data and tables of the command 'wekapet paper'."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wekapet.models.core.classifier import Classifier
from wekapet.models.on_jars import models_on_jar
from wekapet.models.specs import by_name, named_models
from wekapet.paper import comparison, datasets, download, models_2006, published
from wekapet.report import tables
from wekapet.report.document import Table
from wekapet.report.tables import View
from wekapet.study.planning.sources import Note, Source


def chosen_models(
    wanted: Sequence[str], as_published: bool, weka: Path | None = None
) -> dict[str, Classifier]:
    if weka is not None:
        return named_models(models_on_jar(wanted or published.WEKAS_OWN, weka))
    old = models_2006.as_published() if as_published else {}
    given = by_name(wanted or published.MODELS)
    return named_models({name: old.get(model, model) for name, model in given.items()})


def chosen_data(place: Path | None, wanted: Sequence[str], note: Note) -> dict[str, Source]:
    names = datasets.chosen_names(wanted)
    return datasets.load(place or download.cached_archive(note), names, note)


def settings(as_published: bool) -> dict[str, Any]:
    # The sets come preprocessed, so this only names what was done.
    return {"preprocess": "paper", "as_published": as_published}


def tables_beside_printed(views: Sequence[View]) -> Iterator[Table]:
    for view in views:
        yield (comparison if view.metric.name == "cll" else tables).score_table(view)
        yield comparison.tally_table(view)
    yield comparison.agreement_table(views[0].results)
