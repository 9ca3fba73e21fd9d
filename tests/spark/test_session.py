"""Connecting, and leaving the caller's session as it was."""

import json

import pytest

import sqlmine
from tests.spark.sessions import free_port


def test_the_callers_session_is_left_as_it_was(spark, spark_service):
    def state():
        views = {row.tableName for row in spark.sql("SHOW TABLES").collect()}
        stored = None if spark_service.url else set(spark.sparkContext._jsc.getPersistentRDDs())
        return spark.conf.getAll, views, stored

    lines = spark.sql("SELECT id DIV 2 AS basket, id % 2 AS item FROM range(260)").cache()
    lines.count()
    before = state()

    with sqlmine.connect(spark) as db:
        # 130 baskets fill two words of a bitmap, sign bits included.
        rows = db.itemsets(lines, min_count=1, counting="dense").rows()

    assert [(row["items"], row["count"]) for row in rows] == [([0], 130), ([0, 1], 130), ([1], 130)]
    assert state() == before
    assert lines.storageLevel.useMemory


@pytest.mark.usefixtures("spark_service")
def test_a_bad_address_is_named_without_its_token(monkeypatch):
    monkeypatch.setattr("sqlmine.engine.spark._SECONDS_TO_CONNECT", 0.2)
    address = f"127.0.0.1:{free_port()}"
    for url, message in [
        (f"sc://{address}/;token=secret", f"No Spark Connect server answers at {address}"),
        (f"sc://{address}/path;token=secret", "sc://host:port"),
    ]:
        with pytest.raises(sqlmine.Error, match=message) as caught:
            sqlmine.connect(url)
        assert "secret" not in str(caught.value)


def test_the_command_line_reaches_a_connect_server(cli, spark_service):
    if spark_service.url is None:
        pytest.skip("needs SQLMINE_SPARK=connect")
    done = cli("sql", "SELECT array('a') AS items", "--db", spark_service.url, "--format", "json")
    assert json.loads(done.stdout) == [{"items": ["a"]}]
    assert done.stderr == ""

    failed = cli("sql", "SELECT nothing", "--db", spark_service.url, status=1)
    assert len(failed.stderr.splitlines()) == 1
