"""What a report says, in order."""

from collections.abc import Sequence
from dataclasses import replace

from wekapet.errors import counted
from wekapet.report import figures, remarks, tables
from wekapet.report.conclusion import conclusion
from wekapet.report.data_table import data_table
from wekapet.report.document import Block, Code, Heading, Paragraph, Picture, Table, cells
from wekapet.report.methods import method_table
from wekapet.report.view import View
from wekapet.study.analysing.results import Results
from wekapet.study.storing.record import curves_of

_SCORE_COLUMNS = 7
_TALLY_COLUMNS = 13
_MOST_TEST_ROWS = 60


def design_of(results: Results) -> str:
    settings, sets = results.manifest["settings"], len(curves_of(results.manifest))
    folds = results.manifest["design"]["title"]
    return (
        f"{counted(len(results.models), 'model')} on {counted(sets, 'data set')}; "
        f"{folds}; preprocessing: {settings['preprocess']}; "
        f"Weka {results.manifest['versions']['weka']}."
    )


def outline(views: Sequence[View]) -> list[Block]:
    results = views[0].results
    claim, *grounds = conclusion(views[0])
    blocks: list[Block] = [Paragraph(claim, strong=True), Paragraph(" ".join(grounds))]
    for warning in filter(None, [remarks.improper_note(results), results.table.record.doubt()]):
        blocks.insert(0, Paragraph(f"Warning. {warning}", strong=True))
    blocks += map(Paragraph, filter(None, [design_of(results), remarks.imported_note(results)]))
    blocks += figures.rank_pictures(views[0])
    blocks += [*remarks.caveat_tables(results), *remarks.key_tables(results)]
    for view in views:
        blocks.append(Heading(view.title))
        if view is not views[0]:
            blocks += [Paragraph(" ".join(conclusion(view))), *figures.rank_pictures(view)]
        blocks += [*figures.learning_pictures(view), *figures.sweep_pictures(view)]
        blocks += [part for table in metric_tables(view) for part in _in_parts(table)]
    if chosen := remarks.chosen_tables(results):
        blocks += [Heading("The searches"), *chosen]
    if pictures := figures.probability_pictures(views[0]):
        blocks += [Heading("The probabilities"), *pictures]
    blocks += [Heading("The data"), data_table(results)]
    return [*blocks, Heading("Repeating this study"), *_provenance(results)]


def metric_pictures(view: View) -> list[Picture]:
    return [
        *figures.rank_pictures(view),
        *figures.learning_pictures(view),
        *figures.sweep_pictures(view),
    ]


def metric_tables(view: View, however_long: bool = False) -> list[Table]:
    """Each may go into a paper alone, so each repeats any doubt about its results."""
    doubts = list(filter(None, [view.results.table.record.doubt()]))
    return [
        replace(table, notes=[*table.notes, *doubts])
        for table in _metric_tables(view, however_long)
    ]


def _metric_tables(view: View, however_long: bool) -> list[Table]:
    blocks = [tables.score_table(view)]
    if len(view.models) == 1:
        return blocks
    has_tests = view.test_kinds != {"none"}
    blocks += [tables.win_tie_loss_table(view)] if has_tests else []
    if len(view.scores.independent) > 1:
        blocks += [tables.ranking_table(view), tables.across_table(view)]
    if has_tests and (however_long or len(view.tests) <= _MOST_TEST_ROWS or view.options.rope):
        blocks.append(tables.difference_table(view))
    return [table for table in blocks if table.rows]


def _in_parts(table: Table) -> list[Table]:
    if table.is_too_large_to_read:
        return [table]
    return table.parts(_SCORE_COLUMNS if table.pinned else _TALLY_COLUMNS)


def contents(results: Results) -> list[Table]:
    return [method_table(results, shortened=False), _data_checksums(results)]


def _data_checksums(results: Results) -> Table:
    manifest = results.manifest
    datasets = [
        cells(name, f"{one['rows']:,}", one["columns"], len(one["classes"]) or "·", digest[:12])
        if (digest := one["fingerprint"])
        else cells(name, *"····")
        for name, one in manifest["datasets"].items()
    ]
    header = ["Data set", "Rows", "Columns", "Classes", "SHA-256"]
    return Table("Data sets, as the models saw them", header, datasets)


def _provenance(results: Results) -> list[Block]:
    manifest = results.manifest
    commands = list(dict.fromkeys(run["command"] for run in manifest["runs"] if run["command"]))
    facts = {**manifest["settings"], **manifest["versions"]}
    return [
        *map(Code, commands),
        Paragraph("; ".join(f"{name}: {value}" for name, value in facts.items()) + "."),
        method_table(results),
        _data_checksums(results),
    ]
