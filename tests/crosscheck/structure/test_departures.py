"""Where a tree or a network that is handed over first differs from Weka's."""

import pytest

import wekapet
from tests.crosscheck import other_ports as ports
from tests.crosscheck.port import PortWithTree
from tests.crosscheck.searching.test_causes import stated
from tests.support import mixed, saved_with_class_at

COMPLETE = mixed(rows=200, numeric=0, nominal=6, missing=0)


def test_a_tree_shows_where_it_departs():
    by_gain = wekapet.check(COMPLETE, "C4.4", estimator=PortWithTree("gain"), cv=3).departure
    assert not by_gain.is_tie and "highest information gain" in by_gain.reason
    assert max(by_gain.columns, key=lambda one: one.information_gain).column in by_gain.candidate
    assert len(by_gain.columns) == 6 and all(
        0 < one.gini < 1 for one in by_gain.columns if one.can_split
    )
    tie = wekapet.check(COMPLETE, "C4.4", estimator=PortWithTree("last tie"), cv=2)
    assert tie.departure.is_tie and "mere tie" in str(tie)


def test_the_first_edge_that_differs(tmp_path):
    path = saved_with_class_at(tmp_path / "d.arff", 5, rows=200, numeric=0, nominal=5, missing=0)
    right = wekapet.check(path, "TAN", estimator=ports.TanWithParents(), cv=3, tolerance=1e-12)
    assert right.agrees and (right.trees_compared, right.edge) == (3, None)
    rooted = wekapet.check(path, "TAN", estimator=ports.TanWithParents(root=2), cv=3)
    assert rooted.edge.same_edges and "the candidate's is 'c2'" in str(rooted)
    chain = wekapet.check(path, "TAN", estimator=ports.TanWithParents(chain=True, alpha=2), cv=3)
    assert chain.edge.candidate == f"c{int(chain.edge.column[1]) - 1}" != chain.edge.weka
    assert "Weka has no edge between" in str(chain) and stated(chain) == {"score", "alpha"}
    with pytest.raises(wekapet.DataError, match="names the column 'c9', which the data lacks"):
        wekapet.check(path, "TAN", estimator=ports.Tan(), tree={"parents": {"c0": "c9"}}, cv=3)
