import subprocess

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve

import wekapet
from tests.support import mixed, program
from wekapet import plots
from wekapet.options.studies import ReportOptions
from wekapet.report import tables
from wekapet.report.as_latex import as_floats
from wekapet.report.document import Table, cells
from wekapet.report.view import views_of

MODELS = ["ZeroR", "NB", "C4.4", "C4.5-L"]


@pytest.fixture(scope="module")
def results():
    return wekapet.compare([mixed(seed=seed, classes=2) for seed in range(3)], MODELS, cv=5)


def table_of(results, metric, **style):
    (view,) = views_of(results, ReportOptions(metrics=metric, baseline="NB", **style))
    return tables.score_table(view)


def test_decimals_percentages_and_the_deviation_can_be_set(results):
    mean, deviation = (one("accuracy").iloc[0, 1] for one in (results.means, results.deviations))
    assert table_of(results, "accuracy").rows[0][1].text == f"{mean:.3f}±{deviation:.3f}"
    shown = table_of(results, "accuracy", percent=True, decimals=2, deviation=False)
    assert shown.rows[0][1].text == f"{100 * mean:.2f}" and "in percent" in shown.title
    assert table_of(results, "cll", percent=True) == table_of(results, "cll")


@pytest.mark.parametrize("alpha", [0.001, 0.5])
def test_marks_and_the_footer_follow_the_level(results, alpha):
    table, tests = table_of(results, "cll", alpha=alpha), results.tests(baseline="NB")
    for column, model in enumerate(table.header[2:], 2):
        own = tests[tests["model"] == model]
        marks = [row[column].mark for row in table.rows[:3]]
        assert list(map(bool, marks)) == (own["p"] <= alpha).tolist()
        assert table.rows[-1][column].text == "/".join(str(marks.count(m)) for m in ("○", "", "●"))
    assert f"p ≤ {alpha}" in table.notes[0] and "large data sets dominate" in table.notes[-1]


def test_the_baseline_is_in_every_part(results):
    parts = table_of(results, "cll").parts(2)
    assert [part.header[1:] for part in parts] == [["NB", m] for m in MODELS if m != "NB"]
    assert all(part.rows[0][1] == parts[0].rows[0][1] for part in parts)


def test_a_long_wide_table_with_awkward_names_fits_a_two_column_paper(tmp_path):
    rows = [cells(f'稀_{at} 5% "x"', *["-100.00±10.00"] * 12) for at in range(60)]
    table = Table("A & B", ["Data set", *"BCDEFGHIJKLM"], rows, ["#1"], pinned=1, name="t")
    (tmp_path / "paper.tex").write_text(
        "\\documentclass[twocolumn]{article}\\usepackage[T1]{fontenc}"
        "\\usepackage{lmodern,array,booktabs,graphicx}\\begin{document}\n"
        + as_floats(table)
        + "Text.\\end{document}"
    )
    command = [program("pdflatex"), "-halt-on-error", "paper.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert b"Overfull" not in log and b"too large" not in log
    assert as_floats(table).count("Data set & B &") == as_floats(table).count("\\label") == 4


@pytest.mark.parametrize("plot", [plots.roc_curves, plots.reliability_diagram])
def test_models_are_overlaid_and_arrays_draw_the_same(results, plot):
    left, right = Figure().subplots(2)
    plot(results, MODELS, dataset="data1", ax=left)
    stored = {name: results.predictions("data1", name) for name in MODELS}
    arrays = {name: table[["p_yes", "p_no"]].to_numpy() for name, table in stored.items()}
    plot(stored["NB"]["actual"], arrays, labels=["yes", "no"], ax=right)
    for ax in (left, right):
        assert [text.get_text() for text in ax.get_legend().get_texts()] == MODELS
        assert len({line.get_color() for line in ax.lines[1:]}) == 4
    for own, other in zip(left.lines, right.lines, strict=True):
        np.testing.assert_allclose(own.get_xydata(), other.get_xydata())


def test_a_two_class_reliability_diagram_shows_a_bias_to_one_side():
    random = np.random.default_rng(0)
    truth = random.random(4000)
    y, too_high = (random.random(4000) < truth).astype(int), np.sqrt(truth)
    line = plots.reliability_diagram(y, too_high, ax=Figure().subplots()).lines[-1]
    observed, predicted = calibration_curve(y, too_high, n_bins=10, strategy="uniform")
    np.testing.assert_allclose(line.get_xydata(), np.column_stack([predicted, observed]))
    assert (observed < predicted).all()
    other = plots.reliability_diagram(y, too_high, positive=0, ax=Figure().subplots()).lines[-1]
    assert (other.get_ydata() > other.get_xdata()).all()
