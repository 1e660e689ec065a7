"""Commands and their processes, by the rules of the system that they run on."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any


def split_words(text: str) -> list[str]:
    """On Windows a backslash is part of a path, and only double quotes group words."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def join_words(words: Sequence[str]) -> str:
    """As the user would type them."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def start_group(words: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """A process that Ctrl-C does not reach, and that kill_group can end with its descendants."""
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
