"""C4.4 for nominal columns, written from the algorithm, with faults that can be switched on."""

import numpy as np


def bits(counts):
    shares = counts[counts > 0] / counts.sum()
    return -(shares * np.log2(shares)).sum()


class Port:
    def __init__(self, fault="", collapse=False):
        self.fault, self.collapse = fault, collapse

    def fit(self, X, y):
        self.columns = {name: list(X[name].cat.categories) for name in X}
        self.classes_ = list(y.cat.categories)
        self.nodes = []
        # J48 leaves columns with very many values out of the average gain, unless all are so.
        self.few = [len(values) < 0.3 * len(y) - 1e-6 for values in self.columns.values()]
        self.grow(self.codes(X), y.cat.codes.to_numpy(), np.ones(len(y)))
        return self

    @staticmethod
    def codes(X):
        return np.column_stack([X[name].cat.codes for name in X])

    def grow(self, X, y, weights):
        counts = np.bincount(y, weights, len(self.classes_))
        at, errors = len(self.nodes), counts.sum() - counts.max()
        self.nodes.append({"counts": counts.tolist()})
        least = 12 if self.fault == "small nodes" else 4
        can_split = counts.sum() > least - 1e-6 and errors > 1e-6
        column = self.choose(X, y, weights) if can_split else None
        if column is None:
            return at, errors
        name, cells, branches, below = list(self.columns)[column], X[:, column], [], 0
        for code, value in enumerate(self.columns[name]):
            share = weights[cells == code].sum() / weights[cells >= 0].sum()
            part = weights * np.where(cells < 0, share, cells == code)
            child, child_errors = self.grow(X[part > 0], y[part > 0], part[part > 0])
            branches.append({"op": "=", "value": value, "node": child, "share": share})
            below += child_errors
        if self.collapse and below >= errors - 1e-3:
            del self.nodes[at + 1 :]
            return at, errors
        self.nodes[at] |= {"column": name, "branches": branches}
        return at, below

    def choose(self, X, y, weights):
        scores, splits = {}, []
        for column, values in enumerate(self.columns.values()):
            known = X[:, column] >= 0
            table = np.zeros((len(values), len(self.classes_)))
            np.add.at(table, (X[known, column], y[known]), weights[known])
            if (table.sum(axis=1) > 2 - 1e-6).sum() >= 2:
                after = sum(row.sum() * bits(row) for row in table)
                gain = (table.sum() * bits(table.sum(axis=0)) - after) / weights.sum()
                split = bits(np.append(table.sum(axis=1), weights[~known].sum()))
                splits.append(split)
                divisors = {"gain": 1, "root of the split": split**0.5, "running sum": sum(splits)}
                scores[column] = gain, gain / divisors.get(self.fault, split)
        best, most = None, 0
        gains = [
            gain for column, (gain, _) in scores.items() if self.few[column] or not any(self.few)
        ]
        for column, (gain, score) in list(scores.items())[:: -1 if self.fault == "last tie" else 1]:
            if gains and gain >= np.mean(gains) - 1e-3 and score > most + 1e-6:
                best, most = column, score
        return best

    def predict_proba(self, X):
        found = np.array([self.answer(self.nodes[0], self.nodes[0], row) for row in self.codes(X)])
        return found[:, ::-1] if self.fault == "swapped" else found

    def answer(self, node, parent, row):
        if "column" not in node:
            counts = np.array(node["counts"])
            if self.fault == "2006":
                return (counts + 1) / (counts.sum() + np.count_nonzero(parent["counts"]))
            if not counts.any() and self.fault != "empty":
                counts = np.array(parent["counts"])
            counts = counts + (0.5 if self.fault == "pseudo-count" else 1)
            return counts / counts.sum()
        code, branches = row[list(self.columns).index(node["column"])], node["branches"]
        if code < 0 and self.fault == "one branch":
            code = np.argmax([branch["share"] for branch in branches])
        if code >= 0:
            return self.answer(self.nodes[branches[code]["node"]], node, row)
        return sum(
            one["share"] * self.answer(self.nodes[one["node"]], node, row) for one in branches
        )


class PortWithTree(Port):
    def tree_json(self):
        return {"nodes": self.nodes}


class PrunedPort(Port):
    """C4.5 without subtree raising. Release 8 has z = 0.6925, and a class in each empty leaf."""

    def __init__(self, z=0.6744897501960817, labels_empty_leaves=False):
        super().__init__(collapse=True)
        self.z, self.labels_empty_leaves = z, labels_empty_leaves

    def fit(self, X, y):
        super().fit(X, y).prune(self.nodes[0])
        return self

    def most_errors(self, rows, errors):
        if errors < 1:
            none = rows * (1 - 0.25 ** (1 / rows))
            return none + errors * (self.most_errors(rows, 1) - none)
        if errors + 0.5 >= rows:
            return max(rows, errors)
        rate, z = (errors + 0.5) / rows, self.z
        spread = z * np.sqrt(rate * (1 - rate) / rows + z**2 / (4 * rows**2))
        return rows * (rate + z**2 / (2 * rows) + spread) / (1 + z**2 / rows)

    def prune(self, node):
        rows = sum(node["counts"])
        as_leaf = self.most_errors(rows, rows - max(node["counts"])) if rows else 0
        if "column" in node:
            as_tree = sum(self.prune(self.nodes[one["node"]]) for one in node["branches"])
            if as_leaf > as_tree + 0.1:
                return as_tree
            del node["column"]
        return as_leaf

    def answer(self, node, parent, row):
        if "column" in node:
            return super().answer(node, parent, row)
        counts = np.array(node["counts"] if any(node["counts"]) else parent["counts"])
        if self.labels_empty_leaves and not any(node["counts"]):
            return np.eye(len(counts))[counts.argmax()]
        return counts / counts.sum()
