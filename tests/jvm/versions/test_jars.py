"""Models on the Weka of a jar, against that jar in a process of its own."""

import hashlib
import http.server
import json
import pickle
import shutil
import threading
import zipfile

import numpy as np
import pytest
from sklearn.base import clone

import wekapet
from tests.jvm.versions import survey
from tests.jvm.versions.own_process import answers, predictions, raw_table, run_jobs
from tests.support import INPUTS, cli, mixed, succeeds
from wekapet.jvm.fitted import wekas_procedure
from wekapet.jvm.versions.jars import keep_copy

KILN = INPUTS / "kiln.arff"
CLASSIFIERS = [
    "weka.classifiers.trees.J48 -R",
    "weka.classifiers.trees.J48 -U -A",
    "weka.classifiers.bayes.NaiveBayes -K",
    "weka.classifiers.functions.SMO -M",
    "weka.classifiers.lazy.IBk -K 3 -I",
    "weka.classifiers.meta.Bagging -I 3",
]
READERS_OF_TEXT = [
    "weka.classifiers.meta.FilteredClassifier -W weka.classifiers.bayes.NaiveBayes "
    "-F weka.filters.unsupervised.attribute.StringToWordVector"
]
REGRESSORS = ["weka.classifiers.functions.LinearRegression", "weka.classifiers.trees.REPTree"]


def same(given, expected):
    # The other process runs another Java, whose logarithm may differ in the last digit.
    np.testing.assert_allclose(np.reshape(given, expected.shape), expected, 1e-12, 1e-14)


@pytest.fixture(
    scope="module",
    params=["3.6.14", "3.9.3", pytest.param("2005-12", marks=pytest.mark.needs_jar("2005-12"))],
)
def own_process(request, jars, tmp_path_factory):
    """The jar, and its results by (verb, command), with the table that each is for."""
    jar, folder = jars[request.param], tmp_path_factory.mktemp("own")
    numbers = raw_table(folder / "numbers.arff", regression=True)
    jobs = [(verb, numbers, one) for verb in ("folds", "save") for one in REGRESSORS]
    for verb, class_index in (("folds", None), ("save", 1)):
        classes = raw_table(folder / f"{verb}.arff", class_index=class_index)
        jobs += [(verb, classes, one) for one in CLASSIFIERS]
    notes = survey.tables(folder / "tables")["text"]
    jobs += [(verb, notes, one) for verb in ("folds", "save") for one in READERS_OF_TEXT]
    stems = run_jobs(jar, folder, jobs)
    return jar, {(job[0], job[2]): (job[1], stem) for job, stem in zip(jobs, stems, strict=True)}


def test_each_folds_score_equals_that_of_the_jars_own_process(own_process):
    jar, results = own_process
    for commands, metric in ((CLASSIFIERS, "cll"), (READERS_OF_TEXT, "cll"), (REGRESSORS, "rmse")):
        table = results["folds", commands[0]][0]
        data = table.path if commands is READERS_OF_TEXT else (table.X, table.y, table.weights)
        scores = wekapet.compare(data, commands, cv=3, weka=jar).scores
        for command in commands:
            labels, weights, given = answers(results["folds", command][1])
            if metric == "cll":
                with np.errstate(divide="ignore"):
                    logs = np.log(given[np.arange(90), labels.astype(int)])
                expected = (weights * logs).reshape(3, 30).sum(axis=1)
            else:
                squares = ((given[:, 0] - labels) ** 2).reshape(3, 30)
                expected = np.average(squares, 1, weights.reshape(3, 30)) ** 0.5
            same(scores[scores["model"] == command][metric].to_numpy(), expected)


@pytest.mark.filterwarnings("ignore:.*do not sum to one")
@wekas_procedure()  # That process answered the rows in one run, so IBk's ranges grew.
def test_a_model_that_the_jars_own_process_saved_predicts_as_there(own_process, tmp_path):
    jar, results = own_process
    for command in CLASSIFIERS + READERS_OF_TEXT + REGRESSORS:
        table, stem = results["save", command]
        model = wekapet.load(stem.with_suffix(".model"), weka=jar)
        wekapet.save(model, tmp_path / "again", overwrite=True)
        copies = [pickle.loads(pickle.dumps(model)), wekapet.load(tmp_path / "again", weka=jar)]
        # The model predicts twice, as IBk must not remember the first rows.
        for one in (model, model, *copies):
            same(predictions(one, table), answers(stem)[2])


