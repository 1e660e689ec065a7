"""The study folder: one SQLite file, with the manifest copied beside it for people to read."""

import contextlib
import dataclasses
import errno
import json
import sqlite3
import sys
import tempfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from wekapet.errors import StorageError, StudyError, warn
from wekapet.files import CLOSE_PROGRAM
from wekapet.migrations import study_folders
from wekapet.option_names import option
from wekapet.remarks import collected
from wekapet.sharing import shareable_names, without_folders
from wekapet.study.storing import manifest
from wekapet.study.storing.damage import check_whole
from wekapet.study.storing.own_files import DATABASE, OwnFiles
from wekapet.study.storing.record import (
    DatasetRecord,
    FitFacts,
    FoldRecord,
    FoldResult,
    Outcome,
    Pair,
    Record,
)

_TABLES = {
    "manifest": "json TEXT NOT NULL",
    "datasets": "dataset TEXT PRIMARY KEY, labels BLOB NOT NULL, weights BLOB NOT NULL, truth BLOB",
    "folds": "dataset TEXT, split INT, repeat INT, fold INT, n_train INT, test_rows BLOB NOT NULL,"
    " PRIMARY KEY (dataset, split)",
    "predictions": "dataset TEXT, model TEXT, split INT, seconds REAL, probabilities BLOB NOT NULL,"
    " PRIMARY KEY (dataset, model, split)",
    "failures": "dataset TEXT, model TEXT, cause TEXT, PRIMARY KEY (dataset, model)",
    "row_groups": "dataset TEXT PRIMARY KEY, numbers BLOB NOT NULL",
    "row_numbers": "dataset TEXT PRIMARY KEY, numbers BLOB NOT NULL",
    "priors": "dataset TEXT, split INT, prior BLOB NOT NULL, PRIMARY KEY (dataset, split)",
    "fits": "dataset TEXT, model TEXT, split INT, json TEXT NOT NULL,"
    " PRIMARY KEY (dataset, model, split)",
    "decisions": "dataset TEXT, model TEXT, split INT, classes BLOB NOT NULL,"
    " PRIMARY KEY (dataset, model, split)",
    "unlabelled": "dataset TEXT, model TEXT, split INT, probabilities BLOB NOT NULL,"
    " PRIMARY KEY (dataset, model, split)",
}
_OF_A_FOLD = ("predictions", "fits", "decisions", "unlabelled")
_FULL_DISK = ("SQLITE_FULL", "SQLITE_IOERR")
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


def holds_study(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def read_record(folder: Path) -> Record:
    if not holds_study(folder):
        raise StudyError(
            f"{folder} holds no study. Name a folder that was given to {option('out')}."
        )
    with _reading(folder), contextlib.closing(_connect(folder)) as database:
        database.execute("BEGIN")
        record = _read(database, folder)
    if record is None:
        raise StudyError(f"The study in {folder} had not begun. Run its command again.")
    return record


def as_bytes(record: Record) -> bytes:
    """Give the content of a study.sqlite, so that a pickle needs no format of its own."""
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(Store(Path(folder))) as store:
            store.replace(dataclasses.replace(record, manifest=dict(record.manifest)))
        return Path(folder, DATABASE).read_bytes()


def from_bytes(content: bytes) -> Record:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, DATABASE).write_bytes(content)
        return read_record(Path(folder))


