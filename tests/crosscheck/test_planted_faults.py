"""No verdict on a planted fault states a false cause, and the known ones are named."""

import pytest

from tests.crosscheck.planted_faults import FAULTS
from tests.crosscheck.solver_grid import Case

# Three scores give the same edges on these rows, so the verdict lists them and confirms none.
NAMED_IN_PART = "Chow-Liu, first root, α = 0.2"


@pytest.mark.parametrize("planted", FAULTS, ids=str)
def test_a_known_fault_is_named_and_nothing_false_is_said(planted, uci):
    verdict, outcome = planted.judged(uci)
    is_due = planted.causes and planted.fault != NAMED_IN_PART
    assert verdict.rows_differing and outcome == ("named" if is_due else "not named"), verdict


@pytest.mark.parametrize(
    "case",
    [
        Case("diabetes", "SVC", "StandardScaler", 10),
        Case("diabetes", "SVC", "StandardScaler", 5),
        Case("diabetes", "SVC", "RobustScaler", 1),
        Case("diabetes", "LogisticRegression", "StandardScaler", 1),
    ],
    ids=str,
)
def test_a_fit_within_a_solvers_tolerance_confirms_nothing_and_states_nothing_false(case, uci):
    verdict, false = case.judged(uci)
    assert false == [], verdict
    assert "confirmed" not in [found.certainty for found in verdict.findings], verdict
