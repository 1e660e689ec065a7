"""A scheduler and workers as real processes on loopback, each in a folder of its own."""

import contextlib
import json
import os
import subprocess
import sys
import threading

import distributed
import psutil
import pytest
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.support import ENDLESS, cli, environment, mixed, saved, wait_for
from wekapet.study.running import cluster

MODELS = ["C4.4", "C4.4-LY", "NBTree", "SVM", "PET-Auto"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path_factory):
    processes = []

    def launch(*arguments, **changes):
        folder = tmp_path_factory.mktemp("node")
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        processes.append(
            subprocess.Popen(
                command, cwd=folder, env=environment(**changes), stderr=subprocess.DEVNULL
            )
        )
        return folder

    file = launch("scheduler", "--port", "0", "--scheduler-file", "address.json") / "address.json"
    wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
    with distributed.Client(json.loads(file.read_text())["address"]) as client:

        def add_workers(count, nanny="--no-nanny", **changes):
            for _ in range(count):
                launch("worker", client.scheduler.address, "--nthreads", "1", nanny, **changes)
            client.wait_for_workers(sum(one.poll() is None for one in processes) - 1, timeout=120)
            return processes[-1]

        yield client, add_workers
    for process in processes:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.wait()


def test_a_worker_is_sent_the_jar_of_another_weka(dask, jars, tmp_path):
    client, add_workers = dask
    add_workers(1, WEKAPET_CACHE=tmp_path / "worker")
    model = wekapet.WekaClassifier("J48 -R", weka=jars["3.6.14"])
    remote, local = (
        wekapet.compare(mixed(), {"old": model}, cv=3, scheduler=one) for one in (client, None)
    )
    assert remote.means().equals(local.means()) and remote.failures.empty
    (copy,) = (tmp_path / "worker").rglob("*.jar")
    assert copy.read_bytes() == jars["3.6.14"].read_bytes()


def test_scores_are_identical_with_a_worker_killed_midway(dask, monkeypatch, tmp_path):
    client, add_workers = dask
    victim, sent, run = add_workers(2), [], client.run
    data, cv = {"one": mixed(), "two": mixed(seed=1)}, wekapet.WekaKFold(10, 2)

    def counting(function, *arguments, **options):
        if function is cluster._receive:
            sent.append((arguments[1], *options["workers"]))
        return run(function, *arguments, **options)

    def kill_midway(done, due):
        if done > due / 3:
            victim.kill()

    monkeypatch.setattr(client, "run", counting)
    results = wekapet.compare(data, MODELS, cv=cv, scheduler=client, progress=kill_midway)
    assert victim.wait(5) == -9 and results.scores.equals(
        wekapet.compare(data, MODELS, cv=cv, jobs=1).scores
    )
    assert 2 < len(sent) == len(set(sent))

    done = cli(
        "compare",
        saved(tmp_path),
        "-m",
        "NB",
        "-m",
        ENDLESS,
        "--repeats",
        1,
        "--timeout",
        3,
        "--scheduler",
        client.scheduler.address,
    )
    assert done.exit_code == 1 and "timed out" in done.stdout and "NB has a mean CLL" in done.stdout


def test_a_worker_with_another_weka_is_refused(dask, tmp_path):
    client, add_workers = dask
    (tmp_path / "weka" / "core").mkdir(parents=True)
    (tmp_path / "weka" / "core" / "version.txt").write_text("3-8-1\n")
    add_workers(1, WEKAPET_JAVA_OPTIONS=f"-Xbootclasspath/a:{tmp_path}")
    with pytest.raises(wekapet.StudyError, match=r"has Weka 3\.8\.1"):
        wekapet.compare(mixed(), "NB", scheduler=client)


def test_an_empty_pool_is_waited_out_and_a_model_that_kills_its_process_fails(dask, caplog):
    class Fatal(GaussianNB):
        def fit(self, X, y):
            os._exit(1)

    client, add_workers = dask
    add_workers(1)
    (pid,) = client.run(os.getpid).values()
    data, alive = mixed(nominal=0, missing=0), [pid]

    def kill_once(done, due):
        if done and alive:
            psutil.Process(alive.pop()).kill()

    def join_once_missed():
        # A nanny might replace the worker before the study has seen that it is gone.
        wait_for(lambda: "no workers" in caplog.text, seconds=60)
        add_workers(1, nanny="--nanny")

    joining = threading.Thread(target=join_once_missed)
    joining.start()
    results = wekapet.compare(data, "C4.4", cv=20, scheduler=client, progress=kill_once)
    joining.join()
    assert results.scores.equals(wekapet.compare(data, "C4.4", cv=20).scores)
    assert client.run(os.getpid).popitem()[1] != pid
    with pytest.warns(wekapet.WekapetWarning, match="fatal on data: its workers kept dying"):
        results = wekapet.compare(data, {"fatal": Fatal(), "NB": "NB"}, cv=2, scheduler=client)
    assert set(results.scores["model"]) == {"NB"}
    assert "no workers" in caplog.text
