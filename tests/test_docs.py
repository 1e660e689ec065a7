import doctest
import json
import re
import shlex

import pandas as pd
import pytest

import wekapet
from tests.support import ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their examples run as the site is built.
TUTORIALS = sorted((ROOT / "docs" / "tutorials").glob("*.md"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "page", [one for one in PAGES if blocks(one, "python")], ids=lambda one: one.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), names)
    assert names["wekapet"] is wekapet


def test_the_readme_shows_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    transcripts = blocks(PAGES[0], "console")
    assert len(transcripts) == 2
    for transcript in transcripts:
        command, *shown = transcript.splitlines()
        printed = cli(*shlex.split(command, comments=True)[2:]).stdout
        assert [line for line in shown if line.removesuffix("...") not in printed] == []
    (script,) = blocks(PAGES[0], "pycon")
    examples = doctest.DocTestParser().get_doctest(script, {}, "README", None, 0)
    assert tuple(doctest.DocTestRunner().run(examples, clear_globs=False)) == (0, 5)
    assert examples.globs["picture"] == (ROOT / "docs" / "tree.svg").read_text()


def test_the_documented_tree_is_what_wekapet_writes():
    model = wekapet.J48(laplace=True).fit(pd.DataFrame({"x": [1, 2, 8, 9]}), list("aabb"))
    (documented,) = blocks(ROOT / "docs" / "formats.md", "json")
    assert json.loads(documented) == json.loads(wekapet.show(model, "json"))


@pytest.mark.parametrize("page", PAGES + TUTORIALS, ids=lambda one: one.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.is_file(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
        ], anchor
