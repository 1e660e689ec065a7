"""Runs units of work on Dask distributed. Workers need wekapet, and no shared files.

Each unit is tied to one worker, which is first sent its data set and any jar of another Weka. Left
to Dask, a unit whose worker died would wait for ever or, if it was the cause, kill the next one.
"""

import contextlib
import logging
import math
import pickle
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wekapet._version import __version__
from wekapet.errors import Cancelled, StudyError
from wekapet.jvm import runtime
from wekapet.jvm.packages.used import Build, lacking
from wekapet.jvm.versions.jars import WekaJar, keep_copy
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.packages import packages_of
from wekapet.option_names import option
from wekapet.resampling.splits import DatasetFolds
from wekapet.study.running.runners import InSubprocess
from wekapet.study.running.work import Unit, failed, run_unit
from wekapet.study.storing.record import Outcome
from wekapet.worker_process import DIED

_WAIT_SECONDS = 30
_POLL_SECONDS = 1
_SECONDS_BETWEEN_NOTICES = 60
_MOST_LOSSES = 4
_KEPT_DYING = "its workers kept dying"

# Not a warning, which a filter could turn into an error or show only once.
_log = logging.getLogger("wekapet")


class Cluster:
    """The models that were on a worker when it died are suspects, until their units finish.

    A suspect runs in a process of its own. That shows which of them kills its process, and
    spares the other workers.
    """

    def __init__(
        self, scheduler: Any, datasets: Mapping[str, DatasetFolds], timeout: float | None
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise StudyError("A cluster needs Dask. Install wekapet's [dask] extra.") from None
        self._distributed, self._datasets, self._timeout = distributed, datasets, timeout
        self._study, self._versions = uuid.uuid4().hex, _versions()
        self._sending, self._counting = threading.Lock(), threading.RLock()
        self._delivered: dict[str, set[str | WekaJar]] = {}  # By the address of the worker.
        self._busy: Counter[str] = Counter()
        self._suspects: Counter[str] = Counter()
        self._pool: dict[str, int] = {}
        self._listed_at = self._noticed_at = -math.inf
        self._owns_client = isinstance(scheduler, str)
        try:
            self._client = (
                distributed.Client(scheduler, timeout=10, set_as_default=False)
                if self._owns_client
                else scheduler
            )
        except (OSError, ValueError) as error:
            raise StudyError(f"No Dask scheduler answers at {scheduler}: {error}.") from None
        try:
            self.threads = self._check_workers()
        except BaseException:
            self.close()
            raise

    def _check_workers(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise StudyError("The scheduler has no workers. Run 'dask worker'.") from None
        threads: dict[str, int] = self._client.nthreads()
        submit = self._client.submit
        checks = {
            address: submit(_require_versions, self._versions, workers=[address], pure=False)
            for address in threads
        }
        for address, check in checks.items():
            try:
                check.result(timeout=4 * _WAIT_SECONDS)
            except StudyError:
                raise
            except Exception as error:
                raise StudyError(
                    f"The worker at {address} cannot run wekapet: {error!r}."
                ) from None
        return sum(threads.values())

    def run(self, unit: Unit, stop: threading.Event) -> Iterator[Outcome]:
        for losses in range(_MOST_LOSSES):
            outcomes = self._attempt(unit, stop)
            if outcomes is not None:
                with self._counting:
                    cleared = (one.model for one in outcomes if losses and one.failure != DIED)
                    self._suspects.subtract(cleared)
                return (
                    replace(one, failure=f"{_KEPT_DYING}: {DIED}") if one.failure == DIED else one
                    for one in outcomes
                )
            if not losses:
                with self._counting:
                    self._suspects.update(unit.models.keys())
        return (failed(unit, name, _KEPT_DYING) for name in unit.models)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.run(_forget, self._study, on_error="ignore")
        if self._owns_client:
            self._client.close()

    def _attempt(self, unit: Unit, stop: threading.Event) -> list[Outcome] | None:
        """Run the unit on one worker, and return None if that worker was lost."""
        address = self._take_worker(stop)
        try:
            if not self._deliver(unit, address):
                return None
            is_suspect = any(self._suspects[name] > 0 for name in unit.models)
            timeout = self._timeout or (math.inf if is_suspect else None)
            work = (self._study, unit, self._versions, packages_of(dict(unit.models)), timeout)
            future = self._client.submit(_work, *work, pure=False, workers=[address])
            outcomes = self._result(future, address, stop)
            if outcomes is None:
                # A new worker may have the address of the old.
                self._delivered.pop(address, None)
            return outcomes
        finally:
            with self._counting:
                self._busy[address] -= 1

    def _workers(self) -> dict[str, int]:
        """Return the number of threads of each worker, by its address."""
        with self._counting:
            if time.monotonic() - self._listed_at > _POLL_SECONDS:
                if self._client.status != "running":
                    raise _scheduler_gone()
                try:
                    self._pool = self._client.nthreads()
                except OSError:
                    raise _scheduler_gone() from None
                self._listed_at = time.monotonic()
            return self._pool

    def _take_worker(self, stop: threading.Event) -> str:
        while not stop.is_set():
            with self._counting:
                if pool := self._workers():
                    address = min(pool, key=lambda one: self._busy[one] / pool[one])
                    self._busy[address] += 1
                    return address
                if time.monotonic() - self._noticed_at > _SECONDS_BETWEEN_NOTICES:
                    self._noticed_at = time.monotonic()
                    _log.warning("The cluster has no workers. The study waits for one to join.")
            stop.wait(_POLL_SECONDS)
        raise Cancelled

    def _result(self, future: Any, address: str, stop: threading.Event) -> list[Outcome] | None:
        try:
            while not stop.is_set():
                try:
                    outcomes: list[Outcome] | None = future.result(timeout=_POLL_SECONDS)
                except TimeoutError:
                    if address not in self._workers():
                        return None
                except self._distributed.KilledWorker:
                    return None
                except self._distributed.client.FutureCancelledError:
                    raise _scheduler_gone() from None
                else:
                    return outcomes
            raise Cancelled
        finally:
            future.release()

    def _deliver(self, unit: Unit, address: str) -> bool:
        run, jars = self._client.run, jars_of(dict(unit.models))
        with self._sending:
            delivered = self._delivered.setdefault(address, set())
            try:
                for jar in set(jars) - delivered:
                    run(keep_copy, jar.located().read_bytes(), workers=[address])
                if unit.dataset not in delivered:
                    payload = pickle.dumps(self._datasets[unit.dataset])
                    run(_receive, self._study, unit.dataset, payload, workers=[address])
            except OSError:
                return False
            delivered.update([*jars, unit.dataset])
        return True


@dataclass
class _StudyOnWorker:
    """What one worker holds for one study."""

    datasets: dict[str, DatasetFolds] = field(default_factory=dict)
    subprocesses: dict[int, InSubprocess] = field(default_factory=dict)
    over: threading.Event = field(default_factory=threading.Event)


_studies: dict[str, _StudyOnWorker] = {}


def _scheduler_gone() -> StudyError:
    return StudyError(f"The scheduler went away. Restart it; with {option('out')} a study resumes.")


def _versions() -> str:
    return f"Weka {runtime.platform().weka} and wekapet {__version__}"


def _address() -> str:
    from distributed import get_worker

    return str(get_worker().address)


def _require_versions(expected: str) -> None:
    if (found := _versions()) != expected:
        raise StudyError(
            f"The worker at {_address()} has {found}, and this study has {expected}. "
            "Install the same versions everywhere, or stop that worker."
        )


def _receive(study: str, dataset: str, payload: bytes) -> None:
    _studies.setdefault(study, _StudyOnWorker()).datasets[dataset] = pickle.loads(payload)


def _forget(study: str) -> None:
    held = _studies.pop(study, _StudyOnWorker())
    held.over.set()
    for runner in held.subprocesses.values():
        runner.close()


def _work(
    study: str, unit: Unit, versions: str, packages: dict[str, Build], timeout: float | None
) -> list[Outcome] | None:
    """Run a unit on this worker. Return None if it lacks the data set, as after a restart."""
    held = _studies.get(study)
    if held is None or unit.dataset not in held.datasets:
        return None
    _require_versions(versions)
    if difference := lacking(packages):
        raise StudyError(
            f"This study runs on {difference}. Do so on the worker at {_address()} and start it "
            "again, or stop that worker."
        )
    if timeout is None:
        return list(run_unit(held.datasets[unit.dataset], unit))
    runner = held.subprocesses.setdefault(
        threading.get_ident(), InSubprocess(held.datasets, timeout)
    )
    with contextlib.suppress(Cancelled):
        return list(runner.run(unit, held.over))
    return []
