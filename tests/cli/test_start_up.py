"""What a command leaves unimported."""

from sklearn.utils import fixes

from tests.support import saved, succeeds

SLOW = ["scipy.stats._stats_py", "sklearn.model_selection", "sklearn.tree", "matplotlib"]
SLOW += ["numpy.f2py.crackfortran", "numpy.testing._private"]
# scikit-learn 1.6 imports scipy.optimize itself, for this function.
SLOW += [] if hasattr(fixes, "line_search_wolfe1") else ["scipy.optimize"]


def test_a_small_compare_spares_the_slow_imports_and_they_still_work(tmp_path):
    done = succeeds(f"""
        import contextlib, sys
        from wekapet.__main__ import start
        sys.argv[1:] = ["compare", {str(saved(tmp_path))!r}, "-m", "J48", "--repeats", "1"]
        with contextlib.suppress(SystemExit):
            start()
        print([name for name in {SLOW} if name in sys.modules])
        import numpy, scipy.stats as held
        numpy.testing.assert_equal(1, 1)
        from scipy.stats.mstats import gmean
        print(gmean([2, 8]), held.rankdata([5, 1]))
    """)
    assert "CLL per fold" in done.stdout
    assert done.stdout.splitlines()[-2:] == ["[]", "4.0 [2. 1.]"]


def test_help_needs_no_numerical_library():
    done = succeeds("import sys, wekapet.cli.main; print('numpy' in sys.modules)")
    assert done.stdout.strip() == "False"
