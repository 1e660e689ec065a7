"""The options of a study's design and of its tables, and what they ask for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wekapet.cli import flags
from wekapet.errors import StudyError, suggestion

if TYPE_CHECKING:
    from wekapet.report.tables import View
    from wekapet.study.analysing.results import Results


def _sizes(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else [float(one.strip(" %")) for one in text.split(",")]
    except ValueError:
        raise click.BadParameter("write percentages, as in 10,25,50,100") from None


design = flags.stacked(
    click.option(
        "--folds", type=click.IntRange(2), metavar="N", help="The number of folds. Default: 10."
    ),
    click.option(
        "--repeats",
        type=click.IntRange(1),
        metavar="N",
        help="How often to shuffle and divide the rows. Default: 10.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(0),
        metavar="N",
        help="The seed of the first repeat. Default: 1.",
    ),
    flags.split,
    click.option("--keep-order", is_flag=True, help="Split once, without shuffling."),
    click.option(
        "--test", multiple=True, metavar="FILE", help="Test on this file. Give one for each DATA."
    ),
    flags.groups,
    flags.fold_column,
    click.option(
        "--splits",
        multiple=True,
        metavar="FILE",
        help="Take the folds from this file, with the columns repeat, fold, role and row. Give one "
        "for each DATA.",
    ),
    click.option("--leave-one-out", is_flag=True, help="Test each row, or each group, in turn."),
    click.option(
        "--train-sizes",
        callback=_sizes,
        metavar="10,25,50,100",
        help="Learning curves, on these percentages of the training rows.",
    ),
    flags.regression,
)
reporting = flags.stacked(
    flags.metrics("Default: cll and auc."),
    click.option(
        "--baseline",
        metavar="MODEL",
        help="The model that the others are tested against. Default: the first.",
    ),
    click.option(
        "--holm", is_flag=True, help="Adjust p-values for the number of models, by Holm's method."
    ),
    click.option(
        "--rope",
        type=click.FloatRange(0, math.inf, max_open=True),
        default=0.0,
        metavar="SIZE",
        help="In the Bayesian tests, count differences in the first metric up to this as none.",
    ),
    flags.floor,
    flags.costs,
    click.option(
        "--alpha",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        default=0.05,
        metavar="LEVEL",
        help="The significance level. Default: 0.05.",
    ),
    click.option(
        "--decimals",
        type=click.IntRange(0, 15),
        metavar="N",
        help="Show every score with this many decimals.",
    ),
    click.option("--percent", is_flag=True, help="Show accuracy, AUC and such as percentages."),
    click.option("--deviation/--no-deviation", default=True, help="Show ± after each mean."),
)


@dataclass
class ReportOptions:
    """What a study's tables and reports show, and how. Each field is a flag."""

    metrics: tuple[Any, ...] = ()
    baseline: str | None = None
    holm: bool = False
    rope: float = 0.0
    floor: float | None = None
    costs: Any = None
    alpha: float = 0.05
    decimals: int | None = None
    percent: bool = False
    deviation: bool = True

    @classmethod
    def taken_from(cls, given: dict[str, Any]) -> "ReportOptions":
        from wekapet.metrics.catalog import as_list
        from wekapet.readers.cost_files import read_costs

        options = cls(
            **{name: given.pop(name) for name in cls.__dataclass_fields__ if name in given}
        )
        options.metrics = tuple(as_list(flags.metrics_referred_to(options.metrics)))
        options.costs = None if options.costs is None else read_costs(options.costs)
        return options

    def check(self, models: Mapping[str, Any]) -> None:
        """Find a wrong option before a long run, and not after it."""
        from wekapet.report.tables import TableStyle

        TableStyle(**self._style())
        if self.baseline and self.baseline.strip().casefold() not in map(str.casefold, models):
            hint = suggestion(self.baseline, models) or " Add it with -m."
            raise StudyError(f"The baseline {self.baseline!r} is not among the models.{hint}")

    def views(self, results: "Results") -> list["View"]:
        from wekapet.report.tables import TableStyle, views_of

        return views_of(
            results, (), self.baseline, self.holm, self.rope, TableStyle(**self._style())
        )

    def write(self, results: "Results", path: Path, figure_files: bool = False) -> None:
        from wekapet.report.writing import write_report

        how = {"baseline": self.baseline, "holm": self.holm, "rope": self.rope, **self._style()}
        write_report(results, path, figure_files=figure_files, overwrite=True, **how)

    def _style(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("decimals", "percent", "deviation", "alpha")}
