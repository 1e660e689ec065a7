"""Python, the command line and a study file give one answer, before and after saving."""

import io
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import wekapet
from tests.support import SAMPLES, cli, mixed

pytestmark = pytest.mark.filterwarnings("ignore::wekapet.WekapetWarning")

WORDS = "weka.filters.unsupervised.attribute.StringToWordVector"
MODELS = [
    "C4.4-M",
    "C4.4-B",
    "NB",
    "KNN-3",
    "SimpleLogistic -I 5",
    "ID3",
    "FilteredClassifier -F weka.filters.unsupervised.attribute.Discretize -W J48",
    f"FilteredClassifier -F {WORDS} -W weka.classifiers.bayes.NaiveBayes",
]


def awkward_file(path, seed, unlabelled, class_first, text, weights, groups):
    X, y = mixed(rows=36, seed=seed)
    random = np.random.default_rng(seed)
    if text:
        X["note"] = [f"{label} {random.choice(['hot', 'cold'])}" for label in y]
    if groups:
        X["site"] = pd.Categorical(random.choice(list("abcdefg"), len(X)))
    y.iloc[random.choice(len(y), unlabelled, replace=False)] = np.nan
    X.insert(0 if class_first else X.shape[1], "answer", y)
    wekapet.write_data(path, X, sample_weight=random.integers(1, 4, len(X)) if weights else None)
    return path


def by_row(table):
    return table.sort_values("row").filter(regex="^row$|^p_").to_numpy(float)


def in_python(function):
    try:
        return function()
    except wekapet.WekapetError:
        return "refused"


def of_study(folder):
    if not (folder / "scores.csv").exists() or len(wekapet.Results(folder).failures):
        return "refused"
    return by_row(wekapet.Results(folder).predictions("data", "m"))


def of_file(path):
    return by_row(pd.read_csv(path, float_precision="round_trip")) if path.exists() else "refused"


@settings(max_examples=12, phases=[Phase.explicit, Phase.generate])
@example(
    model=MODELS[-2], seed=1, unlabelled=4, class_first=True, text=True, weights=True, groups=True
)
@given(
    model=st.sampled_from(MODELS),
    seed=st.integers(0, 1000),
    unlabelled=st.sampled_from([4, 0]),
    class_first=st.booleans(),
    text=st.booleans(),
    weights=st.booleans(),
    groups=st.booleans(),
)
def test_every_way_gives_equal_numbers_or_refuses(model, **shape):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file = awkward_file(folder / "data.arff", **shape)
        reading = {"target": "answer"} | ({"text": ["note"]} if shape["text"] else {})
        grouping = {"groups": "site"} if shape["groups"] else {}
        # ID3 takes no numbers, and a reader of words needs some.
        is_refused = model == "ID3" or (WORDS in model and not shape["text"])
        for answers in by_folds(model, file, reading, grouping), on_all_rows(model, file, reading):
            for way, answer in answers.items():
                assert isinstance(answer, str) == is_refused, way
                np.testing.assert_equal(answer, next(iter(answers.values())), err_msg=way)


def as_flags(options):
    return [word for key, value in options.items() for word in (f"--{key}", *np.ravel(value))]


def by_folds(model, file, reading, grouping):
    folder, options = file.parent, {**reading, **grouping, "folds": 3}
    flags = [file, "-m", f"m={model}", *as_flags(options)]
    X, y, weights = wekapet.read_data(file, **reading, return_weights=True)
    keys = "\n".join(f"{key} = {json.dumps(value)}" for key, value in (reading | grouping).items())
    (folder / "file.toml").write_text(
        f'data = ["data.arff"]\nmodels.m = {json.dumps(model)}\nreport.formats = []\n'
        f"design = {{ folds = 3, repeats = 1 }}\n[reading]\n{keys}"
    )
    cli("run", folder / "file.toml")
    (folder / "flags").mkdir()
    cli("compare", *flags, "--repeats", 1, "--out", folder / "flags", "--metric", "cll")
    in_python(
        lambda: wekapet.compare(
            file, {"m": model}, cv=3, out=folder / "python", **reading, **grouping
        )
    )
    in_python(
        lambda: wekapet.compare(
            (X, y, weights), {"m": model}, cv=3, out=folder / "frame", **grouping
        )
    )
    cli("evaluate", *flags, "--bootstrap", 0, "--predictions", folder / "evaluated.csv")
    cli("folds", *flags, "--out", folder / "kit")
    answers = {way: of_study(folder / way) for way in ("file", "flags", "python", "frame")} | {
        "evaluate flags": of_file(folder / "evaluated.csv"),
        "evaluate": in_python(
            lambda: by_row(wekapet.evaluate(model, file, bootstrap=0, **options).predictions)
        ),
        "kit": of_file(folder / "kit" / "models" / "m" / "probabilities.csv"),
    }
    if (folder / "evaluated.csv").exists():
        verdict = wekapet.check(file, model, predictions=folder / "evaluated.csv", **options)
        assert verdict.agrees and verdict.largest_difference < 1e-15
    return answers


