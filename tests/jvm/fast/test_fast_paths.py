"""Each fast path against stock Weka, bit for bit."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import wekapet
from tests.jvm.fast import both_ways
from tests.jvm.fast.both_ways import tables
from tests.support import UCI_FILES, cli, mixed, quietly
from wekapet.data.dataset import Column, Rows
from wekapet.data.inputs import dataset_of
from wekapet.jvm.fitted import JavaModel
from wekapet.models.core.training import Training
from wekapet.models.wrappers.preprocessing import Recipe

BAGGING = "Bagging -I 3 -W weka.classifiers.trees.J48"
RBF = '-K "weka.classifiers.functions.supportVector.RBFKernel {}"'.format
POLY = '-K "weka.classifiers.functions.supportVector.PolyKernel {}"'.format
MODELS = {
    "J48": ["C4.5", "C4.4", "J48 -M 1 -S", "J48 -J -O -M 1 -C 0.45", "J48 -U -A -M 4"],
    "Bagging": [
        "C4.4-B",
        BAGGING,
        BAGGING.replace("-I", "-represent-copies-using-weights -P 60 -I"),
        "Bagging -I 3 -W weka.classifiers.trees.RandomTree",
    ],
    "NaiveBayes": ["NB"],
    "NBTree": ["NBTree"],
    "SMO": [
        "SVM",
        "SMO",
        "SMO -M -N 1 -C 0.3",
        "SMO -M -N 2 -C 5 -W 7",
        # Calibrated, since votes would hide the last bits. Caches: usual, crowded, full and none.
        *(f"SMO -M -C 4 {RBF(f'-G 0.7 -C {cache}')}" for cache in (10007, 53, 0, -1)),
        f"SMO -N 1 {RBF('-C 101')}",
        f"SMO -M {POLY('-E 2 -C 1009')}",
        f"SMO -M -C 0.1 {POLY('-E 2.5 -L -C 1009')}",
        f"SMO -M -N 1 {POLY('-L -C 1009')}",
    ],
    "RandomTree": ["RandomTree", "RandomTree -K 1 -M 2.5 -B -S -7", "RandomTree -K 99 -depth 3 -U"],
    "RandomForest": ["RandomForest -I 5 -attribute-importance", "RandomForest -I 3 -P 70 -S 9"],
    "Logistic": ["Logistic", "Logistic -R 0.5 -S", "Logistic -M 4"],
    "MultilayerPerceptron": [
        "MultilayerPerceptron -N 6",
        "MultilayerPerceptron -N 4 -H 5,1,t -D -L 0.9 -M 0.7 -S 3",
        "MultilayerPerceptron -N 3 -H 0 -I -B",
        "MultilayerPerceptron -N 12 -V 30 -E 1",
    ],
    "TAN": ["TAN"],
    "IBk": ["KNN-1", "KNN-5", "KNN-500", "KNN-5-L", "IBk -K 4 -I"],
}
MODELS["J48"].append("J48 -doNotMakeSplitPointActualValue")
PATH_OF = {model: path for path, models in MODELS.items() for model in models}


def both(model, data, train, test, path=None, speed="fastest"):
    return both_ways.both(model, data, train, test, PATH_OF[model] if path is None else path, speed)


@pytest.mark.parametrize("model", PATH_OF)
@given(table=tables())
def test_on_generated_data(model, table):
    data, train = table
    stock, fast = both(model, data, train, np.arange(len(data)))
    if PATH_OF[model] == "RandomForest":
        # A study's forest only predicts. An estimator's is made of Weka's nodes.
        stock, fast = both(model, data, train, np.arange(len(data)), speed="portable")
    if PATH_OF[model] == "MultilayerPerceptron":
        assert fast.text() == stock.text()
    if PATH_OF[model] in ("J48", "Bagging", "NaiveBayes", "RandomTree", "RandomForest", "Logistic"):
        # Every count, gain and threshold of every node, and not only those that the rows reach.
        assert fast.to_bytes() == stock.to_bytes()


@given(seed=st.integers(0, 10**6), classes=st.integers(2, 5), spread=st.sampled_from([0.1, 2, 12]))
def test_j48_passes_over_no_better_threshold_however_the_weights_vary(seed, classes, spread):
    """Boosting spreads the weights widely, and leaves many thresholds with nearly equal gains."""
    random, rows = np.random.default_rng(seed), np.arange(400)
    noise = dataset_of(random.normal(size=(len(rows), 3)), random.permutation(rows % classes))
    data = replace(noise, weights=10 ** random.uniform(-spread, spread, len(rows)))
    stock, fast = both("J48 -U -O -J -M 1", data, rows, rows, "J48")
    assert fast.to_bytes() == stock.to_bytes()


@pytest.mark.parametrize("model", ["C4.4", "J48 -J -O -M 1", "C4.4-B", *MODELS["RandomTree"]])
@given(table=tables(), seed=st.integers(0, 10**6), complete=st.booleans())
def test_on_columns_that_are_mostly_one_value(model, table, seed, complete):
    """The value may be the least, the greatest, a zero of either sign among others, or missing."""
    (data, train), random = table, np.random.default_rng(seed)
    cells = np.nan_to_num(data.values) if complete else data.values.copy()
    for column in cells.T:
        common = random.choice([0, column.min(), column.max(), random.choice(column)])
        is_common = random.random(len(column)) < random.choice([0.5, 0.75, 0.95])
        column[is_common] = common or random.choice([0.0, -0.0], is_common.sum())
    weights = random.integers(*[(1, 2), (1, 4), (0, 3)][seed % 3], len(data)).astype(float)
    weights[:3] = 1
    data = replace(data, cells=cells, weights=weights)
    stock, fast = both_ways.both(model, data, train, train, PATH_OF.get(model, "J48"))
    assert fast.to_bytes() == stock.to_bytes()


@pytest.mark.parametrize("model", ["C4.4", "RandomTree", "RandomForest -I 3 -P 70 -S 9"])
def test_a_common_value_that_outweighs_an_entry(model):
    random, rows = np.random.default_rng(0), np.arange(40_000)
    X = random.integers(-2, 3, (len(rows), 3)) * (random.random((len(rows), 3)) < 0.1)
    data = dataset_of(X, X.sum(axis=1) + random.normal(size=len(rows)) > 1, np.full(len(rows), 3))
    stock, fast = both(model, data, rows, rows[:500], speed="portable")
    assert fast.to_bytes() == stock.to_bytes()


@pytest.mark.parametrize("model", ["NBTree", "TAN", "KNN-5", "KNN-5-L"])
@given(table=tables())
def test_what_an_estimator_fits_prints_and_saves_as_stock_weka(model, table):
    data, train = table
    stock, fast = both(model, data, train, train[:5], speed="portable")
    assert fast.text() == stock.text()
    saved = fast.to_bytes()
    assert b"wekapet.fast" not in saved
    loaded = JavaModel.from_bytes(saved, fast.kinds, ())
    assert loaded.distribution(Rows(data)).tobytes() == stock.distribution(Rows(data)).tobytes()


@given(table=tables())
def test_pet_auto_searches_alike_on_either_path(table):
    data, train = table
    trainings = [Training(data, train, speed) for speed in ("stock", "fastest")]
    stock, fast = (wekapet.PETAuto()._learn(one).distribution(Rows(data)) for one in trainings)
    assert stock.tobytes() == fast.tobytes()
    assert [wekapet.J48()._learn(one).fast_path for one in trainings] == ["", "J48"]


@pytest.mark.parametrize("name", UCI_FILES)
def test_on_the_uci_sets(uci, name):
    """On a sample, since stock NBTree needs minutes for some. The benchmark covers them whole."""
    X, y = quietly(uci / f"{name}.arff")
    raw = dataset_of(X.iloc[:, :22], y)
    rows = np.random.default_rng(1).permutation(len(raw))[:320]
    train, test = rows[: len(rows) * 4 // 5], rows[len(rows) * 4 // 5 :]
    for data in (raw, Recipe.fit(raw)[1]):
        for model in ("NB", "NBTree", "SVM", "TAN", "KNN-5", "C4.5", "C4.4-B"):
            both(model, data, train, test)
    both("RandomForest -I 3 -P 70 -S 9", raw, train, test)
    both("MultilayerPerceptron -N 2 -H 3", raw, train, test, "MultilayerPerceptron")
    both("Logistic -M 4", raw, train, test)
    both(f"SMO -M {RBF('-C 1009')}", raw, train, test, "SMO")


@pytest.mark.parametrize(
    "model",
    [
        "SMO -M -V 3",
        "SMO -K weka.classifiers.functions.supportVector.Puk",
        "IBk -K 5 -X",
        "NaiveBayes -K",
        "J48 -B",
        "J48 -L",
        "RandomTree -N 3",
        "Logistic -C",
        "MultilayerPerceptron -resume -N 2",
        "Bagging",
    ],
)
def test_other_options_are_left_to_stock_weka(model):
    both(model, dataset_of(*mixed()), np.arange(100), np.arange(150), path="")


def test_weka_completes_no_short_name_with_a_fast_path():
    for command in ("Bagging -W NaiveBayes", "Bagging -W NBTree", "BayesNet -Q local.TAN"):
        assert "wekapet" not in wekapet.make_model(command).command_line()


def test_an_estimator_takes_no_path_that_it_could_not_save():
    both("SVM", dataset_of(*mixed()), np.arange(100), np.arange(150), path="", speed="portable")


def test_nbtree_where_naive_bayes_rescales():
    X, y = mixed(rows=60, numeric=0, nominal=240, classes=2, missing=0)
    y[:] = np.random.default_rng(0).permutation(y)
    both("NBTree", dataset_of(X, y), np.arange(40), np.arange(60))


@pytest.mark.parametrize("missing", [0, 0.001, 0.05])
def test_a_deep_tree_on_many_rows(missing):
    """Counts beyond Weka's own table of n ln n, and subtrees that change to sorted columns."""
    data = dataset_of(*mixed(rows=12_000, numeric=3, missing=missing))
    stock, fast = both("C4.5", data, np.arange(11_000), np.arange(11_000, 12_000))
    assert fast.to_bytes() == stock.to_bytes()


