"""wekapet study: pack and verify."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.cli.output import say, show_tables
from wekapet.errors import StudyError, counted, listing, warn
from wekapet.options.studies import RunOptions
from wekapet.readers.options import ReadOptions

if TYPE_CHECKING:
    from wekapet.reproducing.verifying import Verifier

_places = click.option(
    "--data",
    "places",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Look here too for the study's data, code and jars. Repeatable.",
)


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="FILE.zip", help="The pack to write.")
@click.option("--without-data", is_flag=True, help="Keep only the checksums of the data files.")
@_places
@flags.overwrite
def pack(
    folder: Path, out: Path, without_data: bool, places: tuple[Path, ...], overwrite: bool
) -> None:
    """Write one zip with the results, a study file, the data, your code and the versions.

    The results hold each row's class, also with --without-data.
    """
    from wekapet.files import refuse_existing
    from wekapet.report.document import Table, cells
    from wekapet.reproducing.packs import Packer
    from wekapet.reproducing.recipe import recipe_of_folder

    refuse_existing(out, overwrite)
    with tempfile.TemporaryDirectory() as scratch:
        recipe = recipe_of_folder(folder, places, Path(scratch))
        if recipe.record.is_imported:
            raise StudyError(f"{folder} holds imported scores, which cannot be run again.")
        packer = Packer(recipe, folder, not without_data)
        packer.write(out)
        rows = [cells(name, f"{x.stat().st_size:,}") for name, x in sorted(packer.files.items())]
    show_tables([Table(f"{out} holds", ["File", "Bytes"], rows)])
    for text in packer.left_out:
        warn(f"Not packed: {text}")


@click.command()
@click.argument("study", metavar="DIR|FILE.zip", type=PATH)
@click.option(
    "--sample",
    type=click.IntRange(0),
    metavar="N",
    help="Recompute only this many folds of each model and data set; with --published, 0 for none.",
)
@click.option("--run-code", is_flag=True, help="Run the Python and jars that the study names.")
@click.option("--published", type=PATH, metavar="TABLE", help="A paper's means, to compare with.")
@click.option("--metric", metavar="NAME", help="What the published table holds.")
@click.option("--positive", metavar="CLASS", help="The class that the published metric is for.")
@_places
@flags.of(RunOptions, "jobs", "scheduler", "stock", "timeout")
@flags.of(ReadOptions, "limits")
def verify(
    study: Path,
    sample: int | None,
    run_code: bool,
    published: Path | None,
    metric: str | None,
    positive: str | None,
    places: tuple[Path, ...],
    **given: Any,
) -> None:
    """Recompute a study folder or a pack, and say whether each result is equal, or what differs.

    A published table has a row for each data set, with its name first, and a column for each model.
    The status is 0 if all is equal and no published cell differs, and otherwise 1.
    """
    from wekapet.report.document import Table
    from wekapet.report.published import tables_against
    from wekapet.reproducing import packs
    from wekapet.reproducing.recipe import recipe_of_folder
    from wekapet.reproducing.verifying import Verifier
    from wekapet.study.analysing.results import Results

    if (published is None) != (metric is None) or (not published and (sample == 0 or positive)):
        raise click.UsageError(
            "--published and --metric go together, with any --sample 0 or --positive."
        )
    limits = ReadOptions(limits=given.pop("limits", None))
    with tempfile.TemporaryDirectory() as temporary:
        scratch, folder, changed = Path(temporary).resolve(), study, list[str]()
        if study.is_file():
            packs.unpack(study, folder := scratch / "pack", limits)
        if study.is_file() or (folder / packs.INDEX).exists():
            recipe, changed = packs.recipe_of_pack(folder, study, places, scratch)
            folder /= "results"
            # Only the user may raise the limits on reading someone else's files.
            for entry in recipe.data.values():
                entry["limits"] = dict(limits.limits or {})
        else:
            recipe = recipe_of_folder(folder, places, scratch)
        tables, agrees = list[Table](), True
        if published is not None:
            tables, agrees = tables_against(Results(folder, positive=positive), published, metric)
        elif recipe.record.is_imported:
            raise StudyError(f"{study} holds imported scores. Only --published can check those.")
        if sample != 0 and not recipe.record.is_imported:
            agrees &= _recompute(Verifier(recipe, given, run_code), sample)
        show_tables(tables)
    if changed:
        say(f"These files are not as they were packed: {listing(changed, 20)}.")
    click.get_current_context().exit(0 if agrees and not changed else 1)


def _recompute(verifier: "Verifier", sample: int | None) -> bool:
    from wekapet.progress import progress_bar
    from wekapet.report.document import Table, cells
    from wekapet.reproducing.verifying import DIFFERS, EQUAL, NOT_CHECKED

    with progress_bar() as progress:
        findings = dict(verifier.findings(sample, progress))
    rows = [cells(*pair, finding.verdict, finding.cause) for pair, finding in findings.items()]
    verdicts = [finding.verdict for finding in findings.values()]
    counts = (f"{verdicts.count(word):,} {word}" for word in (EQUAL, DIFFERS, NOT_CHECKED))
    notes = [f"{counted(len(rows), 'result')}: {', '.join(counts).replace(DIFFERS, 'different')}."]
    if versions := verifier.changed_versions():
        notes.append(f"Other versions: {'; '.join(versions)}.")
    header = ["Data set", "Model", "Verdict", "Detail"]
    show_tables([Table("The stored results, recomputed", header, rows, notes, prose=True)])
    return set(verdicts) == {EQUAL}