@pytest.mark.parametrize(
    ("arguments", "version", "correct"),
    [
        pytest.param(
            [INPUTS / "kiln-ranked-381.model"], "3.8.1", 55, marks=pytest.mark.needs_jar("3.8.1")
        ),
        ([INPUTS / "smo36.model"], "3.6.14", 54),
        (["-m", "J48 -R"], "3.6.14", 46),
    ],
)
def test_evaluate_gives_the_count_of_the_named_version(jars, arguments, version, correct):
    done = cli("evaluate", *arguments, KILN, "--weka", jars[version], "--bootstrap", 0)
    assert f"Correctly classified {correct} " in " ".join(done.stdout.split())
    assert f"on Weka {version}" in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["predict", INPUTS / "smo36.model"],
        ["evaluate", "-m", "J48 -R"],
        ["evaluate", "-m", "ADTree"],
        ["evaluate", "-m", "weka.classifiers.trees.ADTree"],
        ["evaluate", "-m", "SMO -E 2"],
    ],
)
def test_a_refusal_that_another_version_would_cure_names_the_flag(arguments):
    done = cli(*arguments, KILN)
    assert done.exit_code == 2 and "--weka" in done.stderr


def test_a_saved_model_records_its_jar_and_never_loads_one(jars, tmp_path):
    file, jar = tmp_path / "model", jars["3.6.14"]
    assert cli("fit", KILN, "-m", "ADTree", "--weka", jar, "--out", file).exit_code == 0
    assert cli("show", file, "--weka", jar).stdout.startswith("Alternating decision tree")
    assert "fitted on Weka 3.6.14" in cli("predict", file, KILN).stderr
    assert "not on Weka 3.9.3" in cli("predict", file, KILN, "--weka", jars["3.9.3"]).stderr
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert b".jar" not in parts["model.json"]
    index = json.loads(parts["model.json"])
    index["model"]["parameters"]["weka"], index["model"]["fitted"] = str(jar), {}
    with zipfile.ZipFile(tmp_path / "edited", "w") as archive:
        archive.writestr("model.json", json.dumps(index))
    with pytest.raises(wekapet.ModelFileError, match="path of a jar"):
        wekapet.load(tmp_path / "edited")


def test_another_build_of_the_same_version_opens_a_model_only_if_it_is_meant(jars, tmp_path):
    wekapet.save(wekapet.WekaClassifier(weka=jars["3.6.14"]).fit(*mixed()), tmp_path / "model")
    with zipfile.ZipFile(shutil.copyfile(jars["3.6.14"], tmp_path / "b.jar"), "a") as archive:
        archive.writestr("NOTE", "built again")
    checksum = hashlib.sha256((tmp_path / "b.jar").read_bytes()).hexdigest()[:16]
    with pytest.raises(wekapet.ModelFileError, match=f"another build.*trust=.*{checksum}"):
        wekapet.load(tmp_path / "model", weka=tmp_path / "b.jar")
    model = wekapet.load(tmp_path / "model", weka=tmp_path / "b.jar", trust=[checksum])
    assert len(model.predict(mixed()[0])) == 150


def test_a_pickled_model_finds_a_workers_copy_of_its_jar(jars, tmp_path, monkeypatch):
    monkeypatch.setenv("WEKAPET_CACHE", str(tmp_path))
    with zipfile.ZipFile(
        jar := shutil.copyfile(jars["3.6.14"], tmp_path / "a.jar"), "a"
    ) as archive:
        archive.writestr("NOTE", "a jar that this process has not loaded")
    pickled, content = pickle.dumps(wekapet.WekaClassifier(weka=jar)), jar.read_bytes()
    jar.unlink()
    with pytest.raises(wekapet.ModelError, match="gone or has changed"):
        pickle.loads(pickled).fit(*mixed())
    keep_copy(content)
    assert "J48 pruned tree" in pickle.loads(pickled).fit(*mixed()).model_text()


def test_the_allow_list_applies_in_a_jar(jars, tmp_path):
    name = b"java.util.PriorityQueue"
    stream = b"\xac\xed\x00\x05sr" + len(name).to_bytes(2) + name + bytes(8) + b"\x02\x00\x00xp"
    (tmp_path / "queue.model").write_bytes(stream)
    with pytest.raises(wekapet.ModelFileError, match="allow-list"):
        wekapet.load(tmp_path / "queue.model", weka=jars["3.9.3"])


