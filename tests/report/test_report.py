import html.parser
import os
import shutil
import subprocess
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

import wekapet
from tests.support import SAMPLES, cli, mixed, program, succeeds
from wekapet import plots
from wekapet.report.as_latex import as_latex
from wekapet.report.document import Table, cells

SET, MODEL = "<i>&amp; 5%_$x$|é\"'", "_<b>$\\a$ [x]*#{~}ł"


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Awkward names, a failure, an infinite score and undefined folds."""
    folder = tmp_path_factory.mktemp("report")
    X, y = mixed(rows=30, classes=2)
    y[:] = ["no"] * 3 + ["yes"] * 27
    data = {SET: mixed(classes=2), "three": mixed(seed=1), "rare 稀": (X, y)}
    with pytest.warns(wekapet.WekapetWarning, match="failed"):
        wekapet.compare(
            data, {MODEL: "NB", "C4.4": "C4.4", "CART": "CART", "SGD": "SGD -F 1"}, cv=5, out=folder
        )
    for form in ("html", "markdown", "latex"):
        assert cli("report", folder, "--format", form).exit_code == 0
    return folder


def test_the_page_stands_alone_and_keeps_names_as_text(folder):
    page = Page((folder / "report.html").read_text())
    text = " ".join(page.texts)
    assert SET in page.texts and MODEL in page.texts and not page.tags & {"i", "script"}
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert all(
        part in text
        for part in ("failed: ", "−∞ (", "[2 n/a]", "leaves out 1 data set", "NaiveBayes")
    )
    assert text.index("by CLL") < text.index("mean ± deviation")


def test_the_page_opens_in_a_browser_without_a_complaint(folder, tmp_path):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += [
        "--disable-background-networking",
        "--disable-component-update",
        "--enable-logging=stderr",
    ]
    flags += [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]

    def console(page):
        command = [
            program("chromium"),
            *flags,
            f"--user-data-dir={tmp_path / page.stem}",
            "--dump-dom",
            page.as_uri(),
        ]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
        assert "Repeating this study" in done.stdout
        return [line for line in done.stderr.splitlines() if ":CONSOLE" in line]

    # The page's policy turns any request into a console error, as the control shows.
    (tmp_path / "control.html").write_text(
        (folder / "report.html").read_text() + '<img src="other.png">'
    )
    assert console(tmp_path / "control.html") and not console(folder / "report.html")


def test_markdown_keeps_names_as_text(folder):
    page = Page(
        MarkdownIt().enable(["table", "strikethrough"]).render((folder / "report.md").read_text())
    )
    assert SET in page.texts and MODEL in page.texts and not page.tags & {"i", "b", "em", "s", "a"}
    assert page.links and all((folder / link).is_file() for link in page.links)


def test_latex_compiles_and_keeps_names_as_text(folder):
    command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "report.tex"]
    done = subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout[-1500:]
    text = subprocess.check_output([program("pdftotext"), "report.pdf", "-"], cwd=folder, text=True)
    assert text.count(SET) > 3 and text.count(MODEL) > 3


def test_a_wide_latex_table_stays_within_the_margins(tmp_path):
    table = Table("Wide", ["Model", *["MMMMMMM"] * 13], [cells("M", *["10/21/5"] * 13)])
    (tmp_path / "wide.tex").write_text(as_latex("Title", [table]))
    command = [program("pdflatex"), "-halt-on-error", "wide.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert b"Overfull" not in log


def test_figures_keep_names_as_text(folder):
    texts = list(ElementTree.parse(folder / "figures" / "binary-sets.svg").getroot().itertext())
    assert SET in texts and MODEL in texts


@pytest.mark.parametrize(
    ("sets", "models", "claim"),
    [
        (1, ["NB"], "NB has a mean CLL of"),
        (2, ["NB"], "NB has a mean CLL of"),
        (1, ["ZeroR", "NB"], "Its lead over the next model, ZeroR, is significant"),
        (7, ["ZeroR", "NB"], "it beats every other model"),
        (1, ["SGD"], "cannot be ranked"),
    ],
)
def test_small_and_broken_studies_make_sense(tmp_path, sets, models, claim):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wekapet.WekapetWarning)
        results = wekapet.compare([mixed(seed=seed) for seed in range(sets)], models, cv=5)
    wekapet.write_report(results, tmp_path / "r.html")
    text = " ".join(Page((tmp_path / "r.html").read_text()).texts)
    assert claim in text and "nan" not in text.lower().split()


def test_options_and_no_jvm(tmp_path):
    folder = shutil.copytree(SAMPLES / "study-v1", tmp_path / "s")
    arguments = [
        "report",
        str(folder),
        "--baseline",
        "svm",
        "--metric",
        "brier",
        "--metric",
        "cll",
        "--holm",
        "--rope",
        "0.01",
        "--floor",
        "1e-3",
    ]
    succeeds(f"from wekapet.cli.main import main; main({arguments!r})", JAVA_HOME="/no/java")
    text = (folder / "report.html").read_text()
    assert all(
        part in text
        for part in (
            "by Brier score",
            "better than SVM",
            "Holm-adjusted",
            "P(equivalent)",
            "floor of 0.001",
        )
    )


def test_plots_draw_the_stored_predictions_on_a_given_axis():
    results = wekapet.compare({"a": mixed(classes=2), "b": mixed(seed=1)}, ["NB", "C4.4"], cv=5)
    stored, axes = results.predictions("a", "NB"), Figure().subplots(6)
    roc = plots.roc_curves(results, "NB", dataset="a", ax=axes[0]).lines[-1]
    assert np.trapezoid(roc.get_ydata(), roc.get_xdata()) == pytest.approx(
        roc_auc_score(stored["actual"] == "yes", stored["p_yes"]), abs=0.005
    )
    top = (stored["actual"] == "no")[stored["p_no"] >= 0.9]
    assert plots.reliability_diagram(results, "NB", dataset="a", ax=axes[1]).lines[-1].get_ydata()[
        -1
    ] == pytest.approx(top.mean())
    assert plots.cll_against_auc(results, ax=axes[2]).lines[0].get_ydata() == pytest.approx(
        results.means()["NB"].mean()
    )
    assert list(plots.cll_by_dataset(results, ax=axes[3]).lines[1].get_xdata()) == list(
        -results.means()["C4.4"]
    )
    assert len(plots.critical_difference(results, ax=axes[4]).texts) == 2
    truth, fitted = (
        plots.probability_surface("synthetic:slope", model, ax=axes[5]).images[-1].get_array()
        for model in (None, "Logistic")
    )
    assert truth[0, 0] < 0.01 and 0 < np.abs(truth - fitted).mean() < 0.03
