"""Takes the folders out of absolute paths, in text that people pass on."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar, cast

Json = TypeVar("Json")

# The start of a path on any system, as the text may have been stored on another. In a repr, each
# backslash is doubled.
_SERVER = r"\\\\+(?:\?\\+[A-Za-z]:\\+|(?=[\w.$-]{2,}\\))"
_ROOT = rf"(?:file:/*(?:[A-Za-z]:)?/|[A-Za-z]:[\\/]+|{_SERVER}|/(?=[^/\s]+[/ ]))"
_WORD = r"""(?:[^\\/\s'"<>|*?:=]|(?<=\w)['=](?=\w))+"""
# Outside quotes, a space is in a folder's name unless a file's name or a clause has just ended.
_FOLDER = rf"(?:(?![^\\/\s]*(?:\.\w+|[,;)])\s){_WORD} (?!-\w))*{_WORD}[\\/]+"
_FOLDERS = re.compile(
    rf"""(?<=['"]){_ROOT}(?:(?:{_WORD} (?!-\w))*{_WORD}[\\/]+(?=[^\s'"]))+"""
    rf"""|(?:(?<![^\s'"=(\[{{<,;:])|(?<=-[A-Z])){_ROOT}(?:{_FOLDER}(?=[^\s'"]))+"""
    r"""|(?<![^\s'"=(])[A-Za-z]:\\+(?=\w)"""
)


def without_folders(value: Json) -> Json:
    """Shorten each absolute path to its last part: in a text, or in the texts of a list or dict."""
    if isinstance(value, dict):
        return cast(Json, {key: without_folders(item) for key, item in value.items()})
    if isinstance(value, list):
        return cast(Json, [without_folders(item) for item in value])
    return cast(Json, _FOLDERS.sub("", value)) if isinstance(value, str) else value


def shareable_names(names: Iterable[str]) -> dict[str, str]:
    """Map each name to one without folders, which is numbered if only they set it apart."""
    shortened = {name: without_folders(name) for name in names}
    taken = {name for name, short in shortened.items() if name == short}
    for name, short in shortened.items():
        number = 1
        while short != name and shortened[name] in taken:
            number += 1
            shortened[name] = f"{short} ({number})"
        taken.add(shortened[name])
    return shortened


def shareable_path(word: str) -> str:
    """Spell a path from the working folder if it lies in that, and else by its last part.

    A word that is no absolute path, such as a command line, only loses the folders of any in it.
    """
    if not (Path(word).is_absolute() and os.path.lexists(Path(word).parent)):
        return without_folders(word)
    # Path.home raises an error for a user who has none.
    here, home = Path.cwd(), Path(os.path.expanduser("~"))  # noqa: PTH111
    # From above the home folder, even a relative path names the user.
    if Path(word).is_relative_to(here) and here not in home.parents:
        return Path(word).relative_to(here).as_posix()
    return Path(word).name or word
