"""A model that Weka trained reads new dates in the time zone that its header holds."""

import io

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import INPUTS, cli
from wekapet.jvm import bridges

MODEL, ARFF = INPUTS / "auckland.model", INPUTS / "auckland.arff"
X, Y = wekapet.read_data(ARFF)
AWARE = X.assign(t=X["t"].dt.tz_localize("Pacific/Auckland").dt.tz_convert("Asia/Tokyo"))


def test_every_row_of_the_training_file_is_right():
    assert np.trace(wekapet.evaluate(wekapet.load(MODEL), ARFF, bootstrap=0).confusion) == 72


@pytest.mark.parametrize("rows", [X, AWARE], ids=["clock", "with a zone"])
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_so_it_is_from_any_file_or_table(rows, suffix, tmp_path):
    model, path = wekapet.load(MODEL), tmp_path / f"rows.{suffix}"
    getattr(rows.assign(c=Y), f"to_{suffix}")(path, index=False)
    printed = pd.read_csv(io.StringIO(cli("predict", MODEL, path).stdout))
    assert printed["predicted"].tolist() == Y.tolist()
    read = wekapet.read_data(path)[0], wekapet.read_data(path, model=model)[0]
    for table in (rows, rows.astype(str), *read):
        assert model.predict(table).tolist() == Y.tolist()


def test_the_zone_is_saved_and_holds_on_another_weka(jars, tmp_path):
    wekapet.save(wekapet.load(MODEL), tmp_path / "m")
    assert wekapet.load(tmp_path / "m").score(X, Y) == 1
    elsewhere = wekapet.load(MODEL, weka=jars["3.9.3"])
    elsewhere.export_weka(tmp_path / "again.model")
    assert elsewhere.score(X, Y) == wekapet.load(tmp_path / "again.model").score(X, Y) == 1


def test_summer_time_and_the_order_of_day_and_month_are_the_models(tmp_path):
    days = ["01/02/2024", "01/07/2024"]
    lines = [
        f'"{day} {hour:02}:30",{"am" if hour < 12 else "pm"}'
        for day in days
        for hour in range(9, 15)
    ]
    header = '@relation r\n@attribute t date "dd/MM/yyyy HH:mm"\n@attribute c {am,pm}\n@data\n'
    (tmp_path / "d.arff").write_text(header + "\n".join(lines))
    (tmp_path / "d.csv").write_text("t,c\n" + "\n".join(lines))
    wekapet.to_instances(X, Y)
    import jpype

    zones = jpype.JClass("java.util.TimeZone")
    before = zones.getDefault()
    zones.setDefault(zones.getTimeZone("America/New_York"))
    try:
        rows = bridges.wrapper_module("weka.core.converters").load_any_file(
            str(tmp_path / "d.arff"), class_index="last"
        )
    finally:
        zones.setDefault(before)
    tree = bridges.wrapper_module("weka.classifiers").Classifier(
        "weka.classifiers.trees.RandomTree"
    )
    tree.build_classifier(rows)
    model = wekapet.load(tree)
    assert model.score(*wekapet.read_data(tmp_path / "d.csv", model=model)) == 1
    with pytest.raises(wekapet.DataError, match="clocks skipped in America/New_York"):
        model.predict(pd.DataFrame({"t": ["2024-03-10 02:30"]}))
    with pytest.raises(wekapet.ModelError, match="America/New_York"):
        wekapet.export(model, "python")
