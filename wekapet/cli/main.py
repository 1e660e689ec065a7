"""The entry point. Commands import what they need as they run, so that --help is quick."""

import io
import sys
import warnings
from typing import Any

import click

from wekapet._version import __version__
from wekapet.cli import crosschecks, fitted_models, information, studies
from wekapet.cli.output import note
from wekapet.errors import StorageError, WekaError, WekapetError, WekapetWarning

_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        shown: set[str] = set()

        def show_once(message: Warning | str, *where: Any, **more: Any) -> None:
            if str(message) not in shown:
                shown.add(str(message))
                note(f"Warning: {message}")

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", WekapetWarning)
                warnings.showwarning = show_once
                return super().invoke(ctx)
        except WekapetError as error:
            note(f"{type(error).__name__}: {error}")
            ctx.exit(_FAILED if isinstance(error, WekaError | StorageError) else _BAD_INPUT)
        except KeyboardInterrupt:
            note("Interrupted. A study with --out resumes when you run the same command again.")
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="wekapet")
def main() -> None:
    """Class probabilities from Weka, exactly, and the means to judge them.

    Exit status: 0 done, 1 a check disagreed or some work failed, 2 bad input or usage.
    """


for _command in (
    *(studies.compare, studies.paper, studies.report),
    *(fitted_models.fit, fitted_models.predict, fitted_models.show),
    *(crosschecks.folds, crosschecks.check, information.models, information.doctor),
):
    main.add_command(_command)
