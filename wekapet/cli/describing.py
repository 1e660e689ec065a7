"""The command that gives a first look at a table: wekapet describe."""

import sys
from dataclasses import replace

import click

from wekapet.cli import flags
from wekapet.cli.output import say, show_tables
from wekapet.readers.options import ReadOptions


@click.command()
@click.argument("data", nargs=-1, required=True)
@flags.reading()
def describe(data: tuple[str, ...], reading: ReadOptions) -> None:
    """Show each table's columns, missing values and classes, as a model would get them."""
    from wekapet.data import synthetic
    from wekapet.readers import openml_data
    from wekapet.readers.reading import read_table
    from wekapet.report.describing import class_table, column_table
    from wekapet.study.planning import sources

    # This is how a user finds the class, so a last column that cannot be one is no error.
    reading = replace(reading, limits={"classes": sys.maxsize, **reading.limits})
    for place in (one for given in data for one in openml_data.members(given)):
        if synthetic.is_spec(str(place)):
            table = sources.load(place, reading, "none", say).data
        else:
            file = read_table(place, reading)
            say(file.summary())
            file.check_row_numbers(may_stop=False)
            file.warn_of_identifiers()
            table = file.as_described()
        print()
        show_tables([column_table(table), *class_table(table)])