def test_what_a_jar_cannot_do_is_said(jars, tmp_path):
    zipfile.ZipFile(tmp_path / "empty.jar", "w").close()
    old = wekapet.WekaClassifier("J48", weka=jars["3.6.14"])
    for model, words in [
        (clone(old).set_params(weka=tmp_path / "empty.jar"), "is not a jar of Weka"),
        (clone(old).set_params(weka=KILN), "is not a jar of Weka"),
        (clone(old).set_params(weka=tmp_path / "absent.jar"), "cannot be read"),
        (clone(old).set_params(classname="HoeffdingTree"), "has no scheme 'HoeffdingTree'"),
        (clone(old).set_params(options="-O"), "as that version has them"),
        (clone(old).set_params(minNumObj=5), "Give that version's options"),
        (wekapet.ProbabilityTree(old), "only the bundled Weka"),
        (wekapet.WekaClassifier("Bagging", classifier=old), "runs on another Weka"),
        (wekapet.Tuned("J48", {"weka": [str(jars["3.6.14"])]}), "cannot name a jar"),
    ]:
        with pytest.raises(wekapet.ModelError, match=words):
            model.fit(*mixed())


def test_bagging_runs_on_the_weka_of_its_member(jars):
    X, y = mixed()
    wrapped = wekapet.Bagging(wekapet.WekaClassifier("J48", weka=jars["3.6.14"]), n_estimators=3)
    whole = wekapet.WekaClassifier("Bagging -I 3 -W J48", weka=jars["3.6.14"])
    today = wekapet.Bagging(n_estimators=3)
    ours, theirs, other = (one.fit(X, y).predict_proba(X) for one in (wrapped, whole, today))
    assert (ours == theirs).all() and not np.allclose(ours, other)


def test_an_old_weka_uses_neither_the_package_server_nor_the_users_folder(jars, tmp_path):
    requests = []

    class Repository(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Repository) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        done = succeeds(
            f"""
            import wekapet
            from wekapet.jvm import runtime
            from wekapet.jvm.versions.jars import named_jar
            jar = {str(jars["3.9.3"])!r}
            wekapet.WekaClassifier("Bagging -W J48", weka=jar).fit([[1], [2]], ["a", "b"])
            other = runtime.bridge().fetch(named_jar(jar).in_java().id)
            loader = other.getClass().getDeclaredField("loader")
            loader.setAccessible(True)
            manager = loader.get(other).loadClass("weka.core.WekaPackageManager")
            print(manager.getField("WEKA_HOME").get(None), manager.getField("m_offline").get(None))
            """,
            WEKA_HOME=tmp_path / "users",
            WEKAPET_CACHE=tmp_path / "cache",
            WEKAPET_JAVA_OPTIONS=f"-Dweka.core.wekaPackageRepositoryURL={address}",
        )
        server.shutdown()
    home, is_offline = done.stdout.split()
    assert home.startswith(str(tmp_path / "cache")) and is_offline == "True" and not requests


def test_a_filter_that_changes_the_target_gives_no_answer(jars):
    X, _ = mixed(nominal=0, missing=0)
    binning = "weka.filters.unsupervised.attribute.Discretize -unset-class-temporarily"
    scheme = f'FilteredClassifier -F "{binning}" -W weka.classifiers.lazy.IBk'
    model = wekapet.WekaRegressor(scheme, weka=jars["3.6.14"]).fit(X[["n0"]], X["n1"])
    with pytest.raises(wekapet.WekaError, match="changes the class column"):
        model.predict(X[["n0"]])


def test_an_old_m5_does_not_change_the_models_that_follow_it(jars):
    tree = wekapet.WekaClassifier("J48", weka=jars["3.6.14"]).fit(
        [[1], [2], [8], [9]], list("aabb")
    )
    wekapet.WekaClassifier("ClassificationViaRegression", weka=jars["3.6.14"]).fit(*mixed())
    # The threshold is 2, and Weka's usual tolerance, which the old M5 lowers, is 1e-6.
    assert list(tree.predict([[2 + 5e-7], [2 + 5e-6]])) == ["a", "b"]
