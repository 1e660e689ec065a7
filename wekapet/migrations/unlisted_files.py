"""Recognises the files that releases up to 0.3.0, which kept no ledger, wrote beside a study."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from wekapet.files import writing_to

# How they are named, begin and end. An edit in the middle
# of one cannot be seen, so such a file is set aside and never destroyed.
_FIGURE = (
    r"figures/((critical-difference|learning-curves|sweep)-.+|overlaid|reliability|roc"
    r"|cll-against-auc|large-sets|binary-sets)"
)
_TITLE = rb"(Probability estimates|Regressors) compared"
_EARLIER_FILES = {
    r"scores\.csv": rb"dataset,model,repeat,fold,n_train,.*\n",
    r"fits\.csv": rb"dataset,model,repeat,fold,[^\n]*fast_path.*\n",
    r"report\.html": rb"<!doctype html>\n.*<title>%b</title>.*</html>\n" % _TITLE,
    r"report\.md": rb"# %b\n.*\|\n" % _TITLE,
    r"report\.tex": rb"\\documentclass\{article\}\n.*\\section\*\{%b\}.*\\end\{document\}\n"
    % _TITLE,
    r"tables/.+\.tex": rb"% Needs \\usepackage\{array,booktabs,graphicx\}.*\\end\{table\*?\}\n",
    # Matplotlib dates a figure unless it is told not to.
    _FIGURE + r"\.svg": rb"(?!.*<dc:date>)<\?xml.*Matplotlib v.*</svg>\n",
    _FIGURE + r"\.pdf": rb"(?!.*/CreationDate)%PDF.*Matplotlib v.*%%EOF\n",
}


def seems_wekapets(folder: Path, name: str) -> bool:
    """Whether a file that no ledger lists has the name and the looks of one of wekapet's."""
    path = folder / name
    with writing_to(path):
        return path.is_file() and any(
            re.fullmatch(looks, path.read_bytes().replace(b"\r\n", b"\n"), re.DOTALL)
            for names, looks in _EARLIER_FILES.items()
            if re.fullmatch(names, name)
        )


def stored_manifests(path: Path) -> Iterator[bytes]:
    """Give what manifest.json is a copy of. Reading the study reports any damage."""
    database = sqlite3.connect(path, timeout=120)
    with contextlib.closing(database), contextlib.suppress(sqlite3.Error):
        yield from (str(text).encode() for (text,) in database.execute("SELECT json FROM manifest"))