def on_all_rows(model, file, reading):
    X, y, weights = wekapet.read_data(file, **reading, return_weights=True)
    saved, again = file.with_name("fitted.wekapet"), file.with_name("saved.wekapet")
    cli("fit", file, "-m", model, "--out", saved, *as_flags(reading))

    def fitted_here():
        fitted = wekapet.make_model(model).fit(X, y, weights)
        wekapet.save(fitted, again)
        return fitted.predict_distribution(X).to_numpy()

    def printed(path):
        if not (text := cli("predict", path, file).stdout):
            return "refused"
        return pd.read_csv(io.StringIO(text), float_precision="round_trip").iloc[:, 1:].to_numpy()

    return {
        "fit": in_python(fitted_here),
        "load": in_python(lambda: wekapet.load(saved).predict_distribution(X).to_numpy()),
        "fit and predict": printed(saved),
        "save and predict": printed(again),
    }


def gapped(folder, rows=100, without_class=(3, 11, 12, 40, 55)):
    X, y = mixed(rows=rows)
    y.iloc[list(without_class)] = np.nan
    wekapet.write_data(folder / "data.arff", X, y)
    return folder / "data.arff", y


@pytest.mark.parametrize("last", [89, 99])
def test_listed_folds_count_all_the_rows(tmp_path, last):
    file, y = gapped(tmp_path)
    results = wekapet.compare(file, ["NB"], cv=[(np.arange(60), np.arange(60, last + 1))])
    tested = results.predictions("data", "NB")
    assert tested["row"].tolist() == list(range(60, last + 1))
    assert tested["actual"].tolist() == y[60 : last + 1].tolist()


def test_a_kits_folds_repeat_the_study_on_the_table_and_on_the_kits_copy(tmp_path):
    file, _ = gapped(tmp_path)
    wekapet.export_folds(file, tmp_path / "kit", cv=3)
    expected = wekapet.compare(file, ["C4.4-B"], cv=3).predictions("data", "C4.4-B")
    for table in (file, tmp_path / "kit" / "data.arff"):
        again = wekapet.compare(table, ["C4.4-B"], splits=tmp_path / "kit" / "folds.csv")
        pd.testing.assert_frame_equal(again.predictions("data", "C4.4-B"), expected)


def test_the_files_of_an_earlier_kit_keep_their_meaning(tmp_path):
    kit, file = SAMPLES / "kit-v1-unlabelled" / "kit", SAMPLES / "kit-v1-unlabelled" / "data.arff"
    answers = kit / "models" / "NB" / "probabilities.csv"
    study = wekapet.compare(file, ["NB"], splits=kit / "folds.csv", out=tmp_path / "study")
    probabilities = study.predictions("data", "NB").filter(like="p_")
    np.testing.assert_allclose(probabilities, pd.read_csv(answers).filter(like="p_"), 1e-12)
    assert wekapet.check(file, "NB", predictions=answers, cv=3)
    assert cli("study", "import", tmp_path / "study", answers, "--name", "kit").exit_code == 0
    with pytest.raises(wekapet.DataError, match="beside that kit's manifest"):
        wekapet.compare(file, ["NB"], splits=shutil.copy(kit / "folds.csv", tmp_path))


def test_a_port_is_not_blamed_for_rows_that_it_is_not_given(tmp_path):
    class Port:
        def fit(self, X, y):
            self.inner_ = wekapet.make_model("C4.4-B").fit(X, y)
            self.classes_ = self.inner_.classes_
            return self

        def predict_proba(self, X):
            return self.inner_.predict_proba(X)

    file, _ = gapped(tmp_path)
    verdict = wekapet.check(file, "C4.4-B", estimator=Port(), cv=3)
    assert verdict and "neither side has them" in verdict.to_json()
    own = wekapet.check(file, "C4.4-B", estimator=wekapet.make_model("C4.4-B"), cv=3)
    study = wekapet.compare(file, ["C4.4-B"], cv=3)
    assert own and own.cll[0] == pytest.approx(study.scores["cll"].mean(), 1e-12) != verdict.cll[0]


def test_remarks_reach_every_page_even_if_warnings_are_ignored(tmp_path):
    file, _ = gapped(tmp_path)
    slow = LogisticRegression(max_iter=1)
    of_data = "left out 5 rows without a class"
    with pytest.warns(match="converge"):
        wekapet.compare(file, {"slow": slow, "NB": "NB"}, cv=3, out=tmp_path / "study")
        evaluation = wekapet.evaluate(slow, file, cv=3, bootstrap=0)
    cli("study", "rename", tmp_path / "study", "slow", "hasty")
    evaluation.write_html(tmp_path / "page.html")
    pages = [tmp_path / "page.html", tmp_path / "study" / "report.html"]
    texts = [page.read_text() for page in (*pages, tmp_path / "study" / "manifest.json")]
    for text in (*texts, evaluation.to_json(), cli("study", "list", tmp_path / "study").stdout):
        assert of_data in text and "converge" in text and str(tmp_path) not in text
    remarks = wekapet.Results(tmp_path / "study").remarks
    assert set(remarks[remarks["text"].str.contains("converge")]["model"]) == {"hasty"}
    cli("study", "drop", tmp_path / "study", "hasty")
    assert "converge" not in pages[1].read_text() and of_data in pages[1].read_text()


def test_a_class_that_a_fold_lacks_is_remarked_on():
    X, y = mixed(rows=30, classes=2)
    y = y.cat.add_categories("rare")
    y.iloc[0] = "rare"
    expected = "In 1 of 3 folds, a test row has a class that the training rows lack: 'rare'."
    (text,) = wekapet.compare((X, y), ["NB"], cv=3).remarks["text"]
    assert text.startswith(expected)
    assert wekapet.evaluate("NB", X, y, cv=3, bootstrap=0).remarks == [text]
