"""Runs units of work on Dask distributed. Workers need wekapet, and no shared files."""

import contextlib
import pickle
import threading
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from wekapet._version import __version__
from wekapet.errors import StudyError
from wekapet.jvm import runtime
from wekapet.study.runners import InSubprocess
from wekapet.study.work import DatasetFolds, Outcome, Unit, failed, run_unit

_WAIT_SECONDS = 30


class Cluster:
    """A worker that lacks a data set says so, and is sent it. That also serves late joiners."""

    def __init__(
        self, scheduler: Any, datasets: Mapping[str, DatasetFolds], timeout: float | None
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise StudyError(
                "A cluster needs Dask. Install wekapet with its [dask] extra."
            ) from None
        self._distributed, self._datasets, self._timeout = distributed, datasets, timeout
        self._study, self._versions = uuid.uuid4().hex, _versions()
        self._sending = threading.Lock()
        self._delivered: set[tuple[str, str]] = set()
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
            raise StudyError(
                "The scheduler has no workers. Start some with 'dask worker'."
            ) from None
        threads: dict[str, int] = self._client.nthreads()
        submit = self._client.submit
        checks = {
            address: submit(_check, self._versions, workers=[address], pure=False)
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
        work = (self._study, unit, self._versions, self._timeout)
        place: dict[str, Any] = {}
        while True:
            future = self._client.submit(_work, *work, pure=False, **place)
            try:
                reply = self._result(future, stop)
            except self._distributed.KilledWorker:
                reply = [failed(unit, name, "its workers kept dying") for name in unit.models]
            if isinstance(reply, list):
                return iter(reply)
            self._deliver(unit.dataset, *reply)
            place = {"workers": [reply[0]], "allow_other_workers": True}

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.run(_forget, self._study, on_error="ignore")
        if self._owns_client:
            self._client.close()

    def _result(self, future: Any, stop: threading.Event) -> Any:
        while not stop.is_set():
            try:
                return future.result(timeout=1)
            except TimeoutError:
                continue
            except self._distributed.client.FutureCancelledError:
                raise StudyError(
                    "The scheduler went away. Start it again; with --out, the study resumes."
                ) from None
        future.cancel()
        raise runtime.Cancelled

    def _deliver(self, dataset: str, address: str, process: str) -> None:
        with self._sending, contextlib.suppress(OSError):
            if (process, dataset) not in self._delivered:
                payload = pickle.dumps(self._datasets[dataset])
                self._client.run(_receive, self._study, dataset, payload, workers=[address])
                self._delivered.add((process, dataset))


@dataclass
class _Held:
    """What one worker holds for one study."""

    datasets: dict[str, DatasetFolds] = field(default_factory=dict)
    subprocesses: dict[int, InSubprocess] = field(default_factory=dict)
    over: threading.Event = field(default_factory=threading.Event)


_held: dict[str, _Held] = {}


def _versions() -> str:
    return f"Weka {runtime.platform().weka} and wekapet {__version__}"


def _check(expected: str) -> None:
    from distributed import get_worker

    if (found := _versions()) != expected:
        raise StudyError(
            f"The worker at {get_worker().address} has {found}, and this study has {expected}. "
            "Install the same versions everywhere, or stop that worker."
        )


def _receive(study: str, dataset: str, payload: bytes) -> None:
    _held.setdefault(study, _Held()).datasets[dataset] = pickle.loads(payload)


def _forget(study: str) -> None:
    held = _held.pop(study, _Held())
    held.over.set()
    for runner in held.subprocesses.values():
        runner.close()


def _work(study: str, unit: Unit, versions: str, timeout: float | None) -> Any:
    """The outcomes or, if the data set is not here, this worker's address and identity."""
    from distributed import get_worker

    held = _held.get(study)
    if held is None or unit.dataset not in held.datasets:
        _check(versions)
        return get_worker().address, get_worker().id
    if timeout is None:
        return list(run_unit(held.datasets[unit.dataset], unit))
    runner = held.subprocesses.setdefault(
        threading.get_ident(), InSubprocess(held.datasets, timeout)
    )
    with contextlib.suppress(runtime.Cancelled):
        return list(runner.run(unit, held.over))
    return []
