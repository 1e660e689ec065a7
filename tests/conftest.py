import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# Hypothesis also draws constants from whichever of our modules are imported by then, so the
# examples would depend on the tests that ran before. It has no setting for that.
providers.is_local_module_file = lambda path: False
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("WEKAPET_EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(scope="session")
def uci():
    if not os.environ.get("WEKAPET_UCI_DIR"):
        pytest.skip("set WEKAPET_UCI_DIR to a folder with the 36 UCI sets")
    return Path(os.environ["WEKAPET_UCI_DIR"]).resolve()


@pytest.fixture(scope="session")
def jars():
    """Older Wekas, by version. docs/development.md says where they come from."""
    if not all(older_jar(version).is_file() for version in ("3.6.14", "3.9.3")):
        pytest.skip("install Debian's weka, and set WEKAPET_WEKA_DIR to a folder with Weka 3.9.3")
    return {version: older_jar(version) for version in ("2005-12", "3.6.14", "3.8.1", "3.9.3")}


def older_jar(version):
    if version == "3.6.14":
        return Path("/usr/share/java/weka.jar")
    return Path(os.environ.get("WEKAPET_WEKA_DIR", "")).resolve() / f"weka-{version}.jar"


@pytest.fixture(scope="session")
def weka():
    """Weka's own classes, reached without wekapet's Java code."""
    from tests import experimenter
    from wekapet.jvm import runtime

    runtime.bridge()
    return experimenter


def pytest_collection_modifyitems(config, items):
    """Leaves out the tests of a Weka that no package publishes, unless its jar is given."""
    marks = {item: item.get_closest_marker("needs_jar") for item in items}
    unnamed = [item for item, mark in marks.items() if mark and not older_jar(*mark.args).is_file()]
    config.hook.pytest_deselected(items=unnamed)
    items[:] = [item for item in items if item not in unnamed]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("WEKAPET_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"WEKAPET_NO_SKIPS is set, and this test skipped: {report.longrepr}"
    return report
