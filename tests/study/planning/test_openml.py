"""OpenML, through the real openml package and a stand-in for its REST API on loopback."""

import hashlib
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from sklearn.model_selection import RepeatedKFold

import wekapet
from tests.support import cli, mixed

X, Y = mixed(36)
FOLDS = list(RepeatedKFold(n_splits=3, n_repeats=2, random_state=0).split(X))


def xml(root, body="", **fields):
    parts = "".join(f"<oml:{name}>{value}</oml:{name}>" for name, value in fields.items())
    return f"<oml:{root}>{parts}{body}</oml:{root}>"


def task(address, number, kind, target):
    data = xml("data_set", data_set_id=7, target_feature=target)
    procedure = xml(
        "estimation_procedure",
        '<oml:parameter name="number_repeats">2</oml:parameter>'
        '<oml:parameter name="number_folds">3</oml:parameter>',
        type="crossvalidation",
        data_splits_url=f"{address}/splits",
    )
    inputs = {"source_data": data, "estimation_procedure": procedure}
    body = "".join(f'<oml:input name="{name}">{one}</oml:input>' for name, one in inputs.items())
    return xml("task", body, task_id=number, task_type_id=kind, task_type=f"Type {kind}")


def pages(address, arff):
    splits = "@relation s\n@attribute type {TRAIN,TEST}\n" + "".join(
        f"@attribute {name} numeric\n" for name in ("rowid", "repeat", "fold")
    )
    splits += "@data\n" + "".join(
        f"{role},{row},{at // 3},{at % 3}\n"
        for at, pair in enumerate(FOLDS)
        for role, rows in zip(("TRAIN", "TEST"), pair, strict=True)
        for row in rows
    )
    labels = "".join(xml("nominal_value", label) for label in Y.cat.categories)
    feature = xml("feature", labels, index=0, name="answer", data_type="nominal")
    suite = {"name": "s", "description": "d", "status": "active", "creation_date": 1, "creator": 1}
    tasks = xml("tasks", xml("task_id", "1") + xml("task_id", "2"))
    return {
        "/api/data/7": xml(
            "data_set_description",
            xml("ignore_attribute", '"LEAK","gone"'),
            id=7,
            name="plants",
            version=1,
            format="ARFF",
            url=f"{address}/arff",
            parquet_url=f"{address}/bucket/plants.pq",
            default_target_attribute="answer",
            row_id_attribute="serial",
            md5_checksum=hashlib.md5(arff.encode()).hexdigest(),
        ),
        "/api/data/features/7": xml("data_features", feature),
        "/api/task/1": task(address, 1, 1, "answer"),
        "/api/task/2": task(address, 2, 1, "c0"),
        "/api/task/3": task(address, 3, 2, "n0"),
        "/api/task/4": task(address, 4, 3, "answer"),
        "/api/study/9": xml("study", tasks, id=9, main_entity_type="task", **suite),
        "/arff": arff,
        "/splits": splits,
    }


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("OPENML_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    openml = pytest.importorskip("openml")

    class Answering(BaseHTTPRequestHandler):
        def do_GET(self):
            found.asked.append(path := self.path.partition("?")[0])
            page = found.pages.get(path)
            self.send_response(200 if page else 412)
            self.send_header("Content-Type", "text/xml; charset=utf-8")
            self.end_headers()
            page = page or xml("error", code=111, message="Unknown dataset")
            if page.startswith("<"):
                page = page.replace(">", ' xmlns:oml="http://openml.org/openml">', 1)
            self.wfile.write(page.encode())

        def log_message(self, *arguments):
            pass

    found = HTTPServer(("127.0.0.1", 0), Answering)
    address = f"http://127.0.0.1:{found.server_port}"
    wekapet.write_data(tmp_path / "t.arff", X.assign(answer=Y, leak=Y, serial=range(36)))
    found.pages, found.asked = pages(address, (tmp_path / "t.arff").read_text()), []
    monkeypatch.setattr(openml.config, "server", f"{address}/api")
    monkeypatch.setattr(openml.config, "apikey", "made-up-key")
    monkeypatch.setattr(openml.config, "connection_n_retries", 1)
    openml.config.set_root_cache_directory(tmp_path / "cache")
    threading.Thread(target=found.serve_forever, args=(0.01,), daemon=True).start()
    yield found
    found.shutdown()
    found.server_close()


def test_a_data_set_has_its_class_and_order_and_no_columns_that_openml_sets_aside(server):
    found, labels = wekapet.read_data("openml:7")
    assert found.equals(X) and labels.equals(Y)
    assert server.asked == ["/api/data/7", "/arff"]


@pytest.mark.parametrize("place", ["openml:7", "openml-task:1", "openml-suite:9"])
def test_a_deactivated_data_set_is_refused_from_the_cache_too(server, place):
    page = server.pages["/api/data/7"]
    server.pages["/api/data/7"] = page.replace(
        "<oml:id>", xml("status", "deactivated") + "<oml:id>"
    )
    for _ in range(2):
        with pytest.raises(wekapet.DataError, match="deactivated data set 7"):
            wekapet.compare(place, ["NB"])


@pytest.mark.parametrize("named", ["", xml("default_target_attribute", "gone")])
def test_a_class_that_openml_does_not_name_is_not_guessed(server, named):
    page = server.pages["/api/data/7"]
    server.pages["/api/data/7"] = page.replace(xml("default_target_attribute", "answer"), named)
    with pytest.raises(wekapet.DataError, match=r"names no class.*'answer'.*target"):
        wekapet.read_data("openml:7")
    assert wekapet.read_data("openml:7", target="answer")[1].equals(Y)


def test_a_task_runs_on_its_own_folds(server):
    expected = [
        wekapet.NaiveBayes().fit(X.iloc[train], Y.iloc[train]).predict_distribution(X.iloc[test])
        for train, test in FOLDS
    ]
    found = wekapet.compare("openml-task:1", ["NB"], jobs=1).predictions("plants", "NB")
    assert found.filter(like="p_").to_numpy().tolist() == np.vstack(expected).tolist()
    assert list(found["repeat"]) == [1] * 36 + [2] * 36
    assert "given folds on openml-task:1" in cli("evaluate", "-m", "NB", "openml-task:1").stdout
    with pytest.warns(wekapet.WekapetWarning, match="OpenML's own folds for 'plants' are not used"):
        assert len(wekapet.compare("openml-task:1", ["NB"], cv=2, jobs=1).scores) == 2


@pytest.mark.filterwarnings("ignore:.*without a class")
def test_a_regression_task(server):
    assert "rmse" in wekapet.compare("openml-task:3", ["ZeroR"], jobs=1).scores


def test_a_suite_runs_again_from_the_cache(server, tmp_path):
    (tmp_path / "s.toml").write_text(
        'data = ["openml-suite:9"]\nmodels = ["NB"]\nreport.formats = []'
    )
    assert cli("run", tmp_path / "s.toml").exit_code == 0
    datasets = wekapet.Results(tmp_path / "s").manifest["datasets"]
    assert {name: one["classes"][0] for name, one in datasets.items()} == {
        "plants (openml-task:1)": "yes",
        "plants (openml-task:2)": "w",
    }
    server.asked.clear()
    done = cli("compare", "openml-suite:9", "-m", "NB", "--out", tmp_path / "s")
    assert "12 of 12 folds are stored" in done.stderr and server.asked == []


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("openml:8", "openml:8 could not be fetched: Unknown dataset"),
        ("openml:iris", "which is a number"),
        ("openml-task:4", "Its data set is openml:7"),
        ({"one": "openml-suite:9"}, "is several data sets"),
        (["openml-task:1", "synthetic:tree"], "Other data sets have their own folds"),
    ],
)
def test_what_cannot_be_run(server, data, said):
    with pytest.raises(wekapet.WekapetError, match=said):
        wekapet.compare(data, ["NB"])


def test_a_damaged_download_and_a_server_that_is_down(server):
    server.pages["/arff"] = server.pages["/arff"][:-20]
    with pytest.raises(wekapet.DataError, match="Checksum of downloaded file"):
        wekapet.read_data("openml:7")
    server.shutdown()
    server.server_close()
    done = cli("compare", "openml-task:1")
    assert done.exit_code == 2 and "no answer from http://127.0.0.1" in done.stderr
    assert "made-up-key" not in done.stderr


def test_without_the_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "openml", None)
    with pytest.raises(wekapet.DataError, match=r"pip install 'wekapet\[openml\]'"):
        wekapet.read_data("openml:7")
