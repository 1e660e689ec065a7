"""Splits, starts and stops the commands of other programs, on POSIX and on Windows."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any


def split_words(text: str) -> list[str]:
    """Splits a shell command. On Windows a backslash is literal and only double quotes group."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def join_words(words: Sequence[str]) -> str:
    """Joins words into a command, quoted as this system's shell needs."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def start_group(words: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """Starts a process that Ctrl-C does not reach and that ``kill_group`` can end, children too."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(words, start_new_session=sys.platform != "win32", **options)


def kill_group(process: "subprocess.Popen[bytes]") -> None:
    # macOS refuses, with PermissionError, to signal a group that holds only ended processes.
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            # A virtual environment's python.exe only starts the real one.
            tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    process.kill()
    process.wait()
