"""An assertion for the test suites of other implementations of Weka's learners."""

from typing import Any

from wekapet.crosscheck.checking import check

__all__ = ["assert_matches_weka"]


def assert_matches_weka(data: Any, against: Any, **options: Any) -> None:
    """Raise AssertionError, with the verdict of ``wekapet.check``, unless a candidate agrees.

    Parameters
    ----------
    data : path or (X, y)
        One data set.
    against : str or classifier
        The reference model, which the candidate should equal.
    **options
        The candidate and any other arguments of ``wekapet.check``.
    """
    __tracebackhide__ = True
    verdict = check(data, against, **options)
    if not verdict.agrees:
        raise AssertionError(str(verdict))
