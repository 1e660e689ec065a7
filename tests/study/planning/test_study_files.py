import shutil
import subprocess

import pytest

import wekapet
from tests.support import ROOT, cli, mixed, program
from wekapet.errors import WekapetError
from wekapet.option_names import called_from
from wekapet.study.planning.plan import Plan
from wekapet.study.planning.study_file import read_study_file

DATA = 'data = ["synthetic:tree"]\n'


def read(folder, text):
    (folder / "s.toml").write_text(text)
    with called_from("study file"):
        return Plan.of(read_study_file(folder / "s.toml", {}))


def test_the_example_goes_from_a_study_file_to_a_two_column_paper(tmp_path):
    folder = shutil.copytree(ROOT / "docs" / "examples", tmp_path / "paper")
    done = cli("run", folder / "study.toml")
    assert done.exit_code == 0, done.stderr
    for _ in range(2):
        command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "paper.tex"]
        log = subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL)
    assert b"Overfull" not in log and b"undefined" not in log
    text = subprocess.check_output([program("pdftotext"), "paper.pdf", "-"], cwd=folder, text=True)
    results = wekapet.Results(folder / "results")
    assert len(results.models) == 6 and all(name in text for name in results.models)
    assert f"{-results.means('cll').loc['ring', 'Mine strength=10']:.2f}" in text
    assert all(words in text for words in ("win/tie/loss", "dominate", "Imbalance", "Friedman"))


def test_paths_are_relative_to_the_file_and_a_run_resumes(tmp_path):
    X, y = mixed(rows=40)
    (tmp_path / "d").mkdir()
    wekapet.write_data(tmp_path / "d" / "a.csv", X.assign(label=y, site=X.index // 5))
    text = """report.formats = []
    models = ["NB"{}]
    [data.first]
    file = "d/a.csv"
    target = "label"
    groups = "site"
    [design]
    leave_one_out = true
    """
    (tmp_path / "s.toml").write_text(text.format(""))
    assert "Running 8 folds" in cli("run", tmp_path / "s.toml").stderr
    (tmp_path / "s.toml").write_text(text.format(', "zero=ZeroR"'))
    assert "8 of 16 folds are stored" in cli("run", tmp_path / "s.toml").stderr
    assert wekapet.Results(tmp_path / "s").means().columns.tolist() == ["NB", "zero"]


def test_sweeps_over_options_placeholders_and_parameters(tmp_path):
    models = read(
        tmp_path,
        DATA
        + """[models]
        tree = { model = "J48 -M 5", sweep = { "-U" = [true, false] } }
        bag = { model = "Bagging -W trees.J48 -- -M {M}", parameters = { "-I" = 3 }, sweep.M = [7] }
        shrunk = { model = "C4.4-HS", sweep = { smoothing__strength = [3] } }
        """,
    ).models
    assert list(models) == ["tree U=true", "tree U=false", "bag M=7", "shrunk strength=3"]
    unpruned, pruned, bag = (one.command_line() for one in list(models.values())[:3])
    assert unpruned.endswith("J48 -U -M 5") and pruned.endswith("J48 -C 0.25 -M 5")
    assert " -I 3 " in bag and bag.endswith("-M 7")
    assert models["shrunk strength=3"].smoothing.strength == 3


def test_a_sweep_overrides_a_command_line_that_the_explorer_copied(tmp_path):
    models = read(
        tmp_path,
        DATA
        + """[models]
        tree = { model = "J48 -A -C 0.25 -M 2", sweep = { "-M" = [7], "-A" = [false] } }
        bag = { model = "Bagging -I 3 -W trees.J48 -- -M 2", sweep.classifier__minNumObj = [9] }
        forest = { model = "RandomForest -I 100", sweep.numIterations = [5] }
        """,
    ).models
    expected = ["J48 -M 7", "Bagging -I 3 -W trees.J48 -- -M 9", "RandomForest -I 5"]
    found = [one.command_line() for one in models.values()]
    assert found == [wekapet.WekaClassifier(one).command_line() for one in expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DATA + "[desing]", "no key 'desing'. Did you mean 'design'"),
        (DATA + "[design]\nfold = 5", "no key 'design.fold'. Did you mean 'folds'"),
        (DATA + "folds = 5", r"belongs under \[design\]"),
        (DATA + '[design]\nfolds = "5"', "design.folds must be a whole number"),
        (DATA + "[design]\nfolds = 5\nsplit = 66", "'folds' does not go with 'split'"),
        (DATA + '[models]\nC4.4 = "C4.4"', "a name with a dot needs quotes"),
        (DATA + '[models.a]\nmodel = "C4.4"\nsweep.laplac = [true]', "Did you mean 'laplace'"),
        (DATA + '[models.a]\nmodel = "J48"\nsweep.C = [0.1]', 'write "-C"'),
        (DATA + '[models.a]\nmodel = "J48"\nsweep."-M" = [3, 3]', "both be 'a M=3'"),
        (DATA + '[report]\nformats = ["pdf"]', "'html', 'markdown', 'latex'"),
        ('[data.a]\ntarget = "y"', "data.a needs the key 'file'"),
        ('data = ["*.arff"]', "no file in"),
        ("data = [\n", "is not TOML"),
        ("[run]", "there is no data"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    with pytest.raises(WekapetError, match="s.toml.*" + message):
        read(tmp_path, text)
