import pytest

from tests.exporting.running import postgres_programs, postgres_server


@pytest.fixture(scope="package")
def postgres():
    pytest.importorskip("psycopg"), pytest.importorskip("duckdb")
    if not postgres_programs():
        pytest.skip("needs PostgreSQL's server")
    with postgres_server() as connection:
        yield connection
