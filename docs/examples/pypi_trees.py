"""Adapters that let 'wekapet check' run three decision-tree packages from PyPI."""

import contextlib
import tempfile


class C45:
    """c45-decision-tree 1.0.2. It gives labels only; tree_json hands over its tree as well."""

    def fit(self, X, y):
        from C45 import C45Classifier

        self.model = C45Classifier()
        self.model.fit(X.astype(object), y.astype(object))
        return self

    def predict(self, X):
        return self.model.predict(X.astype(object))

    def tree_json(self):
        queue, nodes = [self.model.tree], []
        for node in queue:
            branches = []
            for value, child in getattr(node, "children", {}).items():
                branches.append({"op": "=", "value": value, "node": len(queue)})
                queue.append(child)
            nodes.append({"column": node.attribute, "branches": branches} if branches else {})
        return {"nodes": nodes}


class Chefboost:
    """chefboost's C4.5. It writes its rules into the working folder, so it is given another."""

    def fit(self, X, y):
        self.table = X.astype(object).assign(Decision=y.astype(object))
        return self

    def predict(self, X):
        import pandas as pd
        from chefboost import Chefboost

        # chefboost tells nominal columns by the object type that pandas used before version 3.
        old_strings = pd.option_context("future.infer_string", False)
        with old_strings, tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            settings = {"algorithm": "C4.5", "enableParallelism": False}
            model = Chefboost.fit(self.table, settings, silent=True)
        return [Chefboost.predict(model, row) for row in X.astype(object).to_numpy().tolist()]


class C4dot5:
    """c4dot5-decision-tree 1.2.1, with its default limits on depth and purity."""

    def fit(self, X, y):
        from c4dot5.DecisionTreeClassifier import DecisionTreeClassifier

        kinds = {name: "categorical" if X[name].dtype == "category" else "continuous" for name in X}
        self.classes_ = list(y.cat.categories)
        self.model = DecisionTreeClassifier(kinds)
        self.model.fit(X.astype(object).assign(target=y.astype(object)).infer_objects())
        return self

    def predict(self, X):
        return self.model.predict(X.astype(object))
