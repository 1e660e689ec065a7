"""The Weka Experimenter's folds as a scikit-learn splitter."""

from sklearn.model_selection import BaseCrossValidator

from wekapet.resampling.experimenter_folds import ExperimenterFolds


class WekaKFold(ExperimenterFolds, BaseCrossValidator):  # type: ignore[misc]
    """Repeated stratified folds, with the Experimenter's rows and its training order.

    As in Weka, rows without a class are shuffled with the rest, and a numeric target is not
    stratified. ``WekaKFold(10, 1, seed=1)`` gives the Explorer's folds.

    Parameters
    ----------
    n_splits : int, default 10
        The number of folds.
    n_repeats : int, default 1
        The number of times that the rows are shuffled and divided.
    seed : int, default 1
        Repeat r shuffles with the seed ``seed + r - 1``.

    Examples
    --------
    >>> [test.tolist() for _, test in WekaKFold(2).split([[0]] * 4, list("aabb"))]
    [[3, 1], [2, 0]]
    """

    __module__ = "wekapet"  # The name that a pickle has.
