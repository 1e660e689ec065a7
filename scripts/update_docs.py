"""Fill the tables and pictures of docs/replication.md and docs/choosing.md from the full runs.

    python scripts/update_docs.py UCI_FOLDER RUNS_FOLDER

Install imodels first. It runs whatever RUNS_FOLDER lacks: about half an hour from nothing, on two
cores.
"""

import csv
import io
import re
import subprocess
import sys
from pathlib import Path

import choosing_tables
import replication_tables

import wekapet
from wekapet.files import write_atomically
from wekapet.report.as_markdown import grid
from wekapet.report.figures import rendered

DOCS = Path(__file__).resolve().parent.parent / "docs"
FURTHER_MODELS = ["C4.5", "C4.5-B", "KNN-10", "KNN-30", "KNN-50"]


def study(folder: Path, *arguments: object, models: list[str] | None = None) -> wekapet.Results:
    options = [word for model in models or () for word in ("-m", model)]
    if not (folder / "scores.csv").exists() or not set(models or ()) <= set(
        wekapet.Results(folder).models
    ):
        command = [sys.executable, "-m", "wekapet", *arguments, *options, "--out", folder]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return wekapet.Results(folder)


def fill(page: str, tables: dict[str, list]) -> None:
    def replacement(found: re.Match[str]) -> str:
        if found[1] not in tables:
            return found[0]
        return "\n\n".join([f"<!-- {found[1]} -->", *map(grid, tables[found[1]]), "<!-- end -->"])

    text = (DOCS / page).read_text()
    write_atomically(
        DOCS / page, re.sub(r"<!-- ([\w-]+) -->.*?<!-- end -->", replacement, text, flags=re.S)
    )


def main(uci: Path, runs: Path) -> None:
    published = study(runs / "published", "paper", "--data", uci, "--as-published")
    study(runs / "today", "paper", "--data", uci)
    today = study(runs / "today", "paper", "--data", uci, models=FURTHER_MODELS)
    held_out = choosing_tables.held_out_tables(uci, runs / "held-out")
    truth = study(
        runs / "truth",
        "compare",
        *choosing_tables.GENERATED,
        "--repeats",
        1,
        models=choosing_tables.ON_GENERATED,
    )
    fill("replication.md", replication_tables.tables(published, today))
    for name, rows in replication_tables.every_cell(published, today).items():
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows)
        write_atomically(DOCS / name, text.getvalue())
    fill("choosing.md", {"pickers": [choosing_tables.pickers(truth)], **held_out})
    write_atomically(DOCS / "finding.svg", rendered(replication_tables.finding(today), "svg"))
    write_atomically(DOCS / "surfaces.svg", rendered(choosing_tables.surfaces(), "svg"))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
