"""Connects Python to Java. python-weka-wrapper3 uses JPype from 0.3 on, and javabridge before."""

import atexit
import contextlib
import functools
import importlib
import importlib.metadata
import logging
import os
import threading
import time
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from wekapet.errors import JvmError
from wekapet.jvm import class_archive, settings

# A call returns to Python ten times a second, so this is ample.
_EXIT_SECONDS = 2
_STOPPED = "The JVM has been stopped and cannot restart. Stop it last."


class Bridge(Protocol):
    """Carries messages to Java and back, and trades Java objects for the numbers of handles."""

    name: str
    joined: bool  # Whether the user's script had already started the JVM.

    def exchange(self, request: bytes) -> bytes: ...

    def hold(self, java_object: Any) -> int: ...

    def fetch(self, number: int) -> Any: ...


@functools.cache
def wrapper_version() -> str:
    return importlib.metadata.version("python-weka-wrapper3")


def connect() -> Bridge:
    """Start the JVM, or join the one that is running."""
    with contextlib.suppress(OSError):
        settings.weka_home().parent.mkdir(parents=True, exist_ok=True)
    bridge: Bridge = _Javabridge() if wrapper_version().startswith("0.2.") else _JPype()
    if not bridge.joined:
        # A later jvm.start() in the user's script must find nothing to do.
        wrapper_module("weka.core.jvm").started = True
    return bridge


def wrapper_module(name: str) -> Any:
    """Import from python-weka-wrapper3, which sets up the root logger as it loads."""
    root = logging.getLogger()
    placeholder = logging.NullHandler()
    root.addHandler(placeholder)
    try:
        return importlib.import_module(name)
    finally:
        root.removeHandler(placeholder)


def _cannot_join(error: Exception) -> JvmError:
    return JvmError(
        f"The running JVM has no usable Weka ({error}). Start it with weka.core.jvm.start(), "
        "or leave the start to wekapet."
    )


class _JPype:
    name = "JPype"

    def __init__(self) -> None:
        import jpype
        import jpype.config

        self._jpype = jpype
        self._callers: set[int] = set()
        self._exiting_thread: int | None = None
        self.joined = bool(jpype.isJVMStarted())
        if self.joined:
            jpype.addClassPath(str(settings.JAR))
        else:
            self._start()
        atexit.register(self._before_exit, os.getpid())
        try:
            jpype.JClass("weka.core.Version")
            self._call = jpype.JClass("wekapet.bridge.Gateway").call
            self._handles = jpype.JClass("wekapet.bridge.Handles")
        except Exception as error:
            raise _cannot_join(error) from error

    def _start(self) -> None:
        library, options = settings.jvm_library(), [*settings.options(), *class_archive.options()]
        settings.check_users_options(library)
        try:
            self._jpype.startJVM(
                library,
                *options,
                classpath=settings.class_path(),
                convertStrings=True,
                ignoreUnrecognized=True,
                interrupt=True,
            )
        except (OSError, RuntimeError) as error:
            raise JvmError(
                f"Java did not start from {library}: {error}. A JVM cannot be started twice in "
                "one process; otherwise check JAVA_HOME and WEKAPET_JAVA_OPTIONS."
            ) from error
        if threading.current_thread() is not threading.main_thread():
            # Java would wait for this thread when it stops. Its next call attaches it as a daemon.
            self._jpype.JClass("java.lang.Thread").detach()

    def _before_exit(self, owner: int) -> None:
        """Keep JPype from waiting for every Java thread, which in a forked child never ends."""
        if os.getpid() != owner:
            self._jpype.config.onexit = False
        elif self._jpype.isJVMStarted():
            # A daemon thread that came back from Java while Python ends would abort the process.
            self._exiting_thread = threading.get_ident()
            deadline = time.monotonic() + _EXIT_SECONDS
            while self._callers and time.monotonic() < deadline:
                time.sleep(0.01)
            # This calls into Python after a collection, which is fatal once Python is ending.
            with contextlib.suppress(Exception):
                self._jpype.JClass("org.jpype.ref.JPypeReferenceQueue").getInstance().stop()
                self._jpype.config.destroy_jvm = False

    def exchange(self, request: bytes) -> bytes:
        caller = threading.get_ident()
        try:
            self._callers.add(caller)
            if self._exiting_thread not in (None, caller):
                raise SystemExit
            return bytes(memoryview(self._call(request)))
        except self._jpype.JVMNotRunning:
            raise JvmError(_STOPPED) from None
        except self._jpype.JException as error:
            # The gateway reports all else itself, so the request did not fit in the heap.
            raise MemoryError(str(error)) from None
        finally:
            self._callers.discard(caller)

    def hold(self, java_object: Any) -> int:
        return int(self._handles.hold(java_object))

    def fetch(self, number: int) -> Any:
        return self._handles.get(number)


