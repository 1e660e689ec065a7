"""The rule by which probabilities become a class, as the last step of a fitted model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Floats, Ints, Rows
from wekapet.metrics.decisions import cheapest, implied_threshold
from wekapet.metrics.forecasts import unclassified_rows
from wekapet.shapes.fitted import Fitted, Step
from wekapet.storable import storable


@storable
@dataclass(frozen=True, eq=False)
class Decision:
    """By ``costs``, as [actual, predicted], or else by a ``threshold`` on the positive class."""

    positive: int | None
    costs: Floats | None = None
    threshold: float | None = None

    def of(self, answers: Floats) -> Ints:
        """As in ``predict_proba``, every class is as likely as another in an unclassified row."""
        answers = np.where(unclassified_rows(answers)[:, None], 1 / answers.shape[1], answers)
        if self.costs is not None:
            return cheapest(answers, self.costs)
        assert self.positive is not None and self.threshold is not None
        others = np.where(np.arange(answers.shape[1]) == self.positive, -1, answers)
        return np.where(
            answers[:, self.positive] >= self.threshold, self.positive, others.argmax(1)
        )

    def text(self, classes: Sequence[str]) -> str:
        name = repr(classes[self.positive or 0])
        if self.costs is None:
            other = "the likeliest other"
            other = repr(classes[not self.positive]) if len(classes) == 2 else other
            return (
                f"It predicts {name} where that has a probability of {self.threshold!r} or more, "
                f"and otherwise {other}."
            )
        text = "It predicts the class of least expected cost, or the first of those that tie."
        if self.positive is None or (at := implied_threshold(self.costs, self.positive)) is None:
            return text
        return f"{text} That is {name} where its probability is over {at:.6g}."


@dataclass(frozen=True, eq=False)
class ThenDecided(Step):
    model: Fitted
    decision: Decision

    @property
    def decides(self) -> bool:
        return True

    def decisions(self, rows: Rows, answers: Floats) -> Ints:
        return self.decision.of(answers)


def decision_of(model: Fitted) -> Decision | None:
    """Gives the rule by which the model predicts. Calibration voids one that is inside it."""
    own = (step.decision for step in model.steps if isinstance(step, ThenDecided))
    return next(own, None) if model.decides else None
