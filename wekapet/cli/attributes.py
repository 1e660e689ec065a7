"""The command that scores and chooses a table's columns: wekapet select."""

from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.output import show_tables
from wekapet.readers.options import ReadOptions
from wekapet.report.document import Table, cells


@click.command()
@click.argument("data")
@click.option(
    "--evaluator",
    default="CfsSubsetEval",
    show_default=True,
    metavar="SCHEME",
    help="A Weka command line, such as InfoGainAttributeEval or 'ReliefFAttributeEval -K 5'.",
)
@click.option(
    "--search",
    metavar="SCHEME",
    help="A Weka command line, such as 'Ranker -N 5'. The default is BestFirst for an evaluator "
    "of sets of columns, and Ranker for any other.",
)
@flags.reading
def select(data: str, evaluator: str, search: str | None, **given: Any) -> None:
    """Choose or rank the columns of DATA with Weka's attribute selection."""
    import numpy as np

    from wekapet.jvm.selections import SelectionMethod
    from wekapet.readers import sources

    method = SelectionMethod.named(evaluator, search)
    table = sources.read(data, data, ReadOptions(**given), method.target).data
    choice, names = method.choose(table), table.schema.names
    title = f"Chose {choice.is_chosen.sum():,} of {len(names):,} columns"
    notes = [
        f"Evaluator: {method.evaluator.command}",
        f"Search: {method.search.command}",
        "The choice has seen every row, so a model that is tested on these rows with these "
        "columns looks better than it is. Weka's AttributeSelectedClassifier chooses in each fold.",
    ]
    ranked = [at for at in np.argsort(choice.ranks) if not np.isnan(choice.ranks[at])]
    if not ranked:
        rows = [cells(names[at]) for at in np.flatnonzero(choice.is_chosen)]
        show_tables([Table(title, ["Column"], rows, notes)])
        return
    rows = [
        cells(names[at], rank, f"{choice.scores[at]:.6f}", "yes" if choice.is_chosen[at] else "no")
        for rank, at in enumerate(ranked, start=1)
    ]
    show_tables([Table(title, ["Column", "Rank", "Score", "Chosen"], rows, notes)])
