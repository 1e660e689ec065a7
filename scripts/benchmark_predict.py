"""predict_proba on 50,000 DataFrame rows, beside sklearn-weka-plugin 0.1.0 (install that first).

"saved" instead times a saved SMO -M of 100 classes, before Java has started and after.
"""

import json
import sys
import tempfile
import time

import numpy as np
from measuring import in_fresh_process, median_ratio, seconds, table

import wekapet
from wekapet.jvm import runtime


def load_and_predict(path: str, java: str) -> None:
    X, _ = table(300, numeric=5, nominal=0)
    start = time.perf_counter()
    if java == "started":
        runtime.bridge()
    answers = wekapet.load(path).predict_proba(X)
    print(json.dumps([time.perf_counter() - start, answers.tolist()]))


def saved() -> None:
    X, _ = table(500, numeric=5, nominal=0)
    model = wekapet.WekaClassifier("SMO -M").fit(X, X["n0"].rank(method="first") // 5.01)
    with tempfile.TemporaryDirectory() as folder:
        wekapet.save(model, path := f"{folder}/smo.wekapet")
        ratio = median_ratio(
            [in_fresh_process(__file__, path, java, cores=1) for java in ("unstarted", "started")]
            for _ in range(3)
        )
    print(f"Times as long if Java has not started: {ratio}")


def main() -> None:
    X, y = table(55_000, numeric=20, nominal=0)
    train, asked = slice(5_000), X[5_000:]
    ours = wekapet.J48().fit(X[train], y[train])

    from sklweka.classifiers import WekaEstimator

    theirs = WekaEstimator(classname="weka.classifiers.trees.J48")
    theirs.fit(X[train].to_numpy(), y[train].to_numpy(dtype=str))
    np.testing.assert_array_equal(
        ours.predict_proba(asked[:500]), theirs.predict_proba(asked[:500])
    )
    fast = seconds(lambda: ours.predict_proba(asked), 3)
    slow = seconds(lambda: theirs.predict_proba(asked))
    print(f"wekapet {fast:.3f} s, the plugin {slow:.2f} s: {slow / fast:.0f} times as fast")


if __name__ == "__main__":
    if sys.argv[1:] == ["saved"]:
        saved()
    else:
        load_and_predict(*sys.argv[1:]) if sys.argv[1:] else main()
