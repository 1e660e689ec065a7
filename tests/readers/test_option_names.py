"""A reader's advice names the parameter in Python, and the flag on the command line."""

import pytest

import wekapet
from tests.support import cli


@pytest.mark.parametrize(
    ("text", "parameter", "flag"),
    [
        ("1,2\n3,4\n5,6\n", "read_data(header_row=0)", "--header-row 0"),
        ("x;k\n1,250;a\n2,500;b\n", "read_data(decimal='.')", "--decimal '.'"),
        ("day,k\n5/3/2024,a\n6/3/2024,b\n", "read_data(date_order='dmy')", "--date-order 'dmy'"),
        ("x,k\n1,a\n2,b\n3,a\nlots,b\n", "read_data(nominal=['x'])", "--nominal 'x'"),
        (f"x,k\n{'w' * 1_000_001},a\nv,b\n", "read_data(limits={'field': N})", "--limit field=N"),
    ],
    ids=["header", "decimal", "dates", "stray", "limit"],
)
def test_advice_is_in_the_callers_terms(tmp_path, text, parameter, flag):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(wekapet.DataError) as refusal:
        wekapet.read_data(tmp_path / "t.csv")
    assert parameter in str(refusal.value) and " --" not in str(refusal.value)
    said = cli("fit", tmp_path / "t.csv", "-m", "NB", "--out", tmp_path / "m").stderr
    assert flag in said and "read_data" not in said
