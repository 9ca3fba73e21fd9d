"""The fixture `anywhere`: a database on the engine under test, for tests that must hold on all.

That is DuckDB, unless SQLMINE_SPARK names a way to run Spark: `local`, `cluster` or `connect`.
`pytest -m anywhere` selects the tests that depend on the choice. Those in tests/spark are about
the session itself. The others are also dealt into `first_half` and `second_half`, to save time.
"""

import os
from itertools import count, cycle

import pytest

import sqlmine
from tests.spark import sessions

SPARK = os.environ.get("SQLMINE_SPARK")

_HALVES = ("first_half", "second_half")
_schemas = count()


def pytest_configure(config):
    config.addinivalue_line("markers", "anywhere: runs on Spark when SQLMINE_SPARK is set")
    for half in _HALVES:
        config.addinivalue_line("markers", f"{half}: every other test that runs anywhere")
    config.addinivalue_line("filterwarnings", "ignore:PySpark does not yet:FutureWarning")
    if SPARK and SPARK not in sessions.MASTERS:
        raise pytest.UsageError(f"SQLMINE_SPARK must be one of {', '.join(sessions.MASTERS)}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    halves = cycle(_HALVES)
    for item in items:
        if item.path.parent.name == "spark":
            item.add_marker("anywhere")
        elif {"anywhere", "spark"} & set(item.fixturenames):
            item.add_marker("anywhere")
            item.add_marker(next(halves))


@pytest.fixture(scope="session")
def spark_service(tmp_path_factory):
    """A running Spark: a session, and its URL if it is a Connect server."""
    if not SPARK:
        pytest.skip("SQLMINE_SPARK does not ask for Spark")
    with sessions.started(SPARK, tmp_path_factory.mktemp("spark")) as service:
        yield service


@pytest.fixture
def spark(spark_service):
    """A SparkSession in an empty schema."""
    schema = f"test_{next(_schemas)}"
    spark_service.session.sql(f"CREATE SCHEMA {schema}")
    spark_service.session.sql(f"USE {schema}")
    return spark_service.session


@pytest.fixture
def anywhere(request):
    with sqlmine.connect(request.getfixturevalue("spark") if SPARK else None) as database:
        yield database
