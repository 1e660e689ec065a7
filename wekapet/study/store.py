"""The study folder: one SQLite file, with the manifest copied beside it for people to read."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from wekapet.errors import StorageError, StudyError
from wekapet.files import write_atomically
from wekapet.study import manifest
from wekapet.study.record import DatasetRecord, FoldRecord, Record
from wekapet.study.work import Outcome

DATABASE = "study.sqlite"

_DERIVED_FILES = ("manifest.json", "scores.csv", "report.html")
_TABLES = (
    "manifest (json TEXT NOT NULL)",
    "datasets (dataset TEXT PRIMARY KEY, labels BLOB NOT NULL, weights BLOB NOT NULL, truth BLOB)",
    "folds (dataset TEXT, split INT, repeat INT, fold INT, n_train INT, test_rows BLOB NOT NULL,"
    " PRIMARY KEY (dataset, split))",
    "predictions (dataset TEXT, model TEXT, split INT, seconds REAL, probabilities BLOB NOT NULL,"
    " PRIMARY KEY (dataset, model, split))",
    "failures (dataset TEXT, model TEXT, cause TEXT, PRIMARY KEY (dataset, model))",
)


def read_record(folder: Path) -> Record:
    if not (folder / DATABASE).is_file():
        raise StudyError(f"{folder} holds no study. Name a folder that was given to --out.")
    with _reading(folder), contextlib.closing(_connect(folder)) as database:
        database.execute("BEGIN")
        record = _read(database, folder)
    if record is None:
        raise StudyError(f"The study in {folder} had not begun. Run its command again.")
    return record


class Store:
    """A study folder, open for writing. The operating system frees the lock if the run dies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        foreign = [name for name in _DERIVED_FILES if (folder / name).exists()]
        if foreign and not (folder / DATABASE).exists():
            raise StudyError(
                f"{folder} has a {foreign[0]} but is not a study folder, and that file would be "
                "replaced. Choose another folder with --out."
            )
        self._lock = filelock.FileLock(folder / ".lock", timeout=0)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except filelock.Timeout:
            raise StudyError(
                f"Another run is using {folder}. Wait for it, or choose another folder with --out."
            ) from None
        except OSError as error:
            raise StudyError(f"{folder} cannot be the study folder: {error.strerror}.") from None
        with _reading(folder):
            self._database = _connect(folder)

    def close(self) -> None:
        self._database.close()
        self._lock.release()

    def begin(self, planned: Record, recompute: Collection[str] = ()) -> Record:
        """Add the plan, forget the models to ``recompute``, and return all that is then held."""
        with _reading(self.folder):
            old = _read(self._database, self.folder)
        record = old or Record(planned.manifest, {})
        record.manifest = manifest.merged(record.manifest, planned.manifest, self.folder, recompute)
        with self._writing() as database:
            if old is None:
                for table in _TABLES:
                    database.execute(f"CREATE TABLE {table}")
            _put_manifest(database, record)
            for model in recompute:
                # On every data set, also those not asked for now: old and new must not mix.
                record.forget(model)
                for table in ("predictions", "failures"):
                    database.execute(f"DELETE FROM {table} WHERE model=?", [model])
            for name, dataset in planned.datasets.items():
                if name not in record.datasets:
                    record.datasets[name] = dataset
                    _insert_dataset(database, name, dataset)
                for model in planned.manifest["models"]:
                    # What failed is tried again: the heap or the time limit may be larger now.
                    record.failures.pop((name, model), None)
                    database.execute(
                        "DELETE FROM failures WHERE dataset=? AND model=?", (name, model)
                    )
        write_atomically(self.folder / "manifest.json", _manifest_text(record))
        return record

    def update_manifest(self, record: Record) -> None:
        with self._writing() as database:
            _put_manifest(database, record)
        write_atomically(self.folder / "manifest.json", _manifest_text(record))

    def add(self, outcomes: Iterable[Outcome]) -> None:
        with self._writing() as database:
            for one in outcomes:
                if one.probabilities is None:
                    failure = (one.dataset, one.model, one.failure)
                    database.execute("INSERT OR IGNORE INTO failures VALUES (?,?,?)", failure)
                else:
                    row = (one.dataset, one.model, one.split, one.seconds, _pack(one.probabilities))
                    database.execute("INSERT OR REPLACE INTO predictions VALUES (?,?,?,?,?)", row)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._database:
                self._database.execute("BEGIN IMMEDIATE")
                yield self._database
        except sqlite3.Error as error:
            raise StorageError(
                f"{self.folder / DATABASE} could not be written: {error}. What was stored is safe. "
                "Free some space, then run the same command to resume."
            ) from error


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
    except (sqlite3.Error, zlib.error, ValueError, KeyError, TypeError) as error:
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
    database.execute("INSERT INTO datasets VALUES (?,?,?,?)", row)
    folds = enumerate(dataset.folds)
    rows = ((name, at, one.repeat, one.fold, one.n_train, _pack(one.test)) for at, one in folds)
    database.executemany("INSERT INTO folds VALUES (?,?,?,?,?,?)", rows)


def _read(database: sqlite3.Connection, folder: Path) -> Record | None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version == 0 and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return None
    if version > manifest.FORMAT_VERSION:
        raise StudyError(
            f"{folder} is in study format {version}, from a newer wekapet. Upgrade it."
        )
    (text,) = database.execute("SELECT json FROM manifest").fetchone()
    record = Record(manifest.upgraded(json.loads(text)), {})
    for name, described in record.manifest["datasets"].items():
        classes = tuple(described["classes"])
        query = "SELECT labels, weights, truth FROM datasets WHERE dataset=?"
        labels, weights, truth = database.execute(query, [name]).fetchone()
        query = "SELECT repeat, fold, n_train, test_rows FROM folds WHERE dataset=? ORDER BY split"
        record.datasets[name] = DatasetRecord(
            classes,
            _unpack(labels, "<i4"),
            _unpack(weights),
            None if truth is None else _unpack(truth).reshape(-1, len(classes)),
            tuple(
                FoldRecord(repeat, fold, n_train, _unpack(test, "<i4"))
                for repeat, fold, n_train, test in database.execute(query, [name])
            ),
        )
    for name, model, split, seconds, blob in database.execute("SELECT * FROM predictions"):
        dataset = record.datasets[name]
        shape = len(dataset.folds[split].test), len(dataset.classes)
        record.add((name, model), split, _unpack(blob).reshape(shape), seconds)
    for name, model, cause in database.execute("SELECT * FROM failures"):
        record.failures[name, model] = cause
    return record
