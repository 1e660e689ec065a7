"""Free text, from every kind of file to Weka's schemes that read words."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import INPUTS, cli

WORDS = (
    "weka.classifiers.meta.FilteredClassifier -F "
    "weka.filters.unsupervised.attribute.StringToWordVector -W weka.classifiers.bayes.NaiveBayes"
)
MULTINOMIAL = "weka.classifiers.bayes.NaiveBayesMultinomialText"
VOCABULARY = ["soil", "seed", "rose's", "größe", "NA", "pan,", "salt", '"oven"', "7"]


def memos(rows, seed):
    """Texts of up to 400 characters, which Weka stores compressed, and one that is missing."""
    random = np.random.default_rng(seed)
    topic = random.integers(2, size=rows)
    texts = [
        " ".join(random.choice(VOCABULARY[at : 8 + at], random.integers(3, 70))) for at in topic
    ]
    texts[1:3] = [None, "NA"]
    return pd.DataFrame({"memo": texts, "topic": np.array(["garden", "kitchen"])[topic]})


def arff(frame):
    quoted = frame["memo"].map(lambda text: "'" + text.replace("'", "\\'") + "'", "ignore")
    rows = "\n".join(quoted.fillna("?") + "," + frame["topic"])
    return (
        f"@relation r\n@attribute memo string\n@attribute topic {{garden,kitchen}}\n@data\n{rows}"
    )


@pytest.fixture
def files(tmp_path):
    for name, frame in (("train", memos(40, 1)), ("new", memos(8, 2))):
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
        frame.to_parquet(tmp_path / f"{name}.parquet")
        (tmp_path / f"{name}.arff").write_text(arff(frame), "utf-8")
    return tmp_path


def wekas_answers(weka, command):
    return weka.distributions(
        command, *(weka.read_arff(arff(memos(*of))) for of in [(40, 1), (8, 2)])
    )


@pytest.mark.parametrize(
    ("command", "form"),
    [
        (WORDS, "csv"),
        (WORDS, "parquet"),
        (MULTINOMIAL, "csv"),
        ("weka.classifiers.functions.SGDText -F 1 -E 5", "csv"),
    ],
)
def test_fitting_saving_and_predicting_give_the_arff_files_numbers(weka, files, command, form):
    done = cli(
        "fit", files / f"train.{form}", "--text", "MEMO", "-m", command, "--out", files / "m"
    )
    assert "1 text column" in done.stderr and "Warning" not in done.stderr
    printed = io.StringIO(cli("predict", files / "m", files / f"new.{form}").stdout)
    found = pd.read_csv(printed, dtype=str).iloc[:, 1:].map(float)
    assert found.to_numpy().tolist() == wekas_answers(weka, command)


@pytest.mark.parametrize(("name", "text"), [("train.arff", ()), ("train.csv", "memo")])
def test_read_data_keeps_text_for_the_schemes_that_read_it(weka, files, name, text):
    X, y = wekapet.read_data(files / name, text=text)
    new = memos(8, 2)[["memo"]]
    for command in (WORDS, MULTINOMIAL):
        model = wekapet.WekaClassifier(command).fit(X.iloc[:], y)
        assert model.predict_proba(new).tolist() == wekas_answers(weka, command)
    assert model.predict_proba(new.to_dict("records")).tolist() == wekas_answers(weka, command)
    words = wekapet.WekaFilter("StringToWordVector")
    assert "salt" in words.fit_transform(X)
    wekapet.write_data(files / "again.arff", X, y)
    assert "@attribute memo string" in (files / "again.arff").read_text("utf-8")


def test_wrappers_and_studies_get_the_text_too(files):
    X, y = wekapet.read_data(files / "train.csv", text=["memo"])
    models = {
        "plain": wekapet.WekaClassifier(MULTINOMIAL),
        "calibrated": wekapet.Calibrated(wekapet.WekaClassifier(MULTINOMIAL)),
        "tuned": wekapet.Tuned(MULTINOMIAL, {"-M": [1, 3]}),
        "pipeline": make_pipeline(wekapet.WekaFilter("StringToWordVector"), wekapet.NaiveBayes()),
    }
    new = memos(30, 3)
    for name, model in models.items():
        assert model.fit(X, y).score(new[["memo"]], new["topic"]) > 0.8, name
    from_python = wekapet.compare({"train": (X, y)}, models, cv=3, jobs=1).means("auc")
    assert (from_python > 0.8).all(axis=None)
    (files / "s.toml").write_text(
        f'data = ["train.csv"]\n[models]\nplain = "{MULTINOMIAL}"\n[reading]\ntext = ["memo"]\n'
        "[design]\nfolds = 3\nrepeats = 1\n[report]\nformats = []"
    )
    assert cli("run", files / "s.toml", "--jobs", 1).exit_code == 0
    assert wekapet.Results(files / "s").means("auc").iloc[0, 0] == from_python["plain"].iloc[0]


def test_to_other_models_text_is_labels(files):
    X, y = wekapet.read_data(files / "train.arff")
    labels = X.astype("category")
    for command in ("NaiveBayes", "FilteredClassifier -W .bayes.NaiveBayes"):
        with pytest.warns(wekapet.WekapetWarning, match="takes each as one label"):
            model = wekapet.WekaClassifier(command).fit(X, y)
        expected = wekapet.WekaClassifier(command).fit(labels, y).predict_proba(labels[5:9])
        assert model.predict_proba(X[5:9]).tolist() == expected.tolist()


@pytest.mark.parametrize("command", [WORDS, MULTINOMIAL, "SGDText", "SMO -K StringKernel"])
def test_a_scheme_that_reads_text_refuses_to_run_without_any(files, command):
    done = cli("fit", files / "train.csv", "--missing=NA", "-m", command, "--out", files / "m")
    assert done.exit_code == 2 and "--ignore" not in done.stderr
    assert done.stderr.endswith("no column is read as text. Name one, as in --text 'memo'.\n")
    frame = memos(40, 1)
    with pytest.raises(wekapet.DataError, match=r"text_columns=\['memo'\]"):
        wekapet.WekaClassifier(command).fit(frame[["memo"]], frame["topic"])


def test_a_filter_and_a_study_need_text_too(files):
    with pytest.raises(wekapet.DataError, match="StringToWordVector reads free text"):
        wekapet.WekaFilter("StringToWordVector").fit(memos(9, 1))
    done = cli("compare", files / "train.parquet", "-m", WORDS, "--folds", 2, "--repeats", 1)
    assert done.exit_code == 1 and "--text 'memo'" in " ".join(done.stdout.split())


def test_symptoms(tmp_path):
    cli("fit", INPUTS / "symptoms.csv", "--text", "note", "-m", WORDS, "--out", tmp_path / "m")
    lines = cli("predict", tmp_path / "m", INPUTS / "symptoms-new.csv").stdout.splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["ill", "well"]


@pytest.mark.parametrize("form", ["arff", "csv"])
def test_free_text_in_the_last_column_is_not_taken_for_the_class(tmp_path, form):
    header = "@relation r\n@attribute topic {a,b}\n@attribute text string\n@data"
    rows = [f'{"ab"[at % 2]},"{"xy"[at % 2]} said n{at}"' for at in range(1100)]
    (path := tmp_path / "t").write_text(
        "\n".join([header if form == "arff" else "topic,text", *rows])
    )
    command = ("evaluate", "-m", MULTINOMIAL, path, "--bootstrap", 0, "--folds", 2)
    said = cli(*command).stderr
    assert "the last column, 'text', is free text" in said and "--target 'topic'" in said
    done = cli(*command, "--target", "topic", *(["--text", "text"] if form == "csv" else []))
    assert done.exit_code == 0 and "distinct" not in done.stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"text": "topic"}, "cannot be the class"),
        ({"text": "memo", "nominal": "memo"}, "both text and nominal"),
        ({"text": "mem"}, "Did you mean 'memo'"),
    ],
)
def test_text_that_contradicts_another_option(files, options, said):
    with pytest.raises(wekapet.DataError, match=said):
        wekapet.read_data(files / "train.csv", **options)


def test_a_scheme_that_only_lets_text_pass_takes_it_as_labels_from_every_entry_point(tmp_path):
    path, saved = tmp_path / "notes.csv", tmp_path / "m.wekapet"
    notes = pd.DataFrame({"note": ["dry", "wet", "damp"] * 10, "sown": ["no", "yes", "yes"] * 10})
    notes.to_csv(path, index=False)
    X, y = wekapet.read_data(path, text=["note"])
    as_labels = wekapet.make_model("FilteredClassifier").fit(notes[["note"]], notes["sown"])
    assert (
        cli("fit", "-m", "FilteredClassifier", path, "--text", "note", "--out", saved).exit_code
        == 0
    )
    for model in (wekapet.make_model("FilteredClassifier").fit(X, y), wekapet.load(saved)):
        np.testing.assert_array_equal(model.predict_proba(X), as_labels.predict_proba(X))
    models = [
        "-m",
        "FilteredClassifier",
        "-m",
        "Bagging -I 2 -W weka.classifiers.meta.FilteredClassifier",
    ]
    assert (
        cli("compare", *models, path, "--text", "note", "--folds", "2", "--repeats", "1").exit_code
        == 0
    )
