"""Splits, starts and stops the commands of other programs, on POSIX and on Windows."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# Where this process found wekapet and its libraries. The path and the working folder may change.
_FIRST_IMPORT_PATH = [str(Path(folder).absolute()) for folder in sys.path]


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


def python_running(code: str) -> list[str]:
    """The command for a Python that imports from where this one did, and from nowhere else."""
    switches = {"-E": sys.flags.ignore_environment, "-s": sys.flags.no_user_site}
    inherited = [switch for switch, is_on in switches.items() if is_on]
    # -P leaves out the working folder. PYTHONPATH would also run any sitecustomize.py in it.
    set_path = f"import sys; sys.path[:] = {_FIRST_IMPORT_PATH!r}"
    return [sys.executable, "-P", *inherited, "-c", f"{set_path}; {code}"]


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
            # By its bare name, Windows would look for taskkill in the working folder first.
            taskkill = os.path.expandvars(r"%SystemRoot%\System32\taskkill.exe")
            tree = [taskkill, "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    process.kill()
    process.wait()
