"""Writes files and folders so that a failure never leaves part of one behind."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from wekapet.errors import DataError, StorageError
from wekapet.option_names import option

StrPath = str | os.PathLike[str]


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
    with _staged(Path(path)) as partial, partial.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


def write_folder_atomically(path: Path, files: Iterable[tuple[str, str]]) -> None:
    """Writes (name, text) pairs into an absent or empty folder: all of them, or none."""
    with _staged(path.resolve()) as partial:
        for name, text in files:
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            (partial / name).write_bytes(text.encode())
        if path.exists():
            path.resolve().rmdir()


@contextlib.contextmanager
def _staged(target: Path) -> Iterator[Path]:
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        partial.replace(target)
    except OSError as error:
        raise StorageError(
            f"{target} could not be written: {error.strerror}. Free some space or choose another "
            "place, then run the same command again."
        ) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        with contextlib.suppress(OSError):
            partial.unlink()
