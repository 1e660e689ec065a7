"""Pooled AUC and correlation are biased under leave-one-out, so no report shows them unasked."""

import pytest

from tests.support import cli, saved


@pytest.mark.parametrize(("target", "biased"), [("answer", "AUC"), ("n0", "correlation")])
def test_a_biased_metric_is_shown_only_when_named(tmp_path, target, biased):
    data = saved(tmp_path, rows=20, missing=0)
    command = ["compare", data, "-m", "ZeroR", "--leave-one-out", "--target", target]
    usual = cli(*command)
    assert usual.exit_code == 0 and biased.lower() not in usual.stdout.lower()
    assert biased.lower() in cli(*command, "--metric", biased).stdout.lower()
