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
def test_an_added_option_replaces_its_like_and_no_other(utils, own, value):
    words = [*own, "--", "-C", "inner"]
    left = utils.splitOptions(Scheme.of_words("Outer", words).with_option("-C", value).options)
    assert str(utils.getOption("C", left)) == value
    expected = java_words(words)
    while str(utils.getOption("C", expected)):
        pass
    assert utils.joinOptions(left) == utils.joinOptions(expected)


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


def test_the_estimator_of_a_network_follows_its_search():
    search = describe(wekapet.TAN(alpha=2, criterion="MDL").command_line()).inner("-Q")
    assert (search.value("-S"), search.inner("-E").value("-A")) == ("MDL", "2.0")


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


@pytest.mark.parametrize("kind", ["supervised", "unsupervised"])
def test_the_end_of_a_name_is_enough(kind):
    full = f"weka.filters.{kind}.attribute.Discretize"
    assert wekapet.WekaFilter(f"{kind}.attribute.Discretize").command_line().startswith(full)
    nested = describe(f'FilteredClassifier -F "{kind}.attribute.Discretize -R 1"')
    assert nested.inner("-F").class_name == full


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Apriori", "association rules. In Python, use python-weka-wrapper3"),
        ("weka.associations.Apriori", "association rules. In Python, use python-weka-wrapper3"),
        ("SimpleKMeans -N 3", "is not a classifier, but a clusterer. In Python, use WekaClusterer"),
        ("InfoGainAttributeEval", "but an attribute evaluator"),
        ("Remove", "but a filter"),
        ("weka.core.EuclideanDistance", "is one of Weka's classes"),
        ("trees.J84", "Weka has no scheme 'trees.J84'. Did you mean 'weka.classifiers.trees.J48'"),
    ],
)
def test_only_what_weka_lacks_is_said_to_be_missing(name, message):
    with pytest.raises(wekapet.ModelError, match=message):
        wekapet.make_model(name)


def test_a_misspelt_name_is_offered_every_class_that_it_may_mean():
    with pytest.raises(wekapet.ModelError, match=r"\.supervised\..* or .*\.unsupervised\."):
        wekapet.WekaFilter("Discretise").command_line()


def test_the_remedy_for_a_regressor_suits_the_caller(tmp_path):
    with pytest.raises(wekapet.ModelError, match="or use WekaRegressor"):
        wekapet.make_model("M5P")
    done = cli("compare", saved(tmp_path), "-m", "M5P", "-m", "J48", "--out", tmp_path / "study")
    assert "or give a numeric target" in done.output
