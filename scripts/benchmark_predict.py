"""predict_proba on 50,000 DataFrame rows, beside sklearn-weka-plugin 0.1.0 (install that first)."""

import numpy as np
from measuring import seconds, table

import wekapet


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
    main()
