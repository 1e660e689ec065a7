"""wekapet run."""

from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.output import note
from wekapet.cli.studies import run_study, show_results
from wekapet.cli.study_flags import report_options
from wekapet.errors import StudyError


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Look here for the data of an Experimenter's set-up.",
)
@flags.running
@flags.weka
@flags.trust
def run(
    file: Path, data: Path | None, weka: Path | None, trust: tuple[str, ...], **given: Any
) -> None:
    """Run or resume a study file (.toml), or a set-up of Weka's Experimenter (.exp or .xml).

    The study is kept beside FILE, in a folder of its name, unless the file or --out names another.
    """
    from wekapet.study.experimenter.setups import read_setup
    from wekapet.study.planning.study_file import read_study_file

    if file.suffix.lower() in (".exp", ".xml"):
        study = read_setup(file, data, trust, note, weka)
    elif file.suffix.lower() != ".toml":
        raise StudyError(f"{file}: the name must end in .toml, .exp or .xml.")
    elif data or trust:
        raise click.UsageError("--data and --trust are for the Experimenter's set-ups.")
    else:
        study = read_study_file(file, note, weka)
    how = {"out": file.with_suffix(""), **study.how}
    how |= {name: value for name, value in given.items() if value}
    # A study file states its report in full, so nothing is taken from the folder.
    options = report_options({**study.report, "defaults": file.suffix.lower() == ".toml"})
    show_results(*run_study(study.data, study.models, options, study.formats, **how))
