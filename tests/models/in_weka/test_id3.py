"""ID3 against the Id3 of Weka 3.6.14."""

import json

import numpy as np
import pytest

import wekapet
from tests.models.in_weka.test_against_weka import DEBIAN_WEKA
from tests.support import cli, mixed, quietly, saved, saved_with_class_at, succeeds
from wekapet.data.inputs import dataset_of
from wekapet.jvm import settings
from wekapet.models.wrappers.preprocessing import Recipe
from wekapet.readers.arff import arff_text

UCI_SETS = ["iris", "vote", "breast-cancer", "audiology", "soybean", "glass", "zoo", "kr-vs-kp"]


@pytest.mark.filterwarnings("ignore::wekapet.WekapetWarning")
def test_trees_and_probabilities_equal_debians(uci, tmp_path):
    if not DEBIAN_WEKA.exists():
        pytest.skip("Debian's weka package is not installed")
    targets = {}
    for name in UCI_SETS:
        data = Recipe.fit(dataset_of(*quietly(uci / f"{name}.arff")))[1]
        (tmp_path / f"{name}.arff").write_text(arff_text(data, name))
        targets[name] = data.schema.target.name
    # Few rows and many columns make ties, which rounding decides.
    for seed in range(20):
        shape = {"rows": 40, "seed": seed, "missing": 0, "numeric": 0, "nominal": 8}
        saved_with_class_at(tmp_path / f"{seed}.arff", seed % 9, unlabelled=[2], **shape)
        targets[str(seed)] = "answer"
    done = succeeds(f"""
        import json, pathlib, jpype
        from tests import experimenter as weka
        jpype.startJVM({settings.jvm_library()!r}, classpath=[{str(DEBIAN_WEKA)!r}])
        assert str(jpype.JClass("weka.core.Version").VERSION).startswith("3.6")
        found = {{}}
        for name, target in {targets!r}.items():
            text = pathlib.Path({str(tmp_path)!r}, name + ".arff").read_text()
            train, test = weka.read_arff(text, target), weka.read_arff(text, target)
            for at in reversed(range(1, train.numInstances(), 2)):
                train.delete(at)
            model = weka.classifier("weka.classifiers.trees.Id3")
            model.buildClassifier(train)
            rows = map(test.instance, range(test.numInstances()))
            found[name] = str(model), [list(model.distributionForInstance(row)) for row in rows]
        print(json.dumps(found))
    """)
    unclassified = 0
    for name, (text, distributions) in json.loads(done.stdout).items():
        X, y = wekapet.read_data(tmp_path / f"{name}.arff", target=targets[name])
        model = wekapet.make_model("ID3").fit(X[::2], y[::2])
        assert model.model_text() == text.replace("Id3", "ID3", 1), name
        assert model.predict_distribution(X).to_numpy().tolist() == distributions, name
        unclassified += sum(not any(row) for row in distributions)
    assert unclassified > 0


def test_it_names_the_column_that_it_cannot_take_and_the_remedy(tmp_path):
    X, y = mixed(numeric=0)
    with pytest.raises(wekapet.WekaError, match=r"'c\d' has a missing value.*Preprocessed"):
        wekapet.make_model("id3").fit(X, y)
    whole = X.notna().all(axis=1)
    with pytest.raises(wekapet.WekaError, match="has a missing value"):
        wekapet.make_model("id3").fit(X[whole], y[whole]).predict(X)
    said = cli("fit", saved(tmp_path), "-m", "ID3", "--out", tmp_path / "model").stderr
    assert "'n0' is not nominal" in said and "--preprocess paper" in said


def test_it_is_saved_behind_the_papers_preprocessing(tmp_path):
    X, y = mixed()
    model = wekapet.Preprocessed(wekapet.make_model("ID3")).fit(X, y)
    wekapet.save(model, tmp_path / "model")
    again = wekapet.load(tmp_path / "model")
    assert np.array_equal(again.predict_proba(X), model.predict_proba(X))
    assert again.score(X, y) > 0.9
