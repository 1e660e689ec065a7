"""Makes the API reference from the lists of names in api.md and from their docstrings.

api.md stays a plain list that reads well in the repository. On the site, each paragraph of names
becomes a table of summaries, and each name gets a page in docs/generated, which git ignores.
"""

import pkgutil
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

_PARAGRAPH_OF_NAMES = re.compile(r"(?<=\n\n)(?:`[\w.]+`(?:,\s|\n))+(?=\n|\Z)")
_MEMBERS = "   :members:\n   :inherited-members: BaseException, tuple\n"


def _names(paragraph: str) -> list[str]:
    return re.findall(r"`([\w.]+)`", paragraph)


def _page(name: str) -> str:
    is_class = isinstance(pkgutil.resolve_name(f"wekapet.{name}"), type)
    module, _, short_name = f"wekapet.{name}".rpartition(".")
    body = f"class:: {short_name}\n{_MEMBERS}" if is_class else f"function:: {short_name}\n"
    return f"{name}\n{'=' * len(name)}\n\n.. currentmodule:: {module}\n\n.. auto{body}"


def _write_pages(app: Sphinx) -> None:
    folder = Path(app.srcdir) / "generated"
    folder.mkdir(exist_ok=True)
    text = (Path(app.srcdir) / "api.md").read_text(encoding="utf-8")
    names = _names("".join(_PARAGRAPH_OF_NAMES.findall(text)))
    for old_page in folder.iterdir():
        old_page.unlink()
    for name in names:
        (folder / f"wekapet.{name}.rst").write_text(_page(name), encoding="utf-8")


def _as_table(paragraph: re.Match[str]) -> str:
    names = "".join(f"   {name}\n" for name in _names(paragraph[0]))
    return (
        "```{eval-rst}\n.. currentmodule:: wekapet\n\n"
        f".. autosummary::\n   :toctree: generated\n   :signatures: none\n\n{names}```\n"
    )


def _show_tables(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "api":
        source[0] = _PARAGRAPH_OF_NAMES.sub(_as_table, source[0])


def _skip_member(app: Sphinx, kind: str, name: str, member: Any, *details: Any) -> bool | None:
    """Leave out scikit-learn's own methods, whose docstrings link into scikit-learn's manual."""
    return True if str(getattr(member, "__module__", "")).startswith("sklearn.") else None


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", _write_pages)
    app.connect("source-read", _show_tables)
    app.connect("autodoc-skip-member", _skip_member)
    return {"parallel_read_safe": True}
