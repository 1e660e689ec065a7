"""Hand calculations on this tree, where [p, q] are class counts:

root [10, 6], on a:  u [7, 1]   v [3, 5], on x ≤ 2: [3, 1] else [0, 4]   w [0, 0]
"""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.datasets import load_wine
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.support import mixed, problems
from wekapet.trees.smoothers.gradient_smoothing import LeaveOneOut
from wekapet.trees.smoothers.soft_routing import SoftRouting
from wekapet.trees.tree import EACH_VALUE, LEAF, THRESHOLD, Tree

TREE = Tree(
    parent=np.array([-1, 0, 0, 0, 2, 2]),
    kind=np.array([EACH_VALUE, LEAF, THRESHOLD, LEAF, LEAF, LEAF]),
    column=np.array([0, -1, 1, -1, -1, -1]),
    value=np.array([0, 0, 2.0, 0, 0, 0]),
    share=np.array([1, 0.5, 0.5, 0, 0.5, 0.5]),
    counts=np.array([[10.0, 6], [7, 1], [3, 5], [0, 0], [3, 1], [0, 4]]),
)
U, V_LOW, V_HIGH, W, UNKNOWN_LOW = [0, 9], [1, 2], [1, 3], [2, 0], [np.nan, 0]
SMOOTHERS = [
    wekapet.Frequency(), wekapet.Laplace(), wekapet.MEstimate(), wekapet.Curtailment(),
    wekapet.MBranch(), wekapet.LingYan(), wekapet.LingYan(0.3), wekapet.HierarchicalShrinkage(),
    wekapet.GradientSmoothing(), wekapet.GradientSmoothing("squared"), wekapet.BayesianSmoothing(),
]  # fmt: skip


def first_class(smoother, *rows):
    return pytest.approx(
        list(smoother.predict(TREE, smoother.estimates(TREE), np.array(rows, float))[:, 0]),
        abs=1e-14,
    )


def test_m_branch():
    # √N = 4, so m is 4, 12 and 4·(1 + 8/3) at heights 1, 2 and 3.
    root_of_two = (10 + 12 / 2) / (16 + 12)
    root_of_three = (10 + 44 / 3 / 2) / (16 + 44 / 3)
    u = (7 + 4 * root_of_two) / (8 + 4)
    v = (3 + 12 * root_of_three) / (8 + 12)
    low, high = (3 + 4 * v) / 8, (0 + 4 * v) / 8
    expected = [u, low, high, root_of_two, (u + low) / 2]
    assert expected == first_class(wekapet.MBranch(4), U, V_LOW, V_HIGH, W, UNKNOWN_LOW)


def test_ling_yan():
    estimates = [8 / 10, 4 / 6, 1 / 6, 11 / 18]  # u, v low, v high, w

    def mixed(*weights):
        return np.average(estimates, weights=weights)

    constant = [
        mixed(1, 0.09, 0.3, 0.3),
        mixed(0.3, 1, 0.3, 0.3),
        mixed(0.65, 0.65, 0.65 * 0.3, 0.3),
    ]
    assert constant == first_class(wekapet.LingYan(0.3), U, V_LOW, UNKNOWN_LOW)
    shares = [mixed(1, 0.25, 0.5, 0), mixed(0.5, 1, 0.5, 0), mixed(0.5, 0.5, 0.25, 1)]
    assert shares == first_class(wekapet.LingYan(), U, V_LOW, W)


def test_m_estimate():
    assert first_class(wekapet.MEstimate(2), U, V_HIGH) == [(7 + 2 * 10 / 16) / 10, 2 * 10 / 16 / 6]
    assert first_class(wekapet.MEstimate(2, smooth_root=True), V_HIGH) == [2 * 11 / 18 / 6]


def test_curtailment():
    assert first_class(wekapet.Curtailment(8), U, V_LOW, W) == [7 / 8, 3 / 8, 10 / 16]
    assert first_class(wekapet.Curtailment(4), V_LOW) == [3 / 4]
    assert first_class(wekapet.Curtailment(99, laplace=True), V_LOW) == [11 / 18]


def test_hierarchical_shrinkage():
    for smooth, root in ((False, 10 / 16), (True, 11 / 18)):
        v = root + (3 / 8 - root) / (1 + 8 / 16)
        expected = [v + (3 / 4 - 3 / 8) / (1 + 8 / 8), root]
        assert expected == first_class(wekapet.HierarchicalShrinkage(8, smooth), V_LOW, W)


def test_shrinkage_equals_imodels():
    from imodels import HSTreeClassifier

    X, y = load_wine(return_X_y=True)
    tree = DecisionTreeClassifier(random_state=0)
    ours = wekapet.ProbabilityTree(tree, wekapet.HierarchicalShrinkage(12, smooth_root=False))
    theirs = HSTreeClassifier(tree, reg_param=12)
    found, expected = (model.fit(X[::2], y[::2]).predict_proba(X) for model in (ours, theirs))
    assert 0 < found.min() < found.max() < 1
    np.testing.assert_allclose(found, expected, 0, 1e-12)


def test_gradient_smoothing_before_any_step():
    smoother = wekapet.GradientSmoothing(alpha=2, steps=0, smooth_root=False)
    expected = [(7 + 2 * 10 / 16) / (8 + 2), (3 + 2 * 10 / 16 + 2 * 3 / 8) / (4 + 4), 10 / 16]
    assert expected == first_class(smoother, U, V_LOW, W)


