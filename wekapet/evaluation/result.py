"""What ``evaluate`` returns."""

from typing import Any

import pandas as pd

from wekapet.evaluation import layout
from wekapet.evaluation.figures import EvaluationFigures
from wekapet.files import StrPath, refuse_existing, write_atomically
from wekapet.report.as_html import as_fragment
from wekapet.report.as_json import strict_json
from wekapet.report.as_text import tables_text
from wekapet.report.document import Paragraph

FORMAT_VERSION = 1


class Evaluation:
    """One model's figures on one table. It prints as Weka's summary does.

    Each key of ``figures`` is also an attribute, as in ``evaluation.kappa``. Shares such as
    ``accuracy`` and ``rae`` run from 0 to 1, where Weka prints percentages.
    """

    _figures: EvaluationFigures

    def __getattr__(self, name: str) -> float:
        if name.startswith("_") or name not in self.figures:
            raise AttributeError(f"This evaluation has no {name!r}; see its figures.")
        return self.figures[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.figures]

    @property
    def figures(self) -> dict[str, float]:
        """Every single figure, by the names of the metrics. An undefined one is NaN."""
        return dict(self._figures.values)

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% bootstrap intervals of the main figures, and of the metrics asked for."""
        return dict(self._figures.intervals)

    @property
    def classes(self) -> list[str]:
        """The model's classes in their declared order, then any that only the test rows have."""
        forecasts = self._figures.of_classes
        return [] if forecasts is None else list(forecasts.classes)

    @property
    def unseen_classes(self) -> list[str]:
        """The classes of test rows that training never saw."""
        return list(self._figures.tested.unseen)

    @property
    def remarks(self) -> list[str]:
        """What a reader must know before trusting the figures: each warning that bears on them."""
        return list(self._figures.remarks)

    @property
    def confusion(self) -> pd.DataFrame | None:
        """Row weights, with the actual classes as rows. None for a numeric target."""
        if (forecasts := self._figures.of_classes) is None:
            return None
        axes = (pd.Index(self.classes, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(forecasts.confusion, *axes, copy=True)

    @property
    def per_class(self) -> pd.DataFrame | None:
        """Weka's detailed accuracy by class. None for a numeric target."""
        return None if self._figures.of_classes is None else self._figures.per_class.copy()

    @property
    def predictions(self) -> pd.DataFrame:
        """The prediction for each tested row that has a class, in the order of the rows.

        The columns are ``repeat``, ``fold``, ``row``, ``actual``, ``predicted`` and, for classes,
        ``p_<class>``. ``row`` counts from 0 among all the given rows, so it suits ``X.iloc``.
        """
        table = self._figures.tested.pooled.table(with_labels=True)
        return table.sort_values(["repeat", "row"], ignore_index=True)

    @property
    def thresholds(self) -> pd.DataFrame | None:
        """Sensitivity, net benefit, cost and more by threshold. None without a positive class."""
        return self._figures.thresholds()

    @property
    def least_cost_confusion(self) -> pd.DataFrame | None:
        """Like ``confusion``, if each row were decided by least expected cost. It needs costs."""
        decided, own = self._figures.at_least_cost(), self.confusion
        if decided is None or own is None:
            return None
        return pd.DataFrame(decided.confusion, own.index, own.columns)

    def to_json(self) -> str:
        """Everything, as strict JSON: infinities are "inf" and "-inf", and NaN is null."""
        figures = self._figures
        fields: dict[str, Any] = {
            "format": "wekapet-evaluation",
            "version": FORMAT_VERSION,
            "model": figures.model,
            "method": figures.method,
            **self.figures,
            "rows_without_class": figures.tested.rows_without_class,
            "remarks": self.remarks,
            "intervals": self.intervals,
            "bootstrap": {"draws": figures.draws, "seed": figures.seed},
        }
        if (forecasts := figures.of_classes) is not None:
            fields |= {
                "classes": self.classes,
                "unseen_classes": self.unseen_classes,
                "floor": forecasts.floor,
                "confusion": forecasts.confusion.tolist(),
                "per_class": figures.per_class.to_dict("index"),
            }
        if (thresholds := self.thresholds) is not None and figures.positive is not None:
            fields["positive"] = self.classes[figures.positive]
            fields["thresholds"] = thresholds.reset_index().to_dict("records")
        if (decided := figures.at_least_cost()) is not None:
            fields["least_cost_confusion"] = decided.confusion.tolist()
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
        write_atomically(path, page(self._figures), overwrite=overwrite)

    def _repr_html_(self) -> str:
        return as_fragment(
            [*map(Paragraph, layout.heading(self._figures)), *layout.tables(self._figures)]
        )

    def __repr__(self) -> str:
        return "\n".join(
            [*layout.heading(self._figures), "", tables_text(layout.tables(self._figures))]
        )


def evaluation_of(figures: EvaluationFigures) -> Evaluation:
    evaluation = Evaluation()
    evaluation._figures = figures
    return evaluation
