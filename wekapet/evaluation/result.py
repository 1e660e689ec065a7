"""What ``evaluate`` returns."""

from typing import Any

import pandas as pd

from wekapet.evaluation import layout, summary
from wekapet.evaluation.findings import Findings
from wekapet.files import StrPath, refuse_existing, write_atomically
from wekapet.report.as_json import strict_json
from wekapet.report.as_text import tables_text, visible
from wekapet.report.document import Table

FORMAT_VERSION = 1


class Evaluation:
    """One model's figures on one table. It prints as Weka's summary does.

    Each key of ``figures`` is also an attribute, as in ``evaluation.kappa``. Shares such as
    ``accuracy`` and ``rae`` run from 0 to 1, where Weka prints percentages.
    """

    _findings: Findings

    def __getattr__(self, name: str) -> float:
        if name.startswith("_") or name not in self.figures:
            raise AttributeError(f"This evaluation has no {name!r}; see its figures.")
        return self.figures[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.figures]

    @property
    def figures(self) -> dict[str, float]:
        """Every single figure, by the names of the metrics. An undefined one is NaN."""
        return dict(self._findings.figures)

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% bootstrap intervals of the main figures."""
        return dict(self._findings.intervals)

    @property
    def classes(self) -> list[str]:
        """The model's classes in their declared order, then any that only the test rows have."""
        forecasts = self._findings.of_classes
        return [] if forecasts is None else list(forecasts.classes)

    @property
    def unseen_classes(self) -> list[str]:
        """The classes of test rows that training never saw."""
        return list(self._findings.pooled.unseen)

    @property
    def confusion(self) -> pd.DataFrame | None:
        """Row weights, with the actual classes as rows. None for a numeric target."""
        if (forecasts := self._findings.of_classes) is None:
            return None
        axes = (pd.Index(self.classes, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(forecasts.confusion, *axes, copy=True)

    @property
    def per_class(self) -> pd.DataFrame | None:
        """Weka's detailed accuracy by class. None for a numeric target."""
        forecasts = self._findings.of_classes
        return None if forecasts is None else summary.per_class(forecasts)

    @property
    def thresholds(self) -> pd.DataFrame | None:
        """Sensitivity, specificity and net benefit by threshold. None without a positive class."""
        return self._findings.thresholds()

    def to_json(self) -> str:
        """Everything, as strict JSON: infinities are "inf" and "-inf", and NaN is null."""
        findings = self._findings
        fields: dict[str, Any] = {
            "format": "wekapet-evaluation",
            "version": FORMAT_VERSION,
            "model": findings.model,
            "method": findings.method,
            **self.figures,
            "rows_without_class": findings.pooled.without_class,
            "intervals": self.intervals,
            "bootstrap": {"draws": findings.draws, "seed": findings.seed},
        }
        if (forecasts := findings.of_classes) is not None:
            fields |= {
                "classes": self.classes,
                "unseen_classes": self.unseen_classes,
                "floor": forecasts.floor,
                "confusion": forecasts.confusion.tolist(),
                "per_class": summary.per_class(forecasts).to_dict("index"),
            }
        if (thresholds := self.thresholds) is not None and findings.positive is not None:
            fields["positive"] = self.classes[findings.positive]
            fields["thresholds"] = thresholds.reset_index().to_dict("records")
        return strict_json(fields)

    def write_html(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write one page with the tables and the ROC, precision-recall and reliability plots.

        Parameters
        ----------
        path : str or path-like
            The file to write. It needs no other.
        overwrite : bool, default False
            Replace a file that is there.
        """
        from wekapet.evaluation.web_page import page

        refuse_existing(path, overwrite)
        write_atomically(path, page(self._findings), overwrite=overwrite)

    def __repr__(self) -> str:
        return "\n".join([*heading_of(self), "", tables_text(tables_of(self))])


def evaluation_of(findings: Findings) -> Evaluation:
    evaluation = Evaluation()
    evaluation._findings = findings
    return evaluation


def heading_of(evaluation: Evaluation) -> list[str]:
    findings = evaluation._findings
    return [visible(line) for line in (findings.model, findings.method, *findings.cautions())]


def tables_of(evaluation: Evaluation) -> list[Table]:
    findings = evaluation._findings
    return [*layout.summary_tables(findings), *layout.class_tables(findings)]
