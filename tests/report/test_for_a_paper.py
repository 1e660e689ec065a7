"""Tests across data sets, and the claims, captions and figures that go into a paper."""

import baycomp
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from scipy import stats as reference

import wekapet
from tests.support import mixed
from wekapet import stats
from wekapet.options.studies import ReportOptions
from wekapet.report import tables
from wekapet.report.as_html import as_html
from wekapet.report.as_latex import as_floats
from wekapet.report.conclusion import conclusion
from wekapet.report.document import Picture, Table, cells
from wekapet.report.outline import metric_tables, outline
from wekapet.report.view import views_of


@pytest.fixture(scope="module")
def results():
    data = [mixed(seed=seed, classes=2) for seed in range(8)]
    return wekapet.compare(data, ["ZeroR", "NB", "C4.5", "C4.5-L"], cv=4)


@pytest.mark.parametrize("rope", [0, 0.01, 0.05])
def test_the_bayesian_signed_rank_test_equals_baycomps(rope):
    random = np.random.default_rng(3)
    a = random.uniform(0.6, 0.9, 15).round(2)
    b = (a + random.normal(0.01, 0.04, 15)).round(3)
    b[:2] = a[:2]
    ours = stats.bayesian_signed_rank_test(a, b, rope=rope)
    theirs = baycomp.SignedRankTest.probs(a, b, rope, nsamples=20_000, random_state=1)
    found = (ours.above, ours.equivalent, ours.below) if rope else (ours.above, ours.below)
    # Both are estimates from 20,000 draws: this is four standard errors of their difference.
    assert found == pytest.approx(theirs, abs=0.02)


def test_wilcoxon_with_holm_equals_scipys_and_decides_the_bars(results):
    means = results.means("auc")
    pairs = [(a, b) for at, a in enumerate(means) for b in means.columns[at + 1 :]]
    scores = pd.DataFrame(
        np.random.default_rng(0).normal([0, 0.5, 1, 2], size=(12, 4)), None, means.columns
    )
    raw = np.array([reference.wilcoxon(scores[a], scores[b]).pvalue for a, b in pairs])
    adjusted = np.minimum(np.maximum.accumulate(np.sort(raw) * np.arange(6, 0, -1)), 1)
    found = stats.wilcoxon_holm(scores)
    np.testing.assert_allclose(sorted(found.loc[pair] for pair in pairs), adjusted)
    ranks, differs = results.friedman("auc").ranks, stats.wilcoxon_holm(means) <= 0.05
    ax = wekapet.plots.critical_difference(results, "auc", posthoc="wilcoxon")
    bars = [line.get_xdata() for line in ax.lines if line.get_linewidth() > 2]
    for a, b in pairs:
        is_joined = any(
            low <= min(ranks[[a, b]]) and max(ranks[[a, b]]) <= high for low, high in bars
        )
        assert not (is_joined and differs.loc[a, b])
    assert bars and differs.to_numpy().any()


def test_the_ranking_has_friedmans_p(results):
    (view,) = views_of(results.select(datasets=results.datasets[:3]), ReportOptions(metrics="auc"))
    p = reference.friedmanchisquare(*view.means.to_numpy().T).pvalue
    assert f"p = {p:.3f}" in tables.ranking_table(view).notes[0]


def test_a_model_is_called_best_only_if_a_test_says_so(results):
    def claim(models, sets):
        part = results.select(models, results.datasets[:sets])
        return " ".join(conclusion(views_of(part, ReportOptions(metrics="auc"))[0]))

    assert claim(["ZeroR", "NB"], 8).startswith("NB is best")
    assert claim(["ZeroR", "NB"], 1).startswith("NB is best")
    for doubtful in (claim(["ZeroR", "NB"], 3), claim(["C4.5", "C4.5-L"], 1)):
        assert "best" not in doubtful and "no test sets it above" in doubtful


def test_captions_explain_bold_and_give_no_advice(results):
    views = views_of(results, ReportOptions(metrics=["cll", "fit_seconds"]))
    floats = [as_floats(table) for view in views for table in metric_tables(view)]
    assert "Bold marks the highest mean" in floats[0] and "infinite" in floats[0]
    assert not [word for word in ("floor", "rope", "stock") if word in " ".join(floats)]


def test_figures_fit_a_column_with_text_of_seven_points(results):
    pictures = [
        one for one in outline(views_of(results, ReportOptions())) if isinstance(one, Picture)
    ]
    assert len(pictures) >= 6
    for picture in pictures:
        picture.figure.draw_without_rendering()
        sizes = [text.get_fontsize() for text in picture.figure.findobj(Text) if text.get_text()]
        assert min(sizes) >= 7 and picture.figure.get_tightbbox().width <= 3.4, picture.name


def test_a_table_too_large_to_read_is_folded_away():
    from wekapet.report.document import Heading

    rows = [cells(*range(50))] * 100
    page = as_html("", [Heading("h"), Table("t", list(map(str, range(50))), rows)])
    assert "<details><summary>Show its 100 rows and 49 columns" in page


def test_an_evaluation_of_many_classes_lists_confusions_and_bounds_its_bootstrap():
    random = np.random.default_rng(0)
    y = np.repeat(np.arange(300), 3)
    X = pd.DataFrame({"x": y + random.normal(size=900)})
    model = wekapet.NaiveBayes().fit(X, y)
    seen = []
    found = wekapet.evaluate(model, X, y, progress=lambda *state: seen.append(state))
    assert "commonest confusions" in repr(found) and len(repr(found)) < 50_000
    assert np.isnan(found.intervals["auc"]).all() and seen[-1] == (200, 200)
    assert found.intervals["brier"][0] < found.brier < found.intervals["brier"][1]
    assert "bootstrap=200" in repr(found)
