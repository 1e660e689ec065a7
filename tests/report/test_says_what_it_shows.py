"""Figures, notes and files hold what they claim to."""

import itertools

import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

import wekapet
from tests.support import INPUTS, cli, saved
from wekapet import plots


def test_the_diagram_joins_exactly_the_pairs_that_the_test_cannot_part(tmp_path):
    assert cli("study", "import", tmp_path / "study", INPUTS / "cliques.csv").exit_code == 0
    results = wekapet.Results(tmp_path / "study")
    means, ranks = results.means("accuracy"), results.ranking("accuracy")["mean_rank"]
    pairs = list(itertools.combinations(ranks.index, 2))
    adjusted = wekapet.stats.holm([stats.wilcoxon(means[a], means[b]).pvalue for a, b in pairs])
    ax = plots.critical_difference(results, "accuracy", posthoc="wilcoxon", ax=Figure().subplots())
    joined = set()
    for line in (line for line in ax.lines if line.get_color() == "k"):
        places = list(line.get_xdata())
        is_on = ranks.isin(places) if line.get_marker() == "o" else ranks.between(*places)
        joined |= set(itertools.combinations(ranks.index[is_on], 2))
    assert joined == {pair for pair, p in zip(pairs, adjusted, strict=True) if p > 0.05}


def test_piped_tables_name_no_bold_and_empty_cells_are_empty(tmp_path):
    models = ["-m", "ZeroR", "-m", "J48", "--folds", 2, "--repeats", 1]
    printed = cli("compare", saved(tmp_path), *models, "--out", tmp_path / "study").stdout
    assert "significantly worse" in printed and "Bold" not in printed
    fits = pd.read_csv(tmp_path / "study" / "fits.csv")
    assert fits["fast_path"][fits["model"] == "ZeroR"].isna().all()