class _Javabridge:
    name = "javabridge"

    def __init__(self) -> None:
        import javabridge

        self._javabridge = javabridge
        self._vm = javabridge._javabridge.get_vm()
        self.joined = bool(self._vm.is_active())
        if not self.joined:
            if os.environ.get("JAVA_HOME"):
                settings.check_users_options(settings.jvm_library())
            javabridge.start_vm(
                settings.options(),
                class_path=[*javabridge.JARS, *settings.class_path()],
                run_headless=True,
            )
        # Python joins javabridge's thread before atexit runs, and that thread waits for this call.
        pid = os.getpid()
        threading._register_atexit(  # type: ignore[attr-defined]
            lambda: javabridge.kill_vm() if os.getpid() == pid else None
        )
        with self._attached() as env:
            try:
                self._gateway = self._load(env, "wekapet.bridge.Gateway")
                self._handles = self._load(env, "wekapet.bridge.Handles")
            except javabridge.JavaException as error:
                raise _cannot_join(error) from error

    def _load(self, env: Any, name: str) -> Any:
        bridge = self._javabridge
        if not hasattr(self, "_loader"):
            url = bridge.make_instance(
                "java/net/URL", "(Ljava/lang/String;)V", settings.JAR.as_uri()
            )
            urls = env.make_object_array(1, env.find_class("java/net/URL"))
            env.set_object_array_element(urls, 0, url)
            self._loader = bridge.make_instance(
                "java/net/URLClassLoader", "([Ljava/net/URL;)V", urls
            )
        found = bridge.call(
            self._loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", name
        )
        # javabridge can name a class only through an instance of it.
        return env.get_object_class(bridge.call(found, "newInstance", "()Ljava/lang/Object;"))

    @contextlib.contextmanager
    def _attached(self) -> Iterator[Any]:
        if not self._vm.is_active():
            raise JvmError(_STOPPED)
        self._javabridge.attach()
        try:
            yield self._javabridge.get_env()
        finally:
            self._javabridge.detach()

    @staticmethod
    def _static(env: Any, owner: Any, name: str, signature: str, argument: Any) -> Any:
        method = env.get_static_method_id(owner, name, signature)
        result = env.call_static_method(owner, method, argument)
        # An exception left pending crashes the process at some later call.
        if env.exception_occurred() is not None:
            env.exception_clear()
            raise MemoryError
        return result

    def exchange(self, request: bytes) -> bytes:
        with self._attached() as env:
            array = env.make_byte_array(np.frombuffer(bytearray(request), np.uint8))
            reply = self._static(env, self._gateway, "call", "([B)[B", array)
            message = bytes(env.get_byte_array_elements(reply))
            del array, reply
        return message

    def hold(self, java_object: Any) -> int:
        with self._attached() as env:
            return int(
                self._static(env, self._handles, "hold", "(Ljava/lang/Object;)I", java_object)
            )

    def fetch(self, number: int) -> Any:
        with self._attached() as env:
            return self._static(env, self._handles, "get", "(I)Ljava/lang/Object;", number)
