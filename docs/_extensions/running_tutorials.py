"""Runs the tutorials as the site is built, and puts what they print and draw into their pages.

A tutorial is plain Markdown. Its ``sh`` and ``python`` blocks run in order, in an empty folder,
and a failure stops the build. Comments, which a reader of the Markdown does not see, say the rest:

    <!-- save: port.py -->           The next block is written to this file, and is not run.
    <!-- status: 1 -->               The next block must end with this exit status.
    <!-- expect: Equal to -->        The last block's output must hold this text.
    <!-- picture: a.svg A tree -->   Shows a file that a block made, with this description.
    <!-- link: a.html The report --> Links to a file that a block made.
"""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

_STEP = re.compile(
    r"^(?:<!-- (?P<remark>\w+): (?P<argument>[^\n]*?) -->\n)?"
    r"(?P<block>```(?P<language>\w+)\n(?P<code>.*?)^```\n)"
    r"|^<!-- (?P<request>expect|picture|link): (?P<subject>[^\n]*?) -->\n",
    re.DOTALL | re.MULTILINE,
)


class _Tutorial:
    """One tutorial as it runs: its folder, its Python variables and its latest output."""

    def __init__(self, app: Sphinx, page: str) -> None:
        self.page = page
        self.made = f"made/{Path(page).name}"
        self.published = Path(app.outdir) / Path(page).parent / self.made
        self.folder = Path(app.doctreedir) / "runs" / page
        self.variables: dict[str, Any] = {}
        self.output = ""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def markdown_for(self, step: re.Match[str]) -> str:
        """Carry out one step, and return the Markdown that takes its place."""
        if step["request"]:
            return self._answer(step["request"], step["subject"])
        if step["remark"] == "save":
            (self.folder / step["argument"]).write_text(step["code"], encoding="utf-8")
            options = f"{{code-block}} {step['language']}\n:caption: {step['argument']}\n"
            return f"```{options}\n{step['code']}```\n"
        if step["language"] == "sh":
            status = int(step["argument"]) if step["remark"] == "status" else 0
            self.output = self._run_shell(step["code"], status)
        elif step["language"] == "python":
            self.output = self._run_python(step["code"])
        else:
            return step["block"]
        shown = f"\n````{{code-block}} text\n:class: output\n\n{self.output.rstrip()}\n````\n"
        return step["block"] + (shown if self.output.strip() else "")

    def _run_shell(self, code: str, status: int) -> str:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        ended = subprocess.run(
            ["bash", "-e", "-c", code],
            cwd=self.folder,
            env=os.environ | {"PATH": path, "COLUMNS": "88"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if ended.returncode != status:
            raise ExtensionError(
                f"{self.page}: this block ended with status {ended.returncode}, not {status}:\n"
                f"{code}{ended.stdout}{ended.stderr}"
            )
        return ended.stdout

    def _run_python(self, code: str) -> str:
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, self.page, "exec"), self.variables)
        return printed.getvalue()

    def _answer(self, request: str, subject: str) -> str:
        if request == "expect":
            if subject not in self.output:
                raise ExtensionError(f"{self.page}: {subject!r} is not in:\n{self.output}")
            return ""
        name, description = subject.split(" ", 1)
        made = self.folder / name
        self.published.mkdir(parents=True, exist_ok=True)
        shutil.copy(made, self.published)
        address = f"{self.made}/{made.name}"
        if request == "picture":
            return f'<p><a href="{address}"><img src="{address}" alt="{description}"></a></p>\n'
        return f'<p><a href="{address}">{description}</a></p>\n'


def _run(app: Sphinx, page: str, source: list[str]) -> None:
    if page.startswith("tutorials/"):
        source[0] = _STEP.sub(_Tutorial(app, page).markdown_for, source[0])


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _run)
    return {"parallel_read_safe": True}
