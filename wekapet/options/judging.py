"""The options of an evaluation and of a check, beyond those that they share with a study."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wekapet.errors import DataError, ModelError
from wekapet.files import StrPath
from wekapet.option_names import option
from wekapet.options.declaring import Options, declare
from wekapet.options.studies import ScoringOptions


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(ScoringOptions):
    """How one model's predictions are scored."""

    error = DataError

    bootstrap: int | None = declare(
        int, "The number of samples behind the intervals, or 0 for none.", metavar="N"
    )
    seed: int = declare(int, "The seed of the folds and the bootstrap.", 1, metavar="N")
    progress: Callable[[int, int], None] | bool | None = None


@dataclass(frozen=True, kw_only=True)
class CheckOptions(Options):
    """The candidate, or implementation under test, and how closely it must agree."""

    error = ModelError

    estimator: Any = declare(str, "A scikit-learn-style class or object.", metavar="MODULE:NAME")
    command: Any = declare(str, "A command with {train}, {test} and {out}.", metavar="CMD")
    predictions: StrPath | None = declare(Path, "Predictions for 'wekapet folds'.", metavar="FILE")
    tree: Any = declare(Path, "Your tree, or TAN's parents, as JSON.", metavar="FILE")
    data_format: str = declare(
        str,
        "The format of the files that a command gets as {train} and {test}.",
        "csv",
        choices=("csv", "arff"),
    )
    tolerance: float = declare(
        float,
        "The largest difference that counts as agreement; for a number, in standard deviations.",
        1e-6,
    )
    label_tolerance: float = declare(float, "The share of labels that may differ.", 0.0)
    timeout: float | None = declare(
        float, "The time allowed for one fold. Default: 60.", metavar="SECONDS", is_open=True
    )
    budget: int = declare(int, "How many runs shrinking may take.", 300, metavar="N")
    minimize: StrPath | None = None
    overwrite: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        kinds = ("estimator", "command", "predictions")
        if sum(getattr(self, kind) is not None for kind in kinds) != 1:
            raise ModelError(f"Give exactly one candidate: {' or '.join(map(option, kinds))}.")
        for name in ("tolerance", "label_tolerance"):
            if getattr(self, name) >= 1:
                raise ModelError(f"{option(name, getattr(self, name))} must be below 1.")
        if self.minimize is not None and self.predictions is not None:
            raise ModelError(
                "Shrinking reruns the candidate, so it needs an estimator or a command."
            )
