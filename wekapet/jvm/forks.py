"""Notices a fork from a process that runs Java, whoever started it. A JVM does not survive one."""

import gc
import os
import sys

inherited_a_jvm = False


def _after_fork() -> None:
    global inherited_a_jvm
    jpype, javabridge = sys.modules.get("jpype"), sys.modules.get("javabridge")
    if (jpype is not None and jpype.isJVMStarted()) or (
        javabridge is not None and javabridge._javabridge.get_vm().is_active()
    ):
        inherited_a_jvm = True
        # JPype ties Python's collector to Java's, whose threads are gone, so it would wait forever.
        gc.callbacks[:] = [
            one for one in gc.callbacks if getattr(one, "__module__", "") != "_jpype"
        ]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
