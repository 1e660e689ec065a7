"""WekaClusterer, against Weka's own clusterers."""

import pickle

import numpy as np
import pytest

import wekapet
from tests.support import mixed
from wekapet import WekaClusterer


@pytest.mark.parametrize(
    "command",
    [
        "SimpleKMeans -N 3 -init 1",
        "EM -N 2",
        "HierarchicalClusterer -N 3 -L WARD",
        "FarthestFirst -N 4",
        "Canopy",
        "Cobweb -C 0.1",
        "MakeDensityBasedClusterer",
        "FilteredClusterer -F weka.filters.unsupervised.attribute.Standardize",
    ],
)
def test_clusters_equal_wekas_and_survive_saving(weka, tmp_path, command):
    X, _ = mixed(rows=60)
    wekapet.write_data(tmp_path / "data.arff", X)
    data = weka.read_arff((tmp_path / "data.arff").read_text())
    data.setClassIndex(-1)
    rows = [data.instance(at) for at in range(len(X))]

    def wekas():
        clusterer = weka.classifier(f"weka.clusterers.{command}")
        clusterer.buildClusterer(type(data)(data, 0, 40))
        return clusterer

    model = WekaClusterer(command).fit(X[:40])
    assert model.n_clusters_ == wekas().numberOfClusters() > 1
    assert model.labels_.tolist() == list(map(wekas().clusterInstance, rows[:40]))
    np.testing.assert_array_equal(
        model.predict_distribution(X[40:]), list(map(wekas().distributionForInstance, rows[40:]))
    )
    wekapet.save(model, tmp_path / "m.wekapet")
    expected = list(map(wekas().clusterInstance, rows[40:]))
    for one in (model, wekapet.load(tmp_path / "m.wekapet"), pickle.loads(pickle.dumps(model))):
        assert one.predict(X[40:][X.columns[::-1]]).tolist() == expected
        assert one.labels_.tolist() == model.labels_.tolist()


def test_a_classifier_is_no_clusterer():
    with pytest.raises(wekapet.ModelError, match="not a clusterer, but a classifier"):
        WekaClusterer("J48").fit(mixed()[0])
