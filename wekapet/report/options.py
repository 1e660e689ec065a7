"""What a study's tables and reports show, and how."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from wekapet.errors import StudyError, suggestion
from wekapet.report.tables import TableStyle, View, views_of
from wekapet.sharing import without_folders
from wekapet.study.analysing.results import Results

# The options that change the scores, and not only how they are shown.
SCORING = ("floor", "costs", "metrics", "positive")


@dataclass(frozen=True)
class ReportOptions:
    """Each field is a flag, and a key under [report] in a study file."""

    metrics: tuple[Any, ...] = ()
    baseline: str | None = None
    holm: bool = False
    rope: float = 0.0
    floor: float | None = None
    costs: Any = None
    positive: Any = None
    alpha: float = 0.05
    posthoc: str = "nemenyi"
    decimals: int | None = None
    percent: bool = False
    deviation: bool = True

    @property
    def scoring(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SCORING}

    def check(self, models: Iterable[str]) -> None:
        """Find a wrong option before a long run, and not after it."""
        self._style()
        if self.baseline and not self.has_baseline(models := list(models)):
            hint = suggestion(self.baseline, models) or " Add it with -m."
            raise StudyError(f"The baseline {self.baseline!r} is not among the models.{hint}")

    def has_baseline(self, models: Iterable[str]) -> bool:
        names = (without_folders(model).casefold() for model in models)
        return without_folders(self.baseline or "").strip().casefold() in names

    def views(self, results: Results, metrics: Any = ()) -> list[View]:
        """A part of a study may lack the baseline of the whole, and then takes its first model."""
        baseline = self.baseline if self.has_baseline(results.models) else None
        rope = 0 if metrics else self.rope
        return views_of(results, metrics, baseline, self.holm, rope, self._style())

    def _style(self) -> TableStyle:
        return TableStyle(self.decimals, self.percent, self.deviation, self.alpha, self.posthoc)
