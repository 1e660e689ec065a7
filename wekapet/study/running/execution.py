"""Feeds units of work to runners, each on its own thread, and hands outcomes back in batches."""

import collections
import contextlib
import gc
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from wekapet.errors import Cancelled
from wekapet.study.running.runners import Runner
from wekapet.study.running.work import Unit
from wekapet.study.storing.record import Outcome, Pair

_BATCH_SECONDS = 0.2
_GRACE_SECONDS = 2
# Python 3.12 starts with a few hundred; a program that has frozen anything has far more.
_FROZEN_BY_PYTHON = 1000


def execute(
    units: Sequence[Unit], runners: Sequence[Runner], keep: Callable[[list[Outcome]], None]
) -> None:
    """Pass outcomes to ``keep`` on this thread. A model that fails on a data set stops there."""
    first_try = _Attempt(units, keep, defer_heap_errors=len(runners) > 1)
    first_try.run_on(runners)
    # What ran out of a shared heap may have been crowded out by a neighbour. Try it alone.
    _Attempt(first_try.deferred, keep, defer_heap_errors=False).run_on(runners[:1])


@contextlib.contextmanager
def old_objects_frozen() -> Iterator[None]:
    """Shorten the full collection that JPype runs, stopping all threads, after each of Java's."""
    # Unfreezing is all or nothing, so a program that freezes objects itself is left alone.
    if gc.get_freeze_count() > _FROZEN_BY_PYTHON:
        yield
        return
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


class _Attempt:
    def __init__(
        self, units: Sequence[Unit], keep: Callable[[list[Outcome]], None], defer_heap_errors: bool
    ) -> None:
        self._waiting = collections.deque(units)
        self._keep, self._defer_heap_errors = keep, defer_heap_errors
        self._arrived: queue.SimpleQueue[Outcome] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._errors: list[BaseException] = []
        self._failed: set[Pair] = set()
        self._out_of_heap: set[Pair] = set()
        self.deferred: list[Unit] = []

    def run_on(self, runners: Sequence[Runner]) -> None:
        # Events, because Ctrl-C during Thread.join marks a running thread as ended.
        ends: list[threading.Event] = []
        try:
            for runner in runners:
                ends.append(threading.Event())
                threading.Thread(target=self._feed, args=[runner, ends[-1]], daemon=True).start()
            for end in ends:
                while not end.wait(_BATCH_SECONDS) and not self._stop.is_set():
                    self._keep_arrivals()
        finally:
            self._stop.set()
            deadline = time.monotonic() + _GRACE_SECONDS
            for end in ends:
                end.wait(max(0, deadline - time.monotonic()))
            self._keep_arrivals()
        if self._errors:
            raise self._errors[0]

    def _keep_arrivals(self) -> None:
        if batch := [self._arrived.get() for _ in range(self._arrived.qsize())]:
            self._keep(batch)

    def _feed(self, runner: Runner, end: threading.Event) -> None:
        try:
            while not self._stop.is_set() and (unit := self._next_unit()):
                self._work(runner, unit)
        except Cancelled:
            pass
        except BaseException as error:
            self._errors.append(error)
            self._stop.set()
        finally:
            end.set()

    def _next_unit(self) -> Unit | None:
        with contextlib.suppress(IndexError):
            return self._waiting.popleft()
        return None

    def _work(self, runner: Runner, unit: Unit) -> None:
        live = {n: m for n, m in unit.models.items() if (unit.dataset, n) not in self._failed}
        later = {n: live.pop(n) for n in list(live) if (unit.dataset, n) in self._out_of_heap}
        for outcome in runner.run(replace(unit, models=live), self._stop) if live else ():
            pair = (unit.dataset, outcome.model)
            if outcome.out_of_heap and self._defer_heap_errors:
                self._out_of_heap.add(pair)
                later[outcome.model] = live[outcome.model]
                continue
            if outcome.result is None:
                self._failed.add(pair)
            self._arrived.put(outcome)
        if later:
            self.deferred.append(replace(unit, models=later))
