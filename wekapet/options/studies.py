"""The options of a study. A group is a section of a study file, and a field is a flag."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wekapet.errors import StudyError, suggestion
from wekapet.files import StrPath
from wekapet.option_names import for_caller
from wekapet.options.declaring import Options, declare
from wekapet.sharing import without_folders


@dataclass(frozen=True, kw_only=True)
class RowOptions(Options):
    """What comes with one data set to say which of its rows are tested together."""

    test: Any = declare(Path, "Test on this file.", metavar="FILE", per_dataset=True)
    groups: Any = declare(
        str, "Keep the rows that agree in this column in one fold.", metavar="COLUMN"
    )
    fold_column: str | None = declare(
        str, "Test the rows of each value of this column in turn.", metavar="COLUMN"
    )
    splits: Any = declare(
        Path,
        "Take the folds from this file, with the columns repeat, fold, role and row.",
        metavar="FILE",
        per_dataset=True,
    )


@dataclass(frozen=True, kw_only=True)
class DesignOptions(Options):
    """How every data set is prepared and divided. None and False stand for an option not given."""

    folds: int | None = declare(
        int, "The number of folds. Default: 10.", metavar="N", within=(2, math.inf)
    )
    repeats: int | None = declare(
        int,
        "How often to shuffle and divide the rows. Default: 10 in a study, and otherwise 1.",
        metavar="N",
        within=(1, math.inf),
    )
    seed: int | None = declare(int, "The seed of the first repeat. Default: 1.", metavar="N")
    split: float | None = declare(
        float,
        "Train on this percentage of the rows and test on the rest.",
        metavar="PERCENT",
        within=(0, 100),
        is_open=True,
    )
    keep_order: bool = declare(bool, "Split once, without shuffling.", False)
    leave_one_out: bool = declare(bool, "Test each row, or each group, in turn.", False)
    train_sizes: tuple[float, ...] | None = declare(
        float,
        "Learning curves, on these percentages of the training rows.",
        metavar="10,25,50,100",
        several=True,
        parse=lambda text: [float(size.strip(" %")) for size in text.split(",")],
        within=(0, 100),
    )
    preprocess: str = declare(
        str,
        "'paper' fills in missing values, makes ten bins and drops identifiers, as Liang, Zhang "
        "and Yan (2006) did; 'per-fold' fits that on each training fold.",
        "none",
        choices=("none", "paper", "per-fold"),
    )
    regression: bool = declare(
        bool, "Take a target of whole numbers as numbers, and not as classes.", False
    )
    cv: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (sizes := self.train_sizes) is not None and (max(sizes, default=0) <= 1 or 0 in sizes):
            raise StudyError(
                "The training sizes are percentages of each fold's training rows, such as "
                f"10, 25, 50, 100; got {list(sizes)}."
            )


@dataclass(frozen=True, kw_only=True)
class RunOptions(Options):
    """Where and how the folds run."""

    out: StrPath | None = declare(Path, "Keep the study here; resume from here.", metavar="DIR")
    recompute: tuple[str, ...] | None = declare(
        str, "Drop this model's stored folds, and redo them.", metavar="NAME", several=True
    )
    jobs: int | None = declare(
        int,
        "The number of folds to run at once. Default: one for each core.",
        metavar="N",
        within=(1, math.inf),
    )
    scheduler: Any = declare(str, "Run on this Dask cluster.", metavar="ADDRESS")
    stock: bool = declare(
        bool, "Run Weka's own code, without fast paths. The results are the same.", False
    )
    timeout: float | None = declare(
        float,
        "A model fails on a data set if one fold takes longer.",
        metavar="SECONDS",
        is_open=True,
    )
    weka: StrPath | None = declare(
        Path,
        "Run Weka's models on the version in this weka.jar, and not on the bundled one.",
        metavar="JAR",
    )
    progress: Callable[[int, int], None] | bool | None = None


@dataclass(frozen=True, kw_only=True)
class ScoringOptions(Options):
    """What changes the scores that are made from a model's predictions."""

    metrics: Any = declare(
        str,
        "A metric to show, such as auc, accuracy or brier, or your own FILE.py:NAME. A wrong name "
        "lists them all. A study's default is cll and auc.",
        (),
        metavar="NAME",
        flag="metric",
        several=True,
    )
    floor: float | None = declare(
        float,
        "Count smaller probabilities as this in CLL and log loss.",
        metavar="P",
        within=(0, 1),
        is_open=True,
    )
    costs: Any = declare(
        Path,
        "A cost matrix, with a row for each actual class and a column for each predicted one.",
        metavar="FILE",
    )
    positive: object = declare(
        str,
        "The class that precision, recall, F, the areas under curves and any thresholds are for, "
        "or minority for the rarest. Default: a weighted average over the classes.",
        metavar="CLASS",
    )


@dataclass(frozen=True, kw_only=True)
class ReportOptions(ScoringOptions):
    """What a study's tables and reports show, and how. A study folder remembers them."""

    baseline: str | None = declare(
        str, "The model that the others are tested against. Default: the first.", metavar="MODEL"
    )
    holm: bool = declare(
        bool, "Adjust p-values for the number of models, by Holm's method.", False, negatable=True
    )
    rope: float = declare(
        float,
        "In the Bayesian tests, count differences in the first metric up to this as none.",
        0.0,
        metavar="SIZE",
    )
    alpha: float = declare(
        float, "The significance level.", 0.05, metavar="LEVEL", within=(0, 1), is_open=True
    )
    posthoc: str = declare(
        str,
        "The test of the critical-difference diagram. Wilcoxon's has Holm's adjustment.",
        "nemenyi",
        choices=("nemenyi", "wilcoxon"),
    )
    decimals: int | None = declare(
        int, "Show every score with this many decimals.", metavar="N", within=(0, 15)
    )
    percent: bool = declare(
        bool, "Show accuracy, AUC and such as percentages.", False, negatable=True
    )
    deviation: bool = declare(bool, "Show ± after each mean.", True, negatable=True)

    def require_baseline_among(self, models: Iterable[str]) -> None:
        if self.baseline and not self.has_baseline(models := list(models)):
            hint = suggestion(self.baseline, models) or for_caller(
                python=" Add it.", command_line=" Add it with -m."
            )
            raise StudyError(f"The baseline {self.baseline!r} is not among the models.{hint}")

    def has_baseline(self, models: Iterable[str]) -> bool:
        names = (without_folders(model).casefold() for model in models)
        return without_folders(self.baseline or "").strip().casefold() in names


@dataclass(frozen=True, kw_only=True)
class ReportFormats(Options):
    """The reports that a run writes in its folder, besides those that are there already."""

    formats: tuple[str, ...] = declare(
        str,
        "With --out, write the report in this format.",
        ("html",),
        flag="format",
        several=True,
        choices=("html", "markdown", "latex"),
    )


@dataclass(frozen=True, kw_only=True)
class DecisionOptions(Options):
    """The rule by which one model's probabilities become a class."""

    costs: Path | None = declare(
        Path,
        "Predict the class of least expected cost. FILE has a row for each actual class and a "
        "column for each predicted one.",
        metavar="FILE",
    )
    threshold: float | None = declare(
        float,
        "Predict the positive class where its probability is this or more.",
        metavar="P",
        within=(0, 1),
    )
    positive: str | None = declare(
        str,
        "The class of the threshold and of the model's views. Default: the second of two.",
        metavar="CLASS",
    )
