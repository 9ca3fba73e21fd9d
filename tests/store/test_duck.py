"""What belongs to the user stays theirs: objects, inputs, names, and an open connection."""

import csv
import json

import duckdb
import pandas as pd
import pytest

import sqlmine
from sqlmine import Error

BASKETS = [["a", "b"], ["a", "b"], ["c"]]
LONG = {"basket": "id", "item": "item", "min_count": 1}
HOSTILE = [
    "o'x",
    'a"b',
    "x'); DROP TABLE mine; --",
    "a.b",
    "{{ 7 * 7 }} {% if %} {#",
    "select",
    "$1 ? %s \\",
    "\x1b[31m[bold]<b>é",
]


def values(result):
    return [tuple(row.values()) for row in result.rows()]


@pytest.fixture
def connection():
    with duckdb.connect() as opened:
        opened.execute("CREATE TABLE mine AS FROM (VALUES (1, 'a'), (1, 'b')) AS t (id, item)")
        yield opened


@pytest.mark.parametrize("kind", ["TABLE", "VIEW", "TEMPORARY TABLE"])
def test_saving_never_replaces_a_users_object(kind, db):
    db.sql(f"CREATE {kind} Shop_Rules AS SELECT 42")
    with pytest.raises(Error, match="did not make"):
        db.rules(BASKETS, save="shop")
    assert values(db.sql("FROM shop_rules")) == [(42,)]
    assert not db.list().rows()


@pytest.mark.parametrize("kind", ["OR REPLACE VIEW", "TEMPORARY VIEW"])
def test_a_view_that_the_user_redefined_is_theirs(kind, db):
    db.rules(BASKETS, save="shop")
    db.sql(f"CREATE {kind} shop_rules AS SELECT 42")
    with pytest.raises(Error, match="did not make"):
        db.rules(BASKETS, save="shop")
    db.drop("shop")
    assert values(db.sql("FROM shop_rules")) == [(42,)]


def test_saving_again_leaves_nothing_of_the_earlier_result(db):
    db.rules(BASKETS, save="shop")
    db.itemsets([["x"]], min_count=1, save="SHOP")
    assert values(db.sql("SELECT items FROM shop_itemsets")) == [(["x"],)]
    db.drop("shop")
    kept = "SELECT table_name FROM information_schema.tables WHERE table_catalog <> 'temp'"
    assert sorted(values(db.sql(kept))) == [("format",), ("results",)]


def test_a_read_only_database(tmp_path):
    with sqlmine.connect(path := tmp_path / "a.duckdb") as db:
        db.rules(BASKETS, save="shop")
    with sqlmine.connect(path, read_only=True) as db:
        jobs = [lambda: db.drop("shop"), lambda: db.rules(BASKETS, save="other")]
        for job in [*jobs, lambda: db.load(BASKETS, table="t"), lambda: db.sql("CREATE SCHEMA s")]:
            with pytest.raises(Error, match="read-only"):
                job()
        assert len(db.rules(BASKETS)) == len(db.show("shop")) == 2


def test_a_foreign_schema_is_left_alone(db):
    db.sql("CREATE SCHEMA _sqlmine; CREATE TABLE _sqlmine.results AS SELECT 42")
    with pytest.raises(Error, match="did not make"):
        db.rules(BASKETS, save="shop")
    assert values(db.sql("FROM _sqlmine.results")) == [(42,)]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("SELECT 2 AS id", {"table": "mine"}, "--replace"),
        ("SELECT 2 AS id", {"table": "seen", "replace": True}, "not an ordinary table"),
        ("SELECT 2 AS id", {"table": "shop_rules", "replace": True}, "saved result"),
        ("SELECT 2.5 AS id", {"table": "mine", "append": True}, "2.5"),
        ("SELECT '007' AS id", {"table": "mine", "append": True}, "007"),
        ("SELECT 2 AS other", {"table": "mine", "append": True}, "other"),
        ("MINE", {"table": "mine", "replace": True}, "input"),
        ("main.mine", {"table": "mine", "replace": True}, "input"),
        ("FROM mine LIMIT 1", {"table": "mine", "replace": True}, "input"),
        ("SELECT error('late') FROM range(9)", {"table": "mine", "replace": True}, "late"),
    ],
)
def test_a_refused_load_changes_nothing(source, options, message, connection):
    db = sqlmine.connect(connection)
    db.sql("CREATE VIEW seen AS FROM mine")
    db.rules(BASKETS, save="shop")
    with pytest.raises(Error, match=message):
        db.load(source, **options)
    assert values(db.sql("FROM seen")) == [(1, "a"), (1, "b")]


