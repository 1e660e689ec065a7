"""XML with more escaped characters than Java's parser takes by default, from JDK 24 on."""

import pytest

import wekapet


def written_by_weka(weka, path, header, row, rows):
    data = weka.read_arff(f"@relation r\n{header}\n@data\n" + f"{row}\n" * rows)
    path.write_text(str(weka.jpype.JClass("weka.core.xml.XMLInstances")(data)))
    return path


def test_many_labels_that_need_escaping(weka, tmp_path):
    label = "<" * 50 + "=50K"
    header = f"@attribute x numeric\n@attribute pay {{{label},>50K}}"
    X, y = wekapet.read_data(written_by_weka(weka, tmp_path / "d.xrff", header, f"1,{label}", 2100))
    assert len(X) == 2100 and set(y) == {label}


def test_one_text_that_needs_much_escaping(weka, tmp_path):
    header, text = "@attribute page string\n@attribute c {a,b}", "<&>" * 40_000
    X, _ = wekapet.read_data(written_by_weka(weka, tmp_path / "d.xrff", header, f"{text},a", 1))
    assert X["page"].tolist() == [text]


@pytest.mark.parametrize("entity", ['e "a"', "% e ''", 'e SYSTEM "absent.txt"'])
def test_a_declared_entity_is_still_refused(weka, tmp_path, entity):
    path = written_by_weka(
        weka, tmp_path / "d.xrff", "@attribute x real\n@attribute c {a}", "1,a", 1
    )
    path.write_text(path.read_text().replace("<!ELEMENT", f"<!ENTITY {entity}><!ELEMENT", 1))
    with pytest.raises(wekapet.DataError, match="declares XML entities"):
        wekapet.read_data(path)
