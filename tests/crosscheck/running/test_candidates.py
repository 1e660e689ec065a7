"""Commands and estimators as candidates, and how their failures are reported."""

import json
import sys
from pathlib import Path

import psutil
import pytest

import wekapet
from tests.support import cli, mixed, program, saved, wait_for

SHAPE = {"rows": 200, "numeric": 0, "nominal": 6}
COMPLETE = mixed(**SHAPE, missing=0)


def awk(alpha):
    script = Path(__file__).with_name("naive_bayes.awk")
    return f"{program('awk')} -v out={{out}} -v alpha={alpha} -f '{script}' {{train}} {{test}}"


def test_a_port_in_another_language(tmp_path):
    arguments = [
        "check",
        saved(tmp_path, **SHAPE),
        "--against",
        "NB",
        "--data-format",
        "arff",
        "--command",
    ]
    right, wrong = (
        cli(*arguments, awk(1), "--tolerance", 1e-12),
        cli(*arguments, awk(0.5), "--json"),
    )
    assert (right.exit_code, wrong.exit_code) == (0, 1) and right.stdout.startswith("AGREES")
    assert "your pseudo-count is 0.5, not 1" in json.loads(wrong.stdout)["findings"][0]["text"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import time; time.sleep(999)", "timed out after 2 s"),
        ("input()", "EOFError"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("pass", "wrote nothing"),
        ("out.write('0.5,0.5\\n' * 20)", "shape (20, 2) for 20 test rows and 3 classes"),
        ("out.write('1,0,0\\n' * 19)", "shape (19, 3)"),
        ("out.write('nan,0,1\\n' * 20)", "NaN"),
        ("out.write('predicted\\n' + 'dog\\n' * 20)", "'dog'"),
    ],
)
def test_a_bad_command_gets_a_clear_message_and_leaves_no_process(tmp_path, code, message):
    opening = "out = open(sys.argv[3], 'w')\n" if "out." in code else ""
    (tmp_path / "bad.py").write_text(
        f"import subprocess, sys\nopen({str(tmp_path / 'pid')!r}, 'w')"
        f".write(str(subprocess.Popen(['sleep', '999']).pid))\n{opening}{code}"
    )
    command = [sys.executable, "-S", tmp_path / "bad.py", "{train}", "{test}", "{out}"]
    verdict = wekapet.check(COMPLETE, "NB", command=command, timeout=2 if "sleep" in code else 60)
    assert not verdict and message in verdict.failure and "fold 1" in str(verdict)
    pid = int((tmp_path / "pid").read_text())
    wait_for(
        lambda: (
            not any(
                one.pid == pid and one.info["status"] != "zombie"
                for one in psutil.process_iter(["status"])
            )
        ),
        10,
    )


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("time.sleep(999)", 1, "timed out"),
        ("1 / 0", 1, "ZeroDivisionError"),
        ("os._exit(3)", 1, "died"),
        (":", 2, "cannot be imported: SyntaxError"),
    ],
)
def test_a_bad_estimator(tmp_path, body, status, message):
    (tmp_path / "bad.py").write_text(
        f"import os, time\nclass Bad:\n    def fit(self, X, y):\n        {body}"
    )
    before = set(psutil.Process().children(recursive=True))
    done = cli(
        "check",
        saved(tmp_path),
        "--against",
        "NB",
        "--estimator",
        f"{tmp_path}/bad.py:Bad",
        "--timeout",
        2,
    )
    assert done.exit_code == status and message in done.output
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_message_names_the_parameter_in_python_and_the_flag_on_the_command_line(tmp_path):
    command = "no-such-program {train} {test} {out}"
    with pytest.raises(wekapet.ModelError, match=r"Correct check\(command="):
        wekapet.check(COMPLETE, "NB", command=command)
    done = cli("check", saved(tmp_path), "--against", "NB", "--command", command)
    assert "Correct --command." in done.stderr
