"""New leaf estimates for a tree that is already grown."""

from typing import Any

from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

import wekapet
from wekapet.discovery import import_modules_of
from wekapet.errors import ModelError
from wekapet.jvm.versions.models import ModelInJar, without_arrays
from wekapet.models.adapters.users_code import is_reference, referred_to
from wekapet.models.in_weka.native import NativeClassifier
from wekapet.models.trees.probability_tree import ProbabilityTree
from wekapet.shapes.smoothed_tree import SmoothedTree, counted_tree
from wekapet.storable import OWN_TYPES
from wekapet.trees.smoothers.smoother import Smoother


def reestimate(model: Any, smoothing: Smoother) -> ProbabilityTree:
    """The same tree with other probabilities. Its class counts suffice, so no data is needed.

    Parameters
    ----------
    model : fitted J48 or ProbabilityTree
        Such as ``load`` gives for a J48 that Weka saved. It is left as it is.
    smoothing : Smoother
        Such as ``MBranch()``.

    Returns
    -------
    ProbabilityTree
        Fitted, and equal to one that was fitted on the same rows.

    Examples
    --------
    >>> import wekapet
    >>> tree = wekapet.J48().fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    >>> wekapet.reestimate(tree, wekapet.Laplace()).predict_proba([[1]]).tolist()
    [[0.25, 0.75]]
    """
    grown = None
    if isinstance(model, NativeClassifier | ProbabilityTree):
        check_is_fitted(model)
        if isinstance(model.model_, ModelInJar):
            raise ModelError(without_arrays("A smoother", model.model_.jar))
        grown = counted_tree(model.model_)
    if grown is None:
        name = getattr(model, "classname", type(model).__name__)
        raise ModelError(f"Only one J48 tree can have its leaves re-estimated; got {name}.")
    grower = model.tree if isinstance(model, ProbabilityTree) else clone(model)
    result = ProbabilityTree(grower, smoothing)
    smoother = clone(result._smoother())
    smoother.check()
    result._restore({**model._state(), "model": SmoothedTree.of(grown.tree, smoother)})
    return result


def smoother_named(name: str) -> Smoother:
    """Makes the smoother with this name, in any letter case, or the user's own at FILE.py:NAME."""
    if is_reference(name):
        found = referred_to(name)
    else:
        import_modules_of("wekapet.trees")
        own = {one: kind for one, kind in OWN_TYPES.items() if one in dir(wekapet)}
        own = {one: kind for one, kind in own.items() if Smoother in kind.__mro__[1:]}
        by_folded = {one.casefold(): kind for one, kind in own.items()}
        if (found := by_folded.get(name.replace("-", "").replace("&", "").casefold())) is None:
            raise ModelError(f"There is no smoother {name!r}. They are {', '.join(own)}.")
    smoother = found() if isinstance(found, type) else found
    if not isinstance(smoother, Smoother):
        raise ModelError(f"{name} is not a wekapet.Smoother.")
    return smoother
