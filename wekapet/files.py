"""Writes files and folders so that a failure never leaves part of one behind."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from wekapet.errors import DataError, StorageError
from wekapet.option_names import option

StrPath = str | os.PathLike[str]

RUN_AGAIN = ", then run the same command again."
FREE_SPACE = "Free some space or choose another place"
CLOSE_PROGRAM = "Close any program that has it open, such as Excel, or get the right to write there"


def refuse_existing(path: StrPath, overwrite: bool) -> None:
    if Path(path).is_dir():
        raise DataError(f"{path} is a folder. Name a file.")
    if not overwrite and Path(path).exists():
        raise DataError(
            f"{path} exists. Choose another name, or replace it with {option('overwrite', True)}."
        )


def write_atomically(path: StrPath, content: bytes | str, *, overwrite: bool = True) -> None:
    """Writes a file so that other programs see its old content or its new, and never a part."""
    refuse_existing(path, overwrite)
    with staged(Path(path)) as partial, partial.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


def write_folder_atomically(path: Path, files: Iterable[tuple[str, str]]) -> None:
    """Writes (name, text) pairs into an absent or empty folder: all of them, or none."""
    with staged(path.resolve()) as partial:
        for name, text in files:
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            (partial / name).write_bytes(text.encode())
        if path.exists():
            path.resolve().rmdir()


@contextlib.contextmanager
def writing_to(target: Path) -> Iterator[None]:
    """Turns the system's refusal into an error that has the remedy for its cause."""
    try:
        yield
    except OSError as error:
        remedy = "Choose another place"
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            remedy = FREE_SPACE
        elif isinstance(error, PermissionError) or error.errno == errno.EBUSY:
            # Windows denies access to a file that another program has open.
            remedy = CLOSE_PROGRAM
        raise StorageError(
            f"{target} could not be written: {error.strerror}. {remedy}{RUN_AGAIN}"
        ) from error


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the target's place if all goes well."""
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with writing_to(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            yield partial
            partial.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        with contextlib.suppress(OSError):
            partial.unlink()