@pytest.mark.parametrize("loss", ["log", "squared"])
def test_the_leave_one_out_loss_and_its_gradient(loss):
    a, b = 2.0, 0.5  # at the root and at v
    left_out = [
        (7, (6 + a * 9 / 15) / (7 + a)),
        (1, (0 + a * 5 / 15) / (7 + a)),
        (3, (2 + a * 9 / 15 + b * 2 / 7) / (3 + a + b)),
        (1, (0 + a * 5 / 15 + b * 4 / 7) / (3 + a + b)),
        (4, (3 + a * 5 / 15 + b * 4 / 7) / (3 + a + b)),
    ]
    expected = sum(n * (-np.log(p) if loss == "log" else 2 * (1 - p) ** 2) for n, p in left_out)
    objective, point = LeaveOneOut(TREE, loss, smooth_root=False), np.log([a, b])
    value, gradient = objective(point)
    assert value == pytest.approx(expected)
    np.testing.assert_allclose(
        gradient, approx_fprime(point, lambda at: objective(at)[0]), atol=1e-6
    )
    stepped = wekapet.GradientSmoothing(loss, steps=50, smooth_root=False).estimates(TREE)
    alpha = (8 * stepped[1, 0] - 7) / (10 / 16 - stepped[1, 0])
    assert abs(np.log(alpha)) > 0.1


def prunings(tree, node, stop):
    """Each pruning of the subtree, as its prior and its leaves."""
    children = np.flatnonzero(tree.parent == node)
    yield stop if len(children) else 1, [node]
    below = [list(prunings(tree, child, stop)) for child in children]
    for parts in itertools.product(*below) if below else ():
        priors, leaves = zip(*parts, strict=True)
        yield (1 - stop) * math.prod(priors), list(itertools.chain(*leaves))


def chance_of_labels(counts, alpha):
    """The chance of one sequence of labels, each predicted from those before it."""
    chance, seen = 1, 0
    for count in counts.astype(int):
        for earlier in range(count):
            chance *= (earlier + alpha) / (seen + len(counts) * alpha)
            seen += 1
    return chance


@given(
    seed=st.integers(0, 10**6),
    alpha=st.sampled_from([0.1, 0.5, 2]),
    stop=st.sampled_from([0, 0.2, 0.5, 1]),
)
def test_bayesian_smoothing_is_the_sum_over_all_prunings(seed, alpha, stop):
    X, y = mixed(30, seed, missing=0, numeric=1, nominal=2)
    smoother = wekapet.BayesianSmoothing(alpha, stop)
    model = wekapet.ProbabilityTree(wekapet.J48(unpruned=True, collapse=False), smoother).fit(X, y)
    for tree in (TREE, model.model_.shape().tree):
        own = (tree.counts + alpha) / (tree.totals + tree.n_classes * alpha)[:, None]
        summed, total = np.zeros_like(own), 0
        for prior, leaves in prunings(tree, 0, stop):
            weight = prior * math.prod(chance_of_labels(tree.counts[at], alpha) for at in leaves)
            total += weight
            for leaf in np.flatnonzero(tree.kind == LEAF):
                answering = leaf
                while answering not in leaves:
                    answering = tree.parent[answering]
                summed[leaf] += weight * own[answering]
        is_leaf = tree.kind == LEAF
        np.testing.assert_allclose(
            smoother.estimates(tree)[is_leaf], summed[is_leaf] / total, 1e-11
        )


def test_soft_routing():
    root = 10.5 / 17
    u, v = (7 + root) / 9, (3 + root) / 9
    low, high = (3 + v) / 5, v / 5
    # Everywhere: 4/16 + 0.25 at the root, 4/8 + 0.25 at v. The row is on v's threshold.
    to_u, to_v = 8 * (np.exp(-1 / 2) + 0.5), 8 * (1 + 0.5)
    mixed = (to_u * u + to_v * (low + high) / 2) / (to_u + to_v)
    smoother = SoftRouting(m=1, leak=4, spread=0.25, blur=2, power=2, scales=(1, 1), offsets=(0, 0))
    assert [mixed**2 / (mixed**2 + (1 - mixed) ** 2)] == first_class(smoother, V_LOW)


def test_a_tree_of_one_leaf():
    def answer(smoother):
        return (
            wekapet.ProbabilityTree(smoothing=smoother)
            .fit([[0]] * 4, list("aaab"))
            .predict_proba([[0]])[0, 0]
        )

    assert answer(wekapet.MBranch(4)) == pytest.approx((3 + 4 / 2) / (4 + 4))
    assert answer(wekapet.LingYan()) == answer(wekapet.GradientSmoothing()) == pytest.approx(4 / 6)


@pytest.mark.parametrize("smoother", SMOOTHERS, ids=repr)
@given(problem=problems(), in_weka=st.booleans())
def test_every_smoother_gives_distributions_on_both_kinds_of_tree(smoother, problem, in_weka):
    tree = (
        wekapet.J48(unpruned=True, collapse=False)
        if in_weka
        else DecisionTreeClassifier(random_state=0)
    )
    found = (
        wekapet.ProbabilityTree(tree, smoother)
        .fit(*problem)
        .predict_distribution(problem[0])
        .to_numpy()
    )
    np.testing.assert_allclose(found.sum(axis=1), 1, 0, 1e-9)
    if getattr(smoother, "smooth_root", False):
        assert found.min() > 0