@pytest.mark.parametrize("source", ["a.csv", "*.csv", "FROM 'a.csv'", "FROM read_csv('*.csv')"])
@pytest.mark.parametrize("target", ["a.csv", "link.csv"])
def test_an_input_is_never_written_over(source, target, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "a.csv").write_text(content := "id,item\n1,a\n1,b\n")
    (tmp_path / "link.csv").symlink_to(path)
    for result in (db.rules(source, **LONG), db.sql("SELECT id FROM 'a.csv'")):
        with pytest.raises(Error, match="input"):
            result.write(target)
    assert path.read_text() == content


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_names_stay_text(name, connection, tmp_path):
    with (path := tmp_path / f"{name}.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", name], [1, name], [1, "z"], [2, "y"]])
    db = sqlmine.connect(connection)
    db.load(path, table=name)
    db.load(path, table=name, append=True)
    db.rules(name, basket="id", item=name, min_count=1, containing=[name], save=name)
    assert [row["item"] for row in db.recommend(name, have=["z"], no_bestsellers=True)] == [name]
    assert [row["name"] for row in db.list()] == [name]
    db.show(name).write(output := tmp_path / f"{name}.json")
    assert {rule["antecedent"][0] for rule in json.loads(output.read_text())} == {name, "z"}
    cells = db.itemsets(name, layout="attributes", features=[name], min_count=1)
    assert [f"{name}={name}"] in [row["items"] for row in cells]
    assert "\x1b" not in repr(cells)
    assert "<b>" not in cells._repr_html_()
    db.drop(name)
    assert len(db.sql("FROM mine")) == 2


BAD_FILES = {
    "ragged.csv": b"id,item\n" + b"1,a\n" * 3000 + b"1,a,b\n",
    "latin.csv": b"id,item\n" + b"1,a\n" * 3000 + b"1,caf\xe9\n",
    "broken.json": b'[{"id": 1, "item": "a"}, {',
    "broken.jsonl": b'{"id": 1, "item": "a"}\n' * 3000 + b"{]\n",
    "broken.parquet": b"PAR1 not really",
    "broken.xlsx": b"PK not really",
}


def test_an_open_transaction_survives_mistakes(connection, tmp_path):
    db = sqlmine.connect(connection)
    mistakes = [
        lambda: db.rules("absent", **LONG),
        lambda: db.rules("SELECT nonsense FROM mine", **LONG),
        lambda: db.rules("SELECT ((", **LONG),
        lambda: db.rules("mine", basket="id", item="absent"),
        lambda: db.rules("mine", where="item >", **LONG),
        lambda: db.rules("mine", where="item = 1", **LONG),
        lambda: db.rules("mine", where="true); DELETE FROM mine; SELECT (1", **LONG),
        lambda: db.rules("mine", basket_weight="item", **LONG),
        lambda: db.load("SELECT 'x' AS id", table="mine", append=True),
        lambda: db.load("SELECT 1", table="mine"),
        lambda: db.sql("FROM absent"),
        lambda: db.show("absent"),
        lambda: db.sql("FROM mine").write(tmp_path / "absent" / "out.csv"),
    ]
    for name, content in BAD_FILES.items():
        (path := tmp_path / name).write_bytes(content)
        mistakes.append(lambda path=path: db.rules(path, **LONG))
    connection.execute("BEGIN; INSERT INTO mine VALUES (2, 'a')")
    for number, mistake in enumerate(mistakes):
        with pytest.raises(Error):
            mistake()
        assert connection.execute("SELECT count(*) FROM mine").fetchall() == [(3,)], number
    connection.execute("COMMIT")
    assert connection.execute("SELECT count(*) FROM mine").fetchall() == [(3,)]


def test_the_caller_decides_whether_a_save_is_kept(connection):
    db = sqlmine.connect(connection)
    connection.execute("BEGIN")
    db.rules(duckdb.sql("SELECT 1 AS id, unnest(['a', 'b']) AS item"), save="shop", **LONG)
    assert len(db.show("shop")) == 2
    connection.execute("ROLLBACK")
    assert not db.list().rows()


def test_a_callers_connection_is_left_as_it_was(connection, tmp_path):
    def state():
        queries = ["SELECT name, value FROM duckdb_settings()", "SHOW ALL TABLES"]
        return [connection.execute(query).fetchall() for query in queries]

    connection.execute("CREATE TEMPORARY TABLE passing AS FROM mine")
    connection.register("frame", frame := pd.DataFrame({"id": [1, 1], "item": ["a", "b"]}))
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    before = state()
    with sqlmine.connect(connection) as db:
        for source in ("passing", "frame", frame, path, connection.table("passing")):
            assert len(db.rules(source, **LONG)) == 2
    assert state() == before


@pytest.mark.parametrize("name", ["orders.avro", "orders.db", "rows", "self", "a..b"])
def test_a_name_is_sought_only_in_the_catalog(name, tmp_path):
    config = {"autoinstall_known_extensions": False, "extension_directory": str(tmp_path)}
    with duckdb.connect(config=config) as connection:
        db, bound = sqlmine.connect(connection), []
        bind = db.engine.bind
        db.engine.bind = lambda rows: bound.append(rows.query) or bind(rows)
        with pytest.raises(Error, match="There is no table or file"):
            db.rules(name, **LONG)
    assert bound
    assert not [query for query in bound if 'FROM "' in query]


def test_a_broken_view_says_why(db):
    db.sql("CREATE TABLE gone (id INT); CREATE VIEW broken AS FROM gone; DROP TABLE gone")
    with pytest.raises(Error, match="gone does not exist"):
        db.rules("broken", **LONG)
