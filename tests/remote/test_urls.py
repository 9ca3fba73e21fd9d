"""URLs just work, and their passwords go nowhere."""

import sys
import traceback

import pytest

import sqlmine
from tests.remote.shop import MINING, only, tables
from tests.store.servers import PASSWORD


@only("postgresql", "mariadb")
@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{scheme}://miner:not-sesame@{place}", "authentication failed|Access denied"),
        ("{scheme}://miner:пароль-sesame@{place}", "authentication failed|Access denied"),
        ("{scheme}://miner@{place}?password=not-sesame", "authentication failed|Access denied"),
        ("{scheme}://miner:a@sesame@{place}", "%40"),
        ("{scheme}://miner:a@sesame?x@{place}", "%40"),
        ("{scheme}://miner:{password}@{place}?sesame_option=1&pwd=sesame", "Cannot connect"),
        ("{scheme}://miner@{place};password=sesame", "follows the user"),
        ("{scheme}://miner@{place} password = 'open sesame'", "follows the user"),
        ("{scheme}://miner:sesame/shop", "not of the form"),
        ("nonesuch://miner:sesame@{place}", "no dialect"),
        ("postgresql+pg8000://miner:sesame@{place}", "pip install pg8000"),
        ("sqlite:///shop.db;password=sesame", "follows the user"),
    ],
)
def test_a_failure_to_connect_hides_the_password(database, request, monkeypatch, template, message):
    monkeypatch.setitem(sys.modules, "pg8000", None)
    place = request.getfixturevalue(database).partition("@")[2]
    target = template.format(scheme=database, place=place, password=PASSWORD)
    with pytest.raises(sqlmine.Error, match=message) as caught:
        sqlmine.connect(target)
    shown = "".join(traceback.format_exception(caught.value))
    assert "sesame" not in shown.replace("sesame_option", "")
    assert caught.value.__context__ is None


@only("postgresql", "mariadb")
def test_no_password_is_stored(remote, engine, run):
    remote.rules("orders", save="shop", **MINING)
    assert PASSWORD not in repr([run(f"SELECT * FROM {name}") for name in tables(engine)])


@pytest.mark.parametrize(("database", "scheme"), [("postgresql", "postgres"), ("mariadb", "mysql")])
def test_the_other_scheme_works_too(remote, url, database, scheme):
    with sqlmine.connect(url.replace(database, scheme, 1)) as db:
        db.rules("orders", save="shop", **MINING)
        db.load("orders", table="copy")
        db.load("orders", table="copy", append=True)
    assert len(remote.sql("SELECT * FROM copy")) == 30


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(sqlmine.Error, match=r"pip install 'sqlmine\[mariadb\]'"):
        sqlmine.connect("mariadb+pymysql://miner@127.0.0.1/shop")


@only("mariadb")
def test_a_url_without_a_database(url):
    with sqlmine.connect(url.removesuffix("/shop")) as db:
        assert db.sql("SELECT 7 AS n").rows() == [{"n": 7}]
        with pytest.raises(sqlmine.Error, match="names no database"):
            db.list()
