"""A Python process that runs generator functions, and can be killed with all that it started."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cloudpickle

from wekapet.commands import kill_group, python_running, start_group
from wekapet.errors import Cancelled
from wekapet.option_names import option

DIED = "its process died"

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Lost:
    """Stands in for a reply that will not come."""

    cause: str


class Child:
    def __init__(self, module: str) -> None:
        # As in the parent, that module's libraries are imported before the folders of the user's
        # code join the path.
        start = f"import {module}, {__name__}; {__name__}.serve()"
        self._process = start_group(
            python_running(start), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, function: Callable[..., Iterator[Any]], *arguments: Any) -> None:
        """Run ``function(memory, *arguments)`` in the child, which keeps the dict ``memory``."""
        assert self._process.stdin is not None
        # A dead child is reported by receive. Writing to one is EPIPE here and EINVAL on Windows.
        with contextlib.suppress(OSError):
            pickle.dump((sys.path, cloudpickle.dumps((function, arguments))), self._process.stdin)
            self._process.stdin.flush()

    def receive(self, timeout: float | None, stop: threading.Event | None = None) -> Any:
        """Wait for the next value that the function yields. Return a Lost if none will come."""
        start = time.monotonic()
        while stop is None or not stop.is_set():
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=_POLL_SECONDS)
            if timeout is not None and time.monotonic() - start > timeout:
                return Lost(f"timed out: a fold took over {timeout:g} s. See {option('timeout')}")
        raise Cancelled

    def close(self) -> None:
        kill_group(self._process)
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream:
            _read_all(stream, self._replies)
        self._replies.put(Lost(DIED))


def _read_all(stream: Any, into: "queue.SimpleQueue[Any]") -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            into.put(pickle.load(stream))


def serve() -> None:
    # The work must neither read the requests nor print into the replies.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[tuple[list[str], bytes]] = queue.SimpleQueue()

    def listen() -> None:
        _read_all(incoming, requests)
        # The parent is gone, perhaps by kill -9. Leave at once, even in the middle of a fit.
        os._exit(0)

    def reply(message: Any) -> None:
        outgoing.write(pickle.dumps(message))
        outgoing.flush()

    threading.Thread(target=listen, daemon=True).start()
    memory: dict[Any, Any] = {}
    while True:
        try:
            sys.path[:], request = requests.get()
            function, arguments = pickle.loads(request)
            for message in function(memory, *arguments):
                reply(message)
        except Exception as error:
            reply(Lost(f"{type(error).__name__}: {error}"))
