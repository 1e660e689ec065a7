"""PET-Score: a scorecard that is short enough to add up by hand."""

from collections.abc import Hashable

from sklearn.utils.validation import check_is_fitted

from wekapet.errors import ModelError
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.training import Training
from wekapet.models.trees.pet_auto import is_ordered
from wekapet.parameters import int_at_least
from wekapet.shapes.fitted import Fitted
from wekapet.shapes.scored_rules import ScoredRules
from wekapet.trees.drawing.page import Extent
from wekapet.trees.score.learning import learn_scorecard


class PETScore(Classifier):
    """A scorecard, whose printed rules and whole points are the whole model.

    Each rule that holds adds points, and ten points double the odds. The rules are learnt from the
    training rows, and from altered copies that a teacher labels. It needs no Java, and the same
    rows give the same scorecard.

    Parameters
    ----------
    max_rules : int, default 32
        The most rules that it may have. Each has one to three tests.

    Examples
    --------
    >>> import wekapet
    >>> X, y, _ = wekapet.make_data("tree")
    >>> model = wekapet.PETScore(max_rules=4).fit(X, y)
    >>> len(wekapet.show(model, "rules").splitlines())  # the base, and four rules
    5
    """

    def __init__(self, max_rules: int = 32) -> None:
        self.max_rules = max_rules

    def command_line(self) -> str:
        raise ModelError("PET-Score is learnt in Python, so it has no Weka command line.")

    def model_text(self) -> str:
        """The table of rules and points, and the way from points to probabilities."""
        check_is_fitted(self)
        return self.model_.core.written(self.schema_, "text", Extent()) or ""

    def _check(self) -> None:
        int_at_least(self, "max_rules", 1)

    def _sharing_key(self) -> Hashable:
        return type(self).__name__, self.max_rules

    def _learn(self, training: Training) -> Fitted:
        table = training.labelled().table
        ordered = [not column.is_nominal or is_ordered(column) for column in table.schema.columns]
        return ScoredRules(learn_scorecard(table, ordered, int(self.max_rules)))
