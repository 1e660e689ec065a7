"""Objects that a model file may hold only if they lead to no further, unchecked, bytes."""

import pytest

import wekapet
from tests.models.saving.test_headerless_models import answers, saved_bare, training_file
from tests.models.saving.test_wekas_files import predicted
from tests.support import INPUTS, cli

ADDERS = {
    "AddCluster": ("unsupervised", "m_SerializedClustererFile"),
    "AddClassification": ("supervised", "m_SerializedClassifierFile"),
}


def set_field(owner, name, value):
    field = owner.getClass().getDeclaredField(name)
    field.setAccessible(True)
    field.set(owner, value)


def written(weka, path, thing):
    weka.jpype.JClass("weka.core.SerializationHelper").write(str(path), thing)
    return path


def test_an_input_mapped_classifier_opens_unless_it_names_a_file(weka, tmp_path):
    found = predicted(INPUTS / "mapped.model", INPUTS / "kiln.arff")
    assert found["p_sound"][0] == 0.8461538461538461
    scheme = weka.classifier("weka.classifiers.misc.InputMappedClassifier -L other.model")
    with pytest.raises(wekapet.ModelFileError, match=r"InputMappedClassifier loads other\.model"):
        wekapet.load(written(weka, tmp_path / "m.model", scheme))


def test_a_vote_that_would_load_its_members_is_refused(weka, tmp_path):
    scheme = weka.classifier("weka.classifiers.meta.Vote -P other.model")
    with pytest.raises(wekapet.ModelFileError, match=r"Vote loads \[other\.model\]"):
        wekapet.load(written(weka, tmp_path / "m.model", scheme))


@pytest.mark.parametrize("name", ADDERS)
def test_a_filter_that_names_only_its_authors_folder_opens(weka, tmp_path, name):
    kind, field = ADDERS[name]
    data = training_file(tmp_path / "d.arff", position=5)
    options = "-classification" if kind == "supervised" else ""
    command = f'meta.FilteredClassifier -F "weka.filters.{kind}.attribute.{name} {options}"'

    def naming(place):
        def wrap(model, header):
            set_field(model.getFilter(), field, weka.jpype.JClass("java.io.File")(str(place)))
            return [model, header]

        return saved_bare(weka, f"{command} -doNotCheckForModifiedClassAttribute", data, wrap)

    path, expected = naming("C:\\Program Files\\Weka-3-8-6")
    model = wekapet.load(path)
    assert answers(model, data) == expected and "-serialized" not in model.command_line()
    wekapet.save(model, tmp_path / "again")
    assert answers(wekapet.load(tmp_path / "again"), data) == expected
    for place in (data, "elsewhere/other.model"):
        with pytest.raises(wekapet.ModelFileError, match=f"its {name} loads"):
            wekapet.load(naming(place)[0])


def test_a_serialised_object_may_hold_only_a_string(weka, tmp_path):
    data = training_file(tmp_path / "d.arff")
    data.write_text(data.read_text().replace("maybe", "long" * 60))
    path, expected = saved_bare(weka, "trees.J48", data)
    assert answers(wekapet.load(path), data) == expected
    java = weka.jpype.JClass
    for is_compressed in (True, False):
        other = java("weka.core.SerializedObject")(java("java.util.ArrayList")(), is_compressed)
        with pytest.raises(wekapet.ModelFileError, match="SerializedObject is not on the allow"):
            wekapet.load(written(weka, path, other))


def test_a_refused_library_is_traced_to_its_package():
    done = cli("show", INPUTS / "libsvm.model")
    assert done.exit_code == 2
    assert "Weka package LibSVM" in done.stderr and "--trust 'libsvm.'" in done.stderr
