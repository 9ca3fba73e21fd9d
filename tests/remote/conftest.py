"""Each test runs on an empty SQLite, PostgreSQL and MariaDB, unless it is marked `only`."""

import pytest
import sqlalchemy as sa

import sqlmine
from tests.remote.shop import BASKETS, DATABASES, with_driver
from tests.store.servers import mariadb_server, postgres_server

EMPTIED = {
    "postgresql": [
        "DROP SCHEMA IF EXISTS tenant CASCADE",
        "DROP SCHEMA public CASCADE",
        "CREATE SCHEMA public",
    ],
    "mariadb": [
        "SET foreign_key_checks = 0",
        "DROP DATABASE IF EXISTS tenant",
        "DROP DATABASE shop",
        "CREATE DATABASE shop",
    ],
}


@pytest.fixture(scope="session")
def postgresql():
    with postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
def mariadb():
    with mariadb_server() as url:
        yield url


@pytest.fixture(params=DATABASES)
def database(request):
    return request.param


@pytest.fixture
def url(database, request, tmp_path):
    if database == "sqlite":
        return f"sqlite:///{tmp_path / 'shop.db'}"
    url = request.getfixturevalue(database)
    with sa.create_engine(with_driver(url), poolclass=sa.NullPool).begin() as connection:
        for statement in EMPTIED[database]:
            connection.exec_driver_sql(statement)
    return url


@pytest.fixture
def engine(url):
    """A caller's Engine, which commits every statement."""
    engine = sa.create_engine(with_driver(url), isolation_level="AUTOCOMMIT")
    yield engine
    engine.dispose()


@pytest.fixture
def run(engine, database):
    """Run statements without sqlmine, and return the rows of the last."""

    def run(*statements):
        with engine.connect().execution_options(no_parameters=True) as connection:
            if database == "mariadb":
                connection.exec_driver_sql("SET default_storage_engine = InnoDB")
            for statement in statements:
                result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    return run


@pytest.fixture
def remote(url, run):
    """A database with the table `orders`."""
    lines = ", ".join(f"({n}, '{i}', 'x')" for n, items in enumerate(BASKETS) for i in items)
    run(
        "CREATE TABLE orders (basket INTEGER, item TEXT, remark TEXT)",
        f"INSERT INTO orders VALUES {lines}",
    )
    with sqlmine.connect(url) as db:
        yield db
