import pytest

from wekapet.readers.content import copy_for_arrow


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n"])
def test_arrow_gets_bytes_that_it_can_free_without_python(content):
    given = bytearray(content)
    copy = copy_for_arrow(given)
    given.extend(b"a borrowed bytearray cannot grow")
    assert copy.to_pybytes() == content
