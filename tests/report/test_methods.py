"""The table of methods, and the files that a paper includes as its study grows."""

import sklearn
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.support import mixed
from wekapet.report.methods import method_table

SKLEARN = f"scikit-learn {sklearn.__version__}"


def test_each_method_is_its_settings_its_search_and_its_library():
    search = GridSearchCV(GaussianNB(priors=[0.5, 0.5]), {"var_smoothing": [0.1, 1]}, cv=2)
    models = {"tree": "C4.4", "smoothed": "C4.5-M", "linear": "LR", "search": search}
    results = wekapet.compare(mixed(rows=40, nominal=0, missing=0, classes=2), models, cv=2)
    weka = f"Weka {results.manifest['versions']['weka']}"
    assert [method.text for _, method in method_table(results).rows] == [
        f"weka.classifiers.trees.J48 -O -U -A -M 2. {weka}.",
        "ProbabilityTree(smoothing=MBranch(), tree=weka.classifiers.trees.J48 -C 0.25 -M 2). "
        f"{weka}.",
        "LogisticRegression(max_iter=1000, random_state=1), on one-hot and standardised columns. "
        f"{SKLEARN}.",
        "GaussianNB(priors=[0.5, 0.5]). A grid of var_smoothing in [0.1, 1]; chosen by its own "
        f"score on 2 inner folds. {SKLEARN}.",
    ]


def test_a_large_study_still_has_every_table_and_figure(tmp_path):
    data = {f"set {seed}": mixed(rows=30, seed=seed) for seed in range(8)}
    results = wekapet.compare(data, [f"KNN-{k}" for k in range(1, 10)], cv=2, metrics="cll")
    wekapet.write_report(results, tmp_path / "report.tex")
    assert (tmp_path / "tables" / "cll-differences.tex").read_text().count("set 7") == 8
    assert "IBk -K 9" in (tmp_path / "tables" / "methods.tex").read_text()
    assert (tmp_path / "figures" / "overlaid.pdf").exists()
