"""What a command leaves unimported."""

from tests.support import saved, succeeds

SLOW = ["scipy.stats._stats_py", "sklearn.model_selection", "sklearn.tree", "matplotlib"]


def test_a_small_compare_spares_the_slow_imports_and_they_still_work(tmp_path):
    done = succeeds(f"""
        import contextlib, sys
        from wekapet.__main__ import start
        sys.argv[1:] = ["compare", {str(saved(tmp_path))!r}, "-m", "J48", "--repeats", "1"]
        with contextlib.suppress(SystemExit):
            start()
        print([name for name in {SLOW} if name in sys.modules])
        import scipy.stats as held
        from scipy.stats.mstats import gmean
        print(gmean([2, 8]), held.rankdata([5, 1]))
    """)
    assert "CLL per fold" in done.stdout
    assert done.stdout.splitlines()[-2:] == ["[]", "4.0 [2. 1.]"]
