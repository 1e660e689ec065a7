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
    """Three older Wekas, by a short name. docs/versions.md says where they come from."""
    folder = Path(os.environ.get("WEKAPET_WEKA_DIR", "")).resolve()
    found = {
        "2005": folder / "weka-2005-12.jar",
        "3.6.14": Path("/usr/share/java/weka.jar"),
        "3.8.1": folder / "weka-3.8.1.jar",
    }
    if not all(jar.is_file() for jar in found.values()):
        pytest.skip("install Debian's weka, and set WEKAPET_WEKA_DIR to a folder of older jars")
    return found


@pytest.fixture(scope="session")
def weka():
    """Weka's own classes, reached without wekapet's Java code."""
    from tests import experimenter
    from wekapet.jvm import runtime

    runtime.bridge()
    return experimenter


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("WEKAPET_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"WEKAPET_NO_SKIPS is set, and this test skipped: {report.longrepr}"
    return report
