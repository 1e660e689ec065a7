"""The command that gives a first look at a table: wekapet describe."""

import sys
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.output import say, show_tables
from wekapet.readers.options import ReadOptions


@click.command()
@click.argument("data", nargs=-1, required=True)
@flags.reading
def describe(data: tuple[str, ...], **given: Any) -> None:
    """Show each table's columns, missing values and classes, as a model would get them."""
    from wekapet.data import synthetic
    from wekapet.readers import openml_data, sources
    from wekapet.readers.reading import read_table
    from wekapet.report.describing import class_table, column_table

    # This is how a user finds the class, so a last column that cannot be one is no error.
    given["limits"] = {"classes": sys.maxsize, **given.get("limits", {})}
    reading = ReadOptions(**given)
    for place in (member for named in data for member in openml_data.members(named)):
        if synthetic.is_spec(str(place)):
            table = synthetic.generate(str(place))
            say(sources.summary_of(table, str(place)))
        else:
            file = read_table(place, reading)
            say(file.summary())
            file.check_row_numbers(may_stop=False)
            file.warn_of_identifiers()
            table = file.as_described()
        print()
        show_tables([column_table(table), *class_table(table)])