@pytest.mark.parametrize("model", ["C4.5", "NBTree", "KNN-5", "SVM"])
def test_large_whole_weights_and_a_column_of_many_values(model):
    random = np.random.default_rng(0)
    data = dataset_of(*mixed(rows=200), random.integers(1, 900, 200))
    wide = Column("wide", "nominal", tuple(map(str, range(150))))
    data = replace(
        data,
        schema=replace(data.schema, columns=(*data.schema.columns, wide)),
        cells=np.c_[data.values, random.integers(150, size=200)],
    )
    both(model, data, np.arange(150), np.arange(200))


def test_a_large_sparse_table_is_never_written_out():
    X = sparse.random_array((600, 30_000), density=0.001, format="csr", rng=0)
    data = dataset_of(X, np.arange(600) % 3)
    both("SVM", data, np.arange(60), np.arange(40, 80))
    both("NB", data, np.arange(60), np.arange(50, 70))
    both("KNN-5", data, np.arange(60), np.arange(40, 80), path="")


def test_a_forest_on_many_rows():
    """Sorts of several passes, and nodes that change from weighing rows to counting them."""
    data = dataset_of(*mixed(rows=12_000, numeric=3, missing=0.001))
    rows = np.arange(12_000)
    for speed in ("fastest", "portable"):
        stock, fast = both("RandomForest -I 3 -P 70 -S 9", data, rows[:11_000], rows, speed=speed)
    assert fast.to_bytes() == stock.to_bytes()


def test_the_rbf_kernel_rounds_as_wekas_cache_has_it():
    data = dataset_of(*mixed(rows=1_500, numeric=4, classes=2))
    rows = np.arange(1_500)
    answers = {
        both(f"SMO -M {RBF(f'-G 2 {cache}')}", data, rows[:1_400], rows[1_400:], "SMO")[0]
        .distribution(Rows(data, rows[1_400:]))
        .tobytes()
        for cache in ("", "-C -1")
    }
    assert len(answers) == 2, "Weka's cache makes no difference on this table"


@pytest.fixture
def unlisted_weka(weka):
    version = weka.jpype.JClass("weka.core.Version")
    real, version.VERSION = version.VERSION, "3.9.99"
    yield
    version.VERSION = real


@pytest.mark.usefixtures("unlisted_weka")
def test_an_unlisted_weka_turns_them_off_and_says_so():
    both("C4.5", dataset_of(*mixed()), np.arange(100), np.arange(150), path="")
    assert "Weka 3.9.99 is not a release that the fast paths" in cli("doctor").stdout
    with pytest.warns(wekapet.WekapetWarning, match="Weka 3.9.99 is not a release"):
        wekapet.compare([mixed()], ["NB"], cv=2)
