"""A Scheme reads and writes command lines as Weka's own option parsing does."""

import jpype
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekapet
from tests.support import cli, saved
from wekapet.jvm.schemes import Scheme, describe

FLAGS = ("-A", "-C", "-K", "-num-slots")
VALUES = st.text(" ab1.\"'\\%é\t\n", min_size=1, max_size=6).filter(str.strip)
OPTIONS = st.lists(st.tuples(st.sampled_from(FLAGS), VALUES), max_size=4).map(
    lambda pairs: [word for pair in pairs for word in pair]
)


@pytest.fixture(scope="module")
def utils(weka):
    return jpype.JClass("weka.core.Utils")


def java_words(words):
    return jpype.JArray(jpype.JString)(words)


@given(own=OPTIONS, wrapped=OPTIONS, flag=st.sampled_from(FLAGS))
def test_an_option_is_the_one_that_weka_finds(utils, own, wrapped, flag):
    words = [*own, "-W", "Inner", "--", *wrapped]
    scheme = Scheme.parse(Scheme.of_words("Outer", words).command)
    assert (scheme.class_name, list(scheme.words)) == ("Outer", words)
    assert scheme.has(flag) == utils.getFlag(flag[1:], java_words(words))
    assert scheme.value(flag) == str(utils.getOption(flag[1:], java_words(words)))
    assert scheme.inner().words == tuple(map(str, utils.partitionOptions(java_words(words))))


@given(own=OPTIONS, value=VALUES)
def test_an_added_option_is_read_before_the_others(utils, own, value):
    scheme = Scheme.of_words("Outer", own).with_option("-C", value)
    assert str(utils.getOption("C", utils.splitOptions(scheme.options))) == value


def test_an_empty_value_does_not_become_the_next_option():
    assert Scheme.parse('Remove -R "" -V').value("-R", "absent") == ""


def test_parsing_takes_any_spacing_and_an_empty_line():
    assert Scheme.parse("  J48\t-C  0.1 ") == Scheme("J48", "-C  0.1")
    assert Scheme.parse(" ") == Scheme("") and Scheme("J48").command == "J48"


@pytest.mark.parametrize(
    ("command", "flag", "getter"),
    [
        ("Bagging -I 3 -W weka.classifiers.trees.J48 -- -C 0.1", "-W", "getClassifier"),
        ("Bagging -W .AdaBoostM1 -- -W .J48 -- -M 7", "-W", "getClassifier"),
        ('SMO -K ".RBFKernel -G 0.5"', "-K", "getKernel"),
        ('FilteredClassifier -F ".Remove -R 1,2" -W .OneR -- -B 3', "-F", "getFilter"),
        ("IBk", "-A", "getNearestNeighbourSearchAlgorithm"),
    ],
)
def test_an_inner_scheme_is_the_one_that_weka_makes(weka, utils, command, flag, getter):
    scheme = describe(command)
    expected = getattr(weka.classifier(scheme.command), getter)()
    inner = scheme.inner(flag)
    assert inner.class_name == str(expected.getClass().getName())
    assert inner.words == tuple(str(word) for word in expected.getOptions() if str(word))
    assert scheme.inner("-absent") is None


def test_wrapping_gives_the_inner_scheme_its_own_options(weka):
    inner = describe("AdaBoostM1 -I 4 -W .J48 -- -M 7")
    made = weka.classifier(Scheme("weka.classifiers.meta.Bagging", "-I 3").around(inner).command)
    boosted = made.getClassifier()
    assert (made.getNumIterations(), boosted.getNumIterations()) == (3, 4)
    assert boosted.getClassifier().getMinNumObj() == 7


def test_only_j48_itself_loses_laplace():
    assert describe("J48 -U -A").without_laplace == describe("J48 -U")
    for command in ("Bagging -W .J48 -- -A", "IBk"):
        assert describe(command).without_laplace == describe(command)


def test_the_remedy_for_a_regressor_suits_the_caller(tmp_path):
    with pytest.raises(wekapet.ModelError, match="or use WekaRegressor"):
        wekapet.make_model("M5P")
    done = cli("compare", saved(tmp_path), "-m", "M5P", "-m", "J48", "--out", tmp_path / "study")
    assert "or give a numeric target" in done.output
