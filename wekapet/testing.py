"""For the test suites of other implementations."""

from typing import Any

from wekapet.crosscheck.checking import check

__all__ = ["assert_matches_weka"]


def assert_matches_weka(data: Any, against: Any, **options: Any) -> None:
    """Fail with the explanation that ``wekapet check`` prints. Arguments are as in check."""
    __tracebackhide__ = True
    verdict = check(data, against, **options)
    if not verdict.agrees:
        raise AssertionError(str(verdict))
