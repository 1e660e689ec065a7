"""Where a unit of work runs: in this process, or in one that can be killed."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Protocol

import cloudpickle

from wekapet.errors import JvmError
from wekapet.jvm import runtime
from wekapet.study.work import Job, Outcome, Unit, evaluate, failed

POLL_SECONDS = 0.1


class Runner(Protocol):
    def run(self, unit: Unit, stop: threading.Event) -> Iterator[Outcome]: ...

    def close(self) -> None: ...


class InProcess:
    """Java holds no interpreter lock, so threads on one JVM use every core and share its warm-up."""

    def __init__(self, jobs: Mapping[str, Job]) -> None:
        self._jobs = jobs

    def run(self, unit: Unit, stop: threading.Event) -> Iterator[Outcome]:
        runtime.cancel_with(stop)
        return evaluate(self._jobs[unit.dataset], unit)

    def close(self) -> None:
        pass


class InSubprocess:
    """For time limits: nothing short of ending its process stops a Weka learner."""

    def __init__(self, jobs: Mapping[str, Job], timeout: float) -> None:
        self._jobs, self._timeout = jobs, timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._sent: set[str] = set()

    def run(self, unit: Unit, stop: threading.Event) -> Iterator[Outcome]:
        waiting = dict(unit.models)
        while waiting:
            self._send(replace(unit, models=waiting))
            # Starting Java and moving the data are not the model's time.
            if (ready := self._receive(stop, None)) is not True:
                raise JvmError(f"A worker process could not start: {ready or 'it ended at once'}.")
            for name in list(waiting):
                del waiting[name]
                reply = self._receive(stop, self._timeout)
                if not isinstance(reply, Outcome):
                    self.close()
                    yield failed(unit, name, reply or "its worker process died")
                    break
                yield reply

    def close(self) -> None:
        if (process := self._process) is not None:
            self._process = None
            process.kill()
            process.wait()
            with contextlib.suppress(OSError):
                assert process.stdin is not None
                process.stdin.close()

    def _send(self, unit: Unit) -> None:
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "wekapet.study.subprocess_worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,
            )
            self._replies, self._sent = queue.SimpleQueue(), set()
            listening = (self._process.stdout, self._replies)
            threading.Thread(target=_listen, args=listening, daemon=True).start()
        job = None if unit.dataset in self._sent else self._jobs[unit.dataset]
        self._sent.add(unit.dataset)
        assert self._process.stdin is not None
        with contextlib.suppress(BrokenPipeError):
            pickle.dump(cloudpickle.dumps((job, unit)), self._process.stdin)
            self._process.stdin.flush()

    def _receive(self, stop: threading.Event, timeout: float | None) -> Any:
        start = time.monotonic()
        while not stop.is_set():
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=POLL_SECONDS)
            if timeout is not None and time.monotonic() - start > timeout:
                return f"timed out: a fold took more than {timeout:g} s. Raise --timeout."
        raise runtime.Cancelled


def _listen(stream: Any, replies: "queue.SimpleQueue[Any]") -> None:
    with stream, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            replies.put(pickle.load(stream))
    replies.put(None)
