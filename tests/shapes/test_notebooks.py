import pytest

from tests.support import environment

CELLS = [
    "import wekapet; from tests.support import mixed; X, y = mixed(missing=0)\n"
    "X = X.add_prefix('<b>'); tree = wekapet.PETSmall(3).fit(X, y)",
    "wekapet.explain(tree, X.iloc[0])",
    "wekapet.show(tree, 'svg')",
    "wekapet.show(tree)",
]


def test_explanations_and_pictures_display_themselves(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    own_folders = environment(IPYTHONDIR=tmp_path, JUPYTER_RUNTIME_DIR=tmp_path)
    nbclient.NotebookClient(notebook, timeout=200).execute(env=own_folders)
    explained, drawn, text = (cell.outputs[0].data for cell in notebook.cells[1:])
    assert "<table" in explained["text/html"] and "&lt;b&gt;" in explained["text/html"]
    assert drawn["image/svg+xml"].startswith("<svg")
    assert text["text/plain"].startswith("all rows") and "\n|   " in text["text/plain"]
