"""The archive with which Java starts sooner."""

from tests.support import finish, start, succeeds

SHARING = """
from wekapet.jvm import runtime
import jpype
runtime.bridge()
print(jpype.JClass("java.lang.System").getProperty("java.vm.info"))
"""


def test_a_command_makes_it_and_a_damaged_one_does_no_harm(tmp_path):
    unset = dict.fromkeys(
        ["JAVA_HOME", "WEKAPET_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"]
    )
    place = {"WEKAPET_CACHE": tmp_path, **unset}
    assert finish(start("-m", "wekapet", "doctor", **place)).returncode == 0
    (archive,) = tmp_path.glob("*.jsa")
    assert succeeds(SHARING, **place).stdout == "mixed mode, sharing\n"
    archive.write_bytes(archive.read_bytes()[:100_000])
    assert succeeds(SHARING, **place).stdout == "mixed mode\n"
