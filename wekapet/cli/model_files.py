"""The flags of the commands that take a model file, and the function that opens it."""

from pathlib import Path
from typing import Any

import click

from wekapet.cli import flags
from wekapet.cli.flags import PATH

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
    flags.weka,
    flags.trust,
    flags.imports,
)


def open_model(file: Path, smoothing: str | None, **how: Any) -> Any:
    """``how`` holds the keyword arguments of ``load``."""
    from wekapet.models.saving.model_file import load
    from wekapet.models.trees.reestimating import reestimate, smoother_named

    smoother = None if smoothing is None else smoother_named(smoothing)
    model = load(file, **how)
    return model if smoother is None else reestimate(model, smoother)
