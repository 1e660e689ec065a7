"""The flags of the commands that take a model file, and the function that opens it."""

import functools
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH
from wekapet.errors import HeapError, ModelFileError, WekaError

_WEKAS_FILE = "wekapet.opened_model_of_weka"


def _suggests_damage(error: WekaError | IndexError) -> bool:
    """Weka's own exceptions are deliberate, as when a scheme takes no missing values."""
    if isinstance(error, IndexError):
        return True  # The model tests a column or a label that its header lacks.
    return not isinstance(error, HeapError) and error.java_class.startswith("java.")


def _blaming_wekas_file(command: Callable[..., None]) -> Callable[..., None]:
    """Report a fault inside a model that Weka saved as bad input, naming its file."""

    @functools.wraps(command)
    def guarded(**given: Any) -> None:
        try:
            command(**given)
        except (WekaError, IndexError) as error:
            from wekapet.jvm.unreadable import why_unusable

            file = click.get_current_context().meta.get(_WEKAS_FILE)
            if not file or not _suggests_damage(error):
                raise
            raise ModelFileError(why_unusable(error, file)) from None

    return guarded


def _import_each(
    context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> None:
    for place in given:
        from wekapet.models.adapters.users_code import import_code

        import_code(place)


opening = flags.stacked(
    click.option(
        "--train",
        type=PATH,
        metavar="FILE",
        help="The data that Weka trained the model on. A model without a header needs it.",
    ),
    click.option(
        "--smoothing",
        metavar="NAME",
        help="Re-estimate a J48's leaves: MBranch, Laplace, ..., or your own FILE.py:NAME.",
    ),
    click.option(
        "--weka",
        type=PATH,
        metavar="JAR|bundled",
        help="The weka.jar of the version that saved the model, or 'bundled' for wekapet's own.",
    ),
    flags.trust,
    click.option(
        "--import",
        multiple=True,
        metavar="FILE.py",
        expose_value=False,
        callback=_import_each,
        help="Run this first, to register the classes of your own that the model holds.",
    ),
    _blaming_wekas_file,
)


def open_model(file: Path, given: dict[str, Any]) -> Any:
    """Open the file as the flags say, and take those that are only for that out of ``given``."""
    from wekapet.models.saving.model_file import load
    from wekapet.models.trees.reestimating import reestimate, smoother_named

    smoothing = given.pop("smoothing")
    how = {name: given.pop(name) for name in ("train", "weka", "trust")}
    smoother = None if smoothing is None else smoother_named(smoothing)
    model = load(file, target=given.get("target"), **how)
    if not zipfile.is_zipfile(file):
        click.get_current_context().meta[_WEKAS_FILE] = file
    return model if smoother is None else reestimate(model, smoother)
