"""The entry point. Commands import what they need as they run, so that --help is quick."""

import contextlib
import errno
import functools
import io
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from wekapet._version import __version__
from wekapet.cli import (
    attributes,
    describing,
    evaluations,
    fitted_models,
    folders,
    information,
    packages,
    studies,
)
from wekapet.cli.windows_patterns import expanded
from wekapet.errors import StorageError, WekaError, WekapetError
from wekapet.option_names import called_from
from wekapet.remarks import listening, note

# The last two are what a shell reports for a program that SIGINT or SIGPIPE ends.
_FAILED, _BAD_INPUT, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


@contextlib.contextmanager
def _writing_to_stdout() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        is_closed = error.errno == errno.EPIPE or (os.name, error.errno) == ("nt", errno.EINVAL)
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if error.filename is not None or not (is_closed or is_full):
            raise
        # Python flushes again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_closed:
            sys.exit(_PIPE_CLOSED)
        note(f"StorageError: the output is incomplete: {error.strerror}. Free some space.")
        sys.exit(_FAILED)


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        if args is None:
            args = list(expanded(sys.argv[1:], self)) if sys.platform == "win32" else sys.argv[1:]
        with called_from("command line"):
            return super().main(args, *more, **options)

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _writing_to_stdout():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        # The cache prints each text once.
        show = functools.cache(lambda text: note(f"Warning: {text}"))
        try:
            with _writing_to_stdout(), listening(lambda remark: show(remark.text)):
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

    The exit status is 0 when all is done, 1 if a check disagreed or some work failed, 2 for bad
    input or usage, 130 after Ctrl-C, and 141 if the output's pipe was closed, as by head.
    """


for _command in (
    *(studies.compare, studies.paper, studies.report, studies.run, folders.study),
    *(fitted_models.fit, fitted_models.predict, fitted_models.show, evaluations.evaluate),
    *(evaluations.folds, evaluations.check, information.models, information.doctor),
    *(describing.describe, attributes.select, fitted_models.export, packages.packages),
):
    main.add_command(_command)
