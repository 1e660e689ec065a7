import http.server
import io
import threading
import zipfile

import pytest

import wekapet
from tests.support import cli, saved
from wekapet.option_names import called_from
from wekapet.paper import comparison, datasets, published

QUICK = "labor,zoo,iris,hepatitis,breast-cancer"


def test_the_printed_figures_are_reproduced(uci, tmp_path):
    done = cli("paper", "--data", uci, "--as-published", "--datasets", QUICK, "--out", tmp_path)
    assert done.exit_code == 0 and "do not sum to one" in done.stderr and "Ling&Yan" in done.stdout
    assert done.stdout.count("-3.63±1.35") == 2
    results = wekapet.Results(tmp_path)
    table = comparison.beside_printed(results).drop(
        index=list(published.NOT_RECOVERED), level="model"
    )
    assert len(table) == 5 * 11 and table["is_within_1_percent"].all()
    assert set(table.index[table["verdict"] != "agrees"].get_level_values("model")) <= {"SVM"}
    outcomes = results.tests().set_index(["dataset", "model"])["outcome"]
    marks = published.cll().loc[table.index, "versus_c44"].dropna()
    marks = marks.map({"better": "win", "worse": "loss", "tie": "tie"})
    assert outcomes[marks.index].to_dict() == marks.to_dict()
    assert set(results.scores.query("not sums_to_one")["model"]) == {"C4.4", "C4.5-L"}
    assert cli("paper", "--data", uci, "--datasets", "iris", "--out", tmp_path).exit_code == 2


def test_today_is_the_default(uci, tmp_path):
    assert (
        cli("paper", "--data", uci, "--datasets", "zoo", "-m", "c4.4", "--out", tmp_path).exit_code
        == 0
    )
    with pytest.warns(wekapet.WekapetWarning, match="dropped 'animal'"):
        assert wekapet.Results(tmp_path).scores.equals(
            wekapet.compare(uci / "zoo.arff", "C4.4", preprocess="paper").scores
        )


def test_every_set_fits_table_1(uci, capsys):
    with called_from("command line"):
        loaded = datasets.load(uci)
    notes = capsys.readouterr().err.splitlines()
    assert {name: len(one.data) for name, one in loaded.items()} == published.datasets()[
        "rows"
    ].to_dict()
    assert [note.split("'")[1] for note in notes if "dropped" in note] == [
        "Hospital Number",
        "Instance_name",
        "animal",
    ]


def test_another_file_of_the_same_name_is_refused(tmp_path):
    saved(tmp_path, "iris.arff")
    done = cli("paper", "--data", tmp_path, "--datasets", "iris")
    assert done.exit_code == 2 and "attributes = 6 where Table 1 implies 5" in done.stderr
    assert "Did you mean 'iris'" in cli("paper", "--data", tmp_path, "--datasets", "irs").stderr


def test_the_archive_is_downloaded_once_and_only_kept_whole(tmp_path, monkeypatch):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(saved(tmp_path, nominal=2), "UCI/iris.arff")
    replies = [b"<html>Choose a mirror</html>", content.getvalue()[:-30], content.getvalue()]

    class Mirror(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(replies.pop(0))

    with http.server.HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv(
            "WEKAPET_UCI_URL", f"http://127.0.0.1:{server.server_port}/datasets-UCI.jar"
        )
        monkeypatch.setenv("WEKAPET_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        runs = [cli("paper", "--datasets", "iris", "-m", "NB", "--repeats", 1) for _ in range(4)]
        server.shutdown()
    assert [run.exit_code for run in runs] == [2, 2, 0, 0] and "--data" in runs[0].stderr
    assert ["Downloading" in run.stderr for run in runs] == [True, True, True, False]


@pytest.mark.needs_jar("2005-12")
def test_the_weka_of_2005_gives_the_printed_cells_with_no_imitation(uci, jars):
    arguments = ("paper", "--data", uci, "--datasets", "iris", "--weka", jars["2005-12"])
    done = cli(*arguments, "-m", "C4.4", "-m", "SVM", "--metric", "cll", "--jobs", 1)
    # Today's Weka gives -4.59±1.31 and -2.60±2.94.
    assert done.stdout.count("-3.63±1.35") == done.stdout.count("-2.59±2.88") == 2
    assert "The probabilities of C4.4 do not sum to one" in done.stdout
    assert "runs partly in Python" in cli(*arguments, "-m", "C4.4-M").stderr
