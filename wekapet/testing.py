"""For the test suites of other implementations."""

from typing import Any

from wekapet.crosscheck.checking import check

__all__ = ["assert_matches_weka"]


def assert_matches_weka(data: Any, against: Any, **options: Any) -> None:
    """Fail with the explanation that ``wekapet check`` prints.

    Parameters
    ----------
    data : path or (X, y)
        One data set.
    against : str or classifier
        The model to be equal to.
    **options
        The candidate and the rest, as in ``wekapet.check``.
    """
    __tracebackhide__ = True
    verdict = check(data, against, **options)
    if not verdict.agrees:
        raise AssertionError(str(verdict))
