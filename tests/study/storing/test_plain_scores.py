import numpy as np
import pytest
from scipy import stats
from scipy.io import arff

import wekapet
from tests.support import INPUTS, cli
from wekapet.errors import DataError
from wekapet.options.studies import ScoringOptions
from wekapet.report.published import beside_printed, matched, read_printed, tables_against
from wekapet.study.analysing.results import results_of
from wekapet.study.analysing.score_table import ScoreTable
from wekapet.study.analysing.scoring import StudyScorer
from wekapet.study.plain_scores import read_scores


def imported(folder, text, metric=None):
    (folder / "table.csv").write_text(text, "utf-8")
    record = read_scores(folder / "table.csv", metric)
    return results_of(ScoreTable(record, StudyScorer(record, ScoringOptions())))


@pytest.mark.parametrize(
    "text",
    [
        "Data,A,B,Remarks,Mean\niris,0.9,0.8,checked,0.85\nwine,0.75,0.5,,0.625\n",
        "dataset,model,score\niris,A,0.9\niris,B,0.8\nwine,A,0.75\nwine,B,0.5\n",
        "Model;Data set;Accuracy\nA;iris;90,0\nB;iris;80,0\nA;wine;75,0\nB;wine;50,0\n",
        "Table 3\n\n,A,B\niris,90% ± 2,80 (3) ●\nwine,$75 \\pm 1$,50+-4\nAverage,82.5,65\n",
        "data,method,metric,value\niris,A,accuracy,.9\niris,B,accuracy,.8\nwine,A,accuracy,.75\n"
        "wine,B,accuracy,.5\nwine,B,kappa,.1\n",
    ],
)
def test_every_layout_gives_the_same_means(tmp_path, text):
    means = imported(tmp_path, text, "accuracy").means("accuracy")
    assert means.to_dict("index") == {"iris": {"A": 0.9, "B": 0.8}, "wine": {"A": 0.75, "B": 0.5}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataset,model,score\niris,A,0.9\n", "--metric accuracy"),
        ("dataset,model,auc\niris,A,0.9\niris,A,0.8\n", "row 2: A on iris is there twice"),
        ("dataset,model,auc\niris,A,0.9\niris,B,good\n", "row 2: 'good', for B, is no score"),
        ('dataset,model,rmse\niris,A,"1,234"\n', "thousands separator"),
        ("dataset,model,run,auc\niris,A,1,0.9\niris,A,2,0.8\n", "n_train and n_test"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        imported(tmp_path, text)


def test_folds_get_the_corrected_t_test(tmp_path):
    a, b = np.array([0.9, 0.8, 0.85, 0.7]), np.array([0.8, 0.78, 0.7, 0.69])
    lines = [f"iris,{fold},{a[fold]},{b[fold]}\n" for fold in range(4)]
    results = imported(tmp_path, "".join(["dataset,fold,A,B\n", *lines]), "auc")
    t = (a - b).mean() / np.sqrt((1 / 4 + 1 / 3) * (a - b).var(ddof=1))
    assert results.tests("auc")["p"].item() == pytest.approx(2 * stats.t.sf(t, 3))
    assert results.scores["fold"].min() == 1


def test_means_get_the_tests_across_data_sets(tmp_path):
    means = np.random.default_rng(0).uniform(1, 9, (6, 3)).round(2)
    lines = [f"set{at},{','.join(map(str, row))}\n" for at, row in enumerate(means)]
    (tmp_path / "means.csv").write_text("".join(["name,A,B,C\n", *lines]))
    folder = tmp_path / "study"
    assert cli("study", "import", folder, tmp_path / "means.csv", "--metric", "MAE").exit_code == 0
    page = (folder / "report.html").read_text("utf-8")
    assert f"{stats.friedmanchisquare(*means.T).pvalue:.3f}" in page and "Nemenyi" in page


def test_openmls_predictions_import(tmp_path):
    wekapet.compare(INPUTS / "task.arff", "NB", cv=INPUTS / "task-splits.arff", out=tmp_path)
    file = INPUTS / "task-predictions.arff"
    assert cli("study", "import", tmp_path, file, "--name", "run").exit_code == 0
    rows, _ = arff.loadarff(file)
    right = rows["prediction"] == rows["correct"]
    scores = wekapet.Results(tmp_path).scores.query("model == 'run'")
    assert scores["accuracy"].tolist() == [right[rows["fold"] == at].mean() for at in (0, 1)]


def test_a_printed_cell_agrees_is_within_noise_or_differs(tmp_path):
    # The mean is 0.8258 and the deviation 0.0129, so other folds move it by up to
    # 3.182 * 0.0129 * sqrt(2 / 4) = 0.029.
    folds = [0.8108, 0.8208, 0.8308, 0.8408]
    lines = [f"Set-{x},C4.5,{at},{value}\n" for x in "abcdef" for at, value in enumerate(folds)]
    results = imported(tmp_path, "".join(["dataset,model,fold,accuracy\n", *lines]))
    cells = ["82.6±1.3", "82.5", "82.6±1.9", "85.4", "85.6", "–", "70"]
    table = tmp_path / "paper.csv"
    lines = [f"set {x},{cell}\n" for x, cell in zip("ABCDEFG", cells, strict=True)]
    table.write_text("".join(["Data,c45\n", *lines]), "utf-8")
    compared = beside_printed(results, read_printed(table, results, "accuracy"), "accuracy")
    assert compared["verdict"].tolist() == ["agrees", "agrees", "noise", "noise", "differs"]
    tables, agrees = tables_against(results, table, "accuracy")
    assert not agrees and [row[1].text for row in tables[-1].rows] == ["'set G'", "'Set-f'"]


def test_a_name_that_fits_two_is_not_matched():
    assert matched(["j48 c 01", "nb"], ["J48 C=0.1", "J48 C=01", "NB"]) == {"NB": "nb"}
