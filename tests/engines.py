"""The fixture `anywhere`: a database on the engine under test, for tests that must hold on all.

That is DuckDB, unless SQLMINE_SPARK names a way to run Spark: `local`, `cluster` or `connect`.
`pytest -m anywhere` selects the tests that depend on the choice. All of them are too slow for CI,
so `sample_a` and `sample_b` each mark half of those in tests/spark, and a sixth of the others.
"""

import os
from itertools import count, cycle

import pytest

import sqlmine
from tests.spark import sessions

SPARK = os.environ.get("SQLMINE_SPARK")

_SAMPLES = ("sample_a", "sample_b")
_schemas = count()


def pytest_configure(config):
    config.addinivalue_line("markers", "anywhere: runs on Spark when SQLMINE_SPARK is set")
    for sample in _SAMPLES:
        config.addinivalue_line("markers", f"{sample}: some of the tests that run anywhere")
    config.addinivalue_line("filterwarnings", "ignore:PySpark does not yet:FutureWarning")
    if SPARK and SPARK not in sessions.MASTERS:
        raise pytest.UsageError(f"SQLMINE_SPARK must be one of {', '.join(sessions.MASTERS)}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    halves, sixths = cycle(_SAMPLES), cycle([*_SAMPLES, *[None] * 4])
    for item in items:
        is_about_spark = item.path.parent.name == "spark"
        if is_about_spark or {"anywhere", "spark"} & set(item.fixturenames):
            item.add_marker("anywhere")
            if sample := next(halves if is_about_spark else sixths):
                item.add_marker(sample)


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