class Store:
    """A study folder, open for writing. The operating system frees the lock if the run dies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        files = OwnFiles(folder)
        # Taking the lock empties its file.
        lock = [] if holds_study(folder) or not _has_content(folder / ".lock") else [".lock"]
        files.refuse_clashes(["manifest.json", "scores.csv", "fits.csv", *lock])
        self._lock = filelock.FileLock(folder / ".lock", timeout=0)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if _has_locks(folder):
                self._lock.acquire()
        except filelock.Timeout:
            raise StudyError(
                f"Another run is using {folder}. Wait for it, or choose another folder with "
                f"{option('out')}."
            ) from None
        except OSError as error:
            raise StudyError(f"{folder} cannot be the study folder: {error.strerror}.") from None
        # The ledger comes before the study, as a study without one is from an earlier release.
        files.record({})
        with _reading(folder):
            self._database = _connect(folder)

    def close(self) -> None:
        self._database.close()
        self._lock.release()

    def read(self) -> Record | None:
        with _reading(self.folder):
            return _read(self._database, self.folder)

    def replace(self, record: Record) -> None:
        """In one transaction, so that the folder holds the old study or the new."""
        record.manifest["format"] = manifest.FORMAT_VERSION
        with self._writing() as database:
            _create_tables(database)
            for table in _TABLES:
                database.execute(f"DELETE FROM {table}")
            _put_manifest(database, record)
            for name, dataset in record.datasets.items():
                _insert_dataset(database, name, dataset)
            for pair, results in record.results.items():
                for split, result in results.items():
                    _insert_result(database, pair, split, result)
            failures = ((*pair, cause) for pair, cause in record.failures.items())
            database.executemany("INSERT INTO failures VALUES (?,?,?)", failures)

    def write_manifest(self, record: Record) -> None:
        OwnFiles(self.folder).write({"manifest.json": _manifest_text(record).encode()})

    def begin(self, planned: Record, recompute: Collection[str] = ()) -> Record:
        """Add the plan, forget the models to ``recompute``, and return all that is then held."""
        record = self.read() or Record(planned.manifest, {})
        with collected() as remarks:
            merged = manifest.merged(record.manifest, planned.manifest, self.folder, recompute)
        if record.manifest["format"] < manifest.FORMAT_VERSION:
            self.replace(record)  # Reading an older study may have renamed its models.
        record.manifest, stock = merged, planned.manifest["runs"][-1]["stock"]
        record.add_remarks(remarks)
        with self._writing() as database:
            _create_tables(database)
            _put_manifest(database, record)
            for model in recompute:
                # On every data set, also those not asked for now: old and new must not mix.
                record.forget(model)
                for table in ("failures", *_OF_A_FOLD):
                    database.execute(f"DELETE FROM {table} WHERE model=?", [model])
            for name, dataset in planned.datasets.items():
                # These are the stored folds, of which an earlier release may have kept less.
                record.datasets[name] = dataset
                _insert_dataset(database, name, dataset)
                for model in planned.manifest["models"]:
                    # What failed is tried again: the heap or the time limit may be larger now.
                    record.failures.pop((name, model), None)
                    database.execute(
                        "DELETE FROM failures WHERE dataset=? AND model=?", (name, model)
                    )
                    _forget_unfit_folds(database, record, (name, model), stock)
        self.write_manifest(record)
        return record

    def update_manifest(self, record: Record) -> None:
        with self._writing() as database:
            _put_manifest(database, record)
        self.write_manifest(record)

    def add(self, outcomes: Collection[Outcome], record: Record) -> None:
        """Store outcomes that ``record`` has just taken, and whose remarks its manifest has."""
        if any(outcome.remarks for outcome in outcomes):
            self.update_manifest(record)
        with self._writing() as database:
            for one in outcomes:
                if one.result is None:
                    failure = (one.dataset, one.model, one.failure)
                    database.execute("INSERT OR IGNORE INTO failures VALUES (?,?,?)", failure)
                else:
                    _insert_result(database, (one.dataset, one.model), one.split, one.result)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._database:
                # What is deleted, such as an older study's paths, must not stay in the file.
                self._database.execute("PRAGMA secure_delete = ON")
                self._database.execute("BEGIN IMMEDIATE")
                yield self._database
        except sqlite3.Error as error:
            is_full = getattr(error, "sqlite_errorname", "").startswith(_FULL_DISK)
            raise StorageError(
                f"{self.folder / DATABASE} could not be written: {error}. What was stored is safe. "
                f"{'Free some space' if is_full else CLOSE_PROGRAM}, then run the same command to "
                "resume."
            ) from error


def _forget_unfit_folds(
    database: sqlite3.Connection, record: Record, pair: Pair, stock: bool
) -> None:
    """Forget those that may be wrong and, for a run with ``stock``, those of a fast path."""
    results = record.results.get(pair, {})
    unfit = (
        at for at, one in results.items() if one.may_be_wrong or (stock and one.facts.fast_path)
    )
    for split in list(unfit):
        del results[split]
        for table in _OF_A_FOLD:
            query = f"DELETE FROM {table} WHERE dataset=? AND model=? AND split=?"
            database.execute(query, (*pair, split))


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _has_locks(folder: Path) -> bool:
    """Some network file systems have none. filelock's answer to that varies with its version."""
    if sys.platform == "win32":
        return True
    import fcntl

    with (folder / ".lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in _NO_LOCKS:
                warn(
                    f"The file system of {folder} has no locks, so nothing keeps a second run out "
                    "of that folder. Run one command at a time there."
                )
                return False
    return True


def _create_tables(database: sqlite3.Connection) -> None:
    for table, columns in _TABLES.items():
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")


def _manifest_text(record: Record) -> str:
    return json.dumps(record.manifest, indent=1, ensure_ascii=False) + "\n"


def _put_manifest(database: sqlite3.Connection, record: Record) -> None:
    database.execute(f"PRAGMA user_version = {manifest.FORMAT_VERSION}")
    database.execute("DELETE FROM manifest")
    database.execute("INSERT INTO manifest VALUES (?)", [_manifest_text(record)])


def _connect(folder: Path) -> sqlite3.Connection:
    # The default journal, and not WAL, which fails on the network file systems of clusters.
    return sqlite3.connect(folder / DATABASE, timeout=120, isolation_level=None)


@contextlib.contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, zlib.error, ValueError, LookupError, TypeError, AttributeError) as error:
        raise StudyError(
            f"{folder / DATABASE} cannot be read as a study ({error}). Restore it from a copy, or "
            "run the study again in another folder."
        ) from error


def _pack(array: Any) -> bytes:
    return zlib.compress(array.astype("<f8" if array.dtype.kind == "f" else "<i4").tobytes(), 1)


def _unpack(blob: bytes, kind: str = "<f8") -> Any:
    return np.frombuffer(zlib.decompress(blob), kind)


