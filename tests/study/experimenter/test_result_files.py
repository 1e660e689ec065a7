"""Result files whose keys repeat, and names that must survive an export and an import."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import wekapet
from tests.study.experimenter.test_experimenter_files import instances
from tests.support import INPUTS, mixed
from wekapet.study.experimenter.exporting import export_results
from wekapet.study.experimenter.importing import read_results


def correct_by_pair(record):
    return {
        pair: [one.facts.measures["Percent_correct"] for one in folds.values()]
        for pair, folds in record.results.items()
    }


def written(path, *passes):
    """Each pass is a scheme and its score, which it gets on both folds of the data set "d"."""
    lines = ["Key_Dataset,Key_Run,Key_Fold,Key_Scheme,Number_of_instances,Percent_correct"]
    lines += [f"d,1,{fold},{scheme},10,{score}" for scheme, score in passes for fold in (1, 2)]
    path.write_text("\n".join(lines))
    return path


def test_files_that_share_a_relation_become_two_data_sets():
    with pytest.warns(wekapet.WekapetWarning, match="imported as 2 data sets"):
        found = correct_by_pair(read_results(INPUTS / "same-relation.arff"))
    assert found["kiln", "J48"] == [90, 70, 80, 85, 85, 70]
    # These are the means of Weka's tester, which pools the two.
    for model, pooled in {"J48": 82.22, "ZeroR": 57.78}.items():
        assert sum(found["kiln", model] + found["kiln (2)", model]) / 12 == pytest.approx(
            pooled, abs=0.005
        )


@pytest.mark.parametrize(
    "passes, expected",
    [
        # A scheme was added twice.
        ("A70 B50 A70", {"d": "A70 B50"}),
        # B scores the same on two data sets.
        ("A70 A80 B50 B50", {"d": "A70 B50", "d (2)": "A80 B50"}),
        # Both at once, with the data sets or the schemes advancing first.
        ("A70 A80 B50 B60 A70 A80", {"d": "A70 B50", "d (2)": "A80 B60"}),
        ("A70 B50 A70 A80 B60 A80", {"d": "A70 B50", "d (2)": "A80 B60"}),
        ("A70 A80 B50 B50 B50 B50", {"d": "A70 B50", "d (2)": "A80 B50"}),
        # The experiment was stopped.
        ("A70 A80 B50", {"d": "A70 B50", "d (2)": "A80"}),
    ],
)
def test_repeated_keys_are_told_apart(tmp_path, passes, expected):
    path = written(tmp_path / "r.csv", *((one[0], one[1:]) for one in passes.split()))
    with pytest.warns(wekapet.WekapetWarning, match="Weka's tester"):
        found = correct_by_pair(read_results(path))
    assert found == {
        (name, one[0]): [float(one[1:])] * 2
        for name, own in expected.items()
        for one in own.split()
    }


def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path):
    unclear = [("A", 1), ("A", 2), ("A", 3), *[("B", score) for score in (5, 5, 6, 5, 5, 6)]]
    with pytest.raises(wekapet.DataError, match="cannot be told apart"):
        read_results(written(tmp_path / "r.csv", *unclear))
    with pytest.raises(wekapet.DataError, match="thousands separator"):
        read_results(written(tmp_path / "r.csv", ("A", "8.750.000.001")))


NAMES = st.lists(
    st.text("ab \\'\"%,;?=-{}\t\nnü漢", min_size=1, max_size=6), min_size=2, max_size=2, unique=True
)


@settings(max_examples=6)
@given(datasets=NAMES, models=NAMES)
@example(datasets=["it's 5%", "a-weka.filters.b"], models=["my tree", 'a "b'])
@example(datasets=["a\\nb", "a\nb"], models=["?", "weka.classifiers.trees.J48"])
def test_export_then_import_keeps_every_name(weka, datasets, models):
    data = {name: mixed(30, seed) for seed, name in enumerate(datasets)}
    named = dict(zip(models, ["C4.4", "C4.4-M"], strict=True))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        means = wekapet.compare(data, named, cv=2, out=folder / "study").means("accuracy")
        for path in (folder / "r.arff", folder / "r.csv"):
            export_results(folder / "study", path, overwrite=False)
            found = correct_by_pair(read_results(path))
            assert {pair: sum(scores) / 200 for pair, scores in found.items()} == pytest.approx(
                {(one, model): means.loc[one, model] for one in datasets for model in models}
            )
            assert instances(path).numInstances() == 8
