"""Changes to a study folder. Each takes its lock, and is stored whole or not at all."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from wekapet.errors import StorageError, StudyError, WekapetError, suggestion
from wekapet.files import RUN_AGAIN
from wekapet.options.studies import ScoringOptions
from wekapet.study.analysing.results import Results, results_of
from wekapet.study.analysing.score_table import ScoreTable, datasets_named, model_named
from wekapet.study.analysing.scoring import StudyScorer
from wekapet.study.storing import manifest
from wekapet.study.storing.record import FoldResult, Pair, Record, curves_of, sized_name
from wekapet.study.storing.store import Store, holds_study, read_record

Change = Callable[[Record], Record]


def edit(
    folder: Path,
    change: Change,
    before_storing: Callable[[Results], object],
    when_stored: Callable[[Results], object],
    start: Record | None = None,
) -> Results:
    """Store a change, and call ``when_stored`` under the lock. A new folder begins as ``start``."""
    if not holds_study(folder):
        # Refuse before anything is made there.
        record = change(read_record(folder) if start is None else start)
        before_storing(_results(record))
    with contextlib.closing(Store(folder)) as store:
        record = change(store.read() or start or read_record(folder))
        results = _results(record)
        before_storing(results)
        store.replace(record)
        try:
            store.write_manifest(record)
            when_stored(results)
        except WekapetError as error:
            cause = str(error).replace(RUN_AGAIN, ".")
            raise StorageError(
                f"The change is stored, so do not repeat it. But {cause} When that is mended, run "
                f"'wekapet report {folder}'."
            ) from error
    return results


def _results(record: Record) -> Results:
    return results_of(ScoreTable(record, StudyScorer(record, ScoringOptions())))


def kind_of(name: str, record: Record) -> str:
    """Whether it names a "model" or a "dataset"."""
    models, sets = record.manifest["models"], {*record.datasets, *curves_of(record.manifest)}
    is_model = name.strip().casefold() in map(str.casefold, models)
    if name in sets and name in models:
        raise StudyError(
            f"{name!r} is a model and a data set. Say which with --model or --dataset."
        )
    if not is_model and name not in sets:
        hint = suggestion(name, [*models, *sets]) or " 'wekapet study list' names them."
        raise StudyError(f"The study has no model or data set {name!r}.{hint}")
    return "dataset" if name in sets else "model"


def dropped(record: Record, models: Sequence[str], datasets: Sequence[str]) -> Record:
    every = record.manifest["models"]
    gone = {model_named(name, every) for name in models}
    gone_sets = datasets_named(datasets, record.manifest)
    kept = [name for name in every if name not in gone]
    kept_sets = [name for name in record.datasets if name not in gone_sets]
    if not kept or not kept_sets:
        raise StudyError(
            "That would leave nothing of the study. To be rid of it, delete its folder."
        )
    return record.only(kept_sets, kept)


def renamed(record: Record, kind: str, old: str, new: str) -> Record:
    if not new.strip() or new != new.strip():
        raise StudyError(f"{new!r} cannot be a name. Give one without spaces at its ends.")
    models = {name: name for name in record.manifest["models"]}
    datasets = {name: name for name in record.datasets}
    if kind == "model":
        models[model_named(old, models)] = new
    else:
        datasets_named([old], record.manifest)
        curves = curves_of(record.manifest)
        if old not in curves:
            raise StudyError(f"{old!r} is one size of a learning curve. Rename its whole data set.")
        datasets |= {name: sized_name(new, percent) for percent, name in curves[old].items()}
    if any(len(set(names.values())) < len(names) for names in (models, datasets)):
        raise StudyError(f"The study already has {new!r}. Drop that first, or choose another name.")
    return record.named(datasets, models)


def combined(own: Record, other: Record, folder: Path, source: object) -> Record:
    """Add the other study's results. A fold that both have stays as in ``own``, if sound."""
    merged = manifest.merged(own.manifest, other.manifest, folder, source=source)
    for pair in own.results.keys() & other.results.keys():
        # No definition or fingerprint vouches for what was imported.
        is_foreign = own.is_imported or merged["models"][pair[1]].get("imported")
        if is_foreign and _numbers(own, pair) != _numbers(other, pair):
            raise StudyError(
                f"{source} cannot be added: {folder} has other results of {pair[1]!r} on "
                f"{pair[0]!r}. Drop or rename those first."
            )
    results = {
        pair: _united(own.results.get(pair, {}), other.results.get(pair, {}))
        for pair in own.results | other.results
    }
    # Of two records of the same folds, the one that knows more is kept.
    newer = {n: one for n, one in own.datasets.items() if one.folds[0].prior is not None}
    numbered = {name: one for name, one in other.datasets.items() if one.row_numbers is not None}
    datasets = own.datasets | other.datasets | newer | numbered
    record = Record(merged, {name: datasets[name] for name in merged["datasets"]}, results)
    failures = other.failures | own.failures
    record.failures = {pair: why for pair, why in failures.items() if not record.is_complete(pair)}
    return record


def _united(own: dict[int, FoldResult], other: dict[int, FoldResult]) -> dict[int, FoldResult]:
    return own | other | {split: one for split, one in own.items() if not one.may_be_wrong}


def _numbers(record: Record, pair: Pair) -> dict[int, object]:
    return {
        split: one.facts.measures if one.predictions is None else one.predictions.tolist()
        for split, one in record.results[pair].items()
    }
