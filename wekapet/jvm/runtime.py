"""Starts the JVM on first use, makes calls, and turns Java's exceptions into Python's."""

import contextlib
import itertools
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wekapet.errors import Cancelled, JvmError
from wekapet.jvm import bridges, failures, forks, settings, wire

_DONE, _PENDING = 0, 1

_bridge: bridges.Bridge | None = None
_starting = threading.Lock()
_jobs = itertools.count()
_thread = threading.local()

# Both are set when Java starts. Java goes on running the packages that it found then.
package_folder = Path()
packages_at_start: dict[str, dict[Path, tuple[int, int]]] = {}


@dataclass(frozen=True)
class Platform:
    """The versions and settings of the Weka and the Java that are running."""

    weka: str
    java: str
    java_home: str
    heap_megabytes: int
    bridge: str
    wrapper: str
    has_fast_paths: bool

    @property
    def without_fast_paths(self) -> str:
        return (
            f"Weka {self.weka} is not a release that the fast paths were checked against, so they "
            "are off. The numbers are this Weka's own, and some models take many times as long."
        )


def is_started() -> bool:
    return _bridge is not None


def bridge(*, with_packages: bool = True) -> bridges.Bridge:
    """Start Java if need be. On Windows, a package that has been loaded cannot be removed."""
    global _bridge, package_folder
    if forks.inherited_a_jvm:
        raise JvmError(
            "This process was forked from one that runs Java, and a JVM does not survive a fork. "
            "Start workers with multiprocessing's 'spawn' method, or use joblib's default."
        )
    if _bridge is None:
        with _starting:
            if _bridge is None:
                connected = bridges.connect()
                if connected.joined:
                    package_folder = Path(_run(connected, "Platform.join"))
                else:
                    package_folder = settings.weka_home().absolute() / "packages"
                for file in package_folder.glob("*/Description.props") if with_packages else ():
                    packages_at_start[file.parent.name] = settings.package_files(file.parent)
                if not connected.joined:
                    _run(connected, "Platform.configure", bool(packages_at_start))
                _bridge = connected
    return _bridge


def call(operation: str, *arguments: object) -> Any:
    """Run a public static method of java/wekapet, named as 'Class.method'."""
    return _run(bridge(), operation, *arguments)


def cancel_with(event: threading.Event) -> None:
    """Let an event end this thread's calls to Java, since Ctrl-C reaches only the main thread."""
    _thread.cancel = event


def platform() -> Platform:
    weka, java, home, heap, has_fast_paths = call("Platform.describe")
    return Platform(
        weka, java, home, heap, bridge().name, bridges.wrapper_version(), has_fast_paths
    )


def _run(through: bridges.Bridge, operation: str, *arguments: object) -> Any:
    job = next(_jobs) % 2**31
    try:
        reply = _exchange(through, job, operation, *arguments)
        while reply[0] == _PENDING:
            if hasattr(_thread, "cancel") and _thread.cancel.is_set():
                raise Cancelled
            reply = _exchange(through, job, "wait")
    except MemoryError:
        raise failures.python_error(failures.OUT_OF_MEMORY, "") from None
    except BaseException:
        with contextlib.suppress(Exception):
            _exchange(through, job, "abandon")
        raise
    if reply[0] == _DONE:
        return reply[1]
    raise failures.python_error(*reply[1:])


def _exchange(through: bridges.Bridge, job: int, *request: object) -> Any:
    released = []
    with contextlib.suppress(IndexError):
        while wire.released:
            released.append(wire.released.popleft())
    message = wire.encode([job, np.array(released, dtype=np.int32), *request])
    return wire.decode(through.exchange(message))
