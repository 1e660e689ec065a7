"""Fits a model by stock Weka and by a fast path, and demands the same bits of both."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

import wekapet
from tests.support import problems
from wekapet.data.dataset import Rows
from wekapet.data.inputs import dataset_of
from wekapet.jvm.experiments import measures_and_choices
from wekapet.models.core.training import Training


def fitted(model, data, train, speed):
    return wekapet.make_model(model)._learn(Training(data, train, speed))


def answer(model, rows):
    """The bits of the probabilities, or Weka's message: a leaf with no weight makes it fail."""
    try:
        return model.distribution(rows).tobytes()
    except wekapet.WekapetError as error:
        return str(error)


def untimed_measures(model):
    measures, choices = measures_and_choices(model)
    return {name: value for name, value in measures.items() if not name.endswith("Time")}, choices


def both(model, data, train, test, path, speed="fastest"):
    stock, fast = (fitted(model, data, train, one) for one in ("stock", speed))
    assert (stock.fast_path, fast.fast_path) == ("", path)
    assert answer(stock, Rows(data, test)) == answer(fast, Rows(data, test))
    np.testing.assert_equal(untimed_measures(fast), untimed_measures(stock))
    return stock, fast


@st.composite
def tables(draw):
    """(data, training rows): the class anywhere, and at times unlabelled or sparse rows."""
    data = dataset_of(*draw(problems(max_rows=250)))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    width = len(data.schema.columns)
    cells, labels = data.values.copy(), data.labels.copy()
    if data.schema.columns[0].kind == "numeric":
        # Whole numbers with both zeros; gaps either side of J48's least; no ties; no values.
        first = cells[:, 0]
        forms = [first, first.round(), first * 1e-4, first + random.random(len(data)), np.nan]
        cells[:, 0] = draw(st.sampled_from(range(len(forms))).map(forms.__getitem__))
    if draw(st.booleans()):
        labels[3:][random.random(len(data) - 3) < 0.15] = np.nan
    data = replace(
        data,
        schema=replace(data.schema, class_index=draw(st.integers(0, width))),
        cells=sparse.csr_array(cells) if draw(st.booleans()) else cells,
        labels=labels,
    )
    size = len(data) * 3 // 4
    repeated = np.r_[0:3, random.integers(len(data), size=size)]
    return data, repeated if draw(st.booleans()) else np.arange(size)