def _insert_dataset(database: sqlite3.Connection, name: str, dataset: DatasetRecord) -> None:
    truth = None if dataset.truth is None else _pack(dataset.truth)
    row = (name, _pack(dataset.labels), _pack(dataset.weights), truth)
    database.execute("INSERT OR REPLACE INTO datasets VALUES (?,?,?,?)", row)
    for table, numbers in (("row_groups", dataset.groups), ("row_numbers", dataset.row_numbers)):
        if numbers is not None:
            database.execute(f"INSERT OR REPLACE INTO {table} VALUES (?,?)", (name, _pack(numbers)))
    for at, one in enumerate(dataset.folds):
        fold = (name, at, one.repeat, one.fold, one.n_train, _pack(one.test))
        database.execute("INSERT OR REPLACE INTO folds VALUES (?,?,?,?,?,?)", fold)
        if one.prior is not None:
            database.execute(
                "INSERT OR REPLACE INTO priors VALUES (?,?,?)", (name, at, _pack(one.prior))
            )


def _insert_result(database: sqlite3.Connection, pair: Pair, split: int, one: FoldResult) -> None:
    if one.predictions is not None:
        row = (*pair, split, one.seconds, _pack(one.predictions))
        database.execute("INSERT OR REPLACE INTO predictions VALUES (?,?,?,?,?)", row)
    for table, array in (("unlabelled", one.unlabelled), ("decisions", one.decisions)):
        if array is not None:
            query = f"INSERT OR REPLACE INTO {table} VALUES (?,?,?,?)"
            database.execute(query, (*pair, split, _pack(array)))
    facts = (*pair, split, json.dumps(vars(one.facts)))
    database.execute("INSERT OR REPLACE INTO fits VALUES (?,?,?,?)", facts)


def _read(database: sqlite3.Connection, folder: Path) -> Record | None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    if version == 0 and not tables:
        return None
    if version > manifest.FORMAT_VERSION:
        raise StudyError(
            f"{folder} is in study format {version}, from a newer wekapet. Upgrade it."
        )

    if (damage := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise ValueError(damage.splitlines()[-1])

    def if_present(table: str) -> dict[Any, Any]:
        rows = database.execute(f"SELECT * FROM {table}") if table in tables else ()
        return {row[:-1]: row[-1] for row in rows}

    groups, priors, fits = map(if_present, ("row_groups", "priors", "fits"))
    priors = {key: _unpack(blob) for key, blob in priors.items()}
    unlabelled, row_numbers = map(if_present, ("unlabelled", "row_numbers"))
    decisions = {key: _unpack(blob, "<i4") for key, blob in if_present("decisions").items()}
    (text,) = database.execute("SELECT json FROM manifest").fetchone()
    record = Record(json.loads(text), {})
    for name, described in record.manifest["datasets"].items():
        classes = tuple(described["classes"])
        query = "SELECT labels, weights, truth FROM datasets WHERE dataset=?"
        labels, weights, truth = database.execute(query, [name]).fetchone()
        labels = _unpack(labels, "<i4" if classes else "<f8")
        query = "SELECT * FROM folds WHERE dataset=? ORDER BY split"
        record.datasets[name] = DatasetRecord(
            classes,
            labels,
            _unpack(weights),
            None if truth is None else _unpack(truth).reshape(-1, len(classes)),
            tuple(
                FoldRecord(repeat, fold, n_train, _unpack(test, "<i4"), priors.get((name, split)))
                for _, split, repeat, fold, n_train, test in database.execute(query, [name])
            ),
            _unpack(groups[name,], "<i4") if (name,) in groups else None,
            tuple(described.get("classes_first_seen", ())),
            _unpack(row_numbers[name,], "<i4") if (name,) in row_numbers else None,
        )
    facts = {key: FitFacts(**json.loads(text)) for key, text in fits.items()}
    for name, model, split, seconds, blob in database.execute("SELECT * FROM predictions"):
        dataset = record.datasets[name]
        shape = len(dataset.folds[split].test), len(dataset.classes) or 1
        own = facts.pop((name, model, split), FitFacts())
        others = unlabelled.get((name, model, split))
        others = None if others is None else _unpack(others).reshape(-1, shape[1] + 1)
        decided = decisions.get((name, model, split))
        result = FoldResult(_unpack(blob).reshape(shape), seconds, own, others, decided)
        record.add((name, model), split, result)
    for (name, model, split), scores in facts.items():
        record.add((name, model), split, FoldResult(None, facts=scores))
    for name, model, cause in database.execute("SELECT * FROM failures"):
        record.failures[name, model] = cause
    if is_old := version < manifest.FORMAT_VERSION:
        study_folders.upgrade(record)
    check_whole(record)
    return without_paths(record) if is_old else record


def without_paths(record: Record) -> Record:
    """Take absolute paths out of an imported study, or one from before version 4."""
    names = shareable_names(record.manifest["models"])
    record = record.named({name: name for name in record.datasets}, names)
    record.manifest = manifest.without_paths(record.manifest)
    record.failures = without_folders(record.failures)
    for results in record.results.values():
        for result in results.values():
            result.facts.chosen.update(without_folders(result.facts.chosen))
    return record
