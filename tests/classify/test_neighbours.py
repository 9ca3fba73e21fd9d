"""The saved index: similar rows, the SQL distance query, embeddings, and one row at a time."""

import gc
import random

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import sqlmine
from sqlmine import KNN, Parzen
from tests.classify import oracle, tables
from tests.classify.test_properties import random_method, random_table
from tests.conftest import EXAMPLES

METRICS = ["euclidean", "manhattan", "chebyshev", "cosine"]
# Scaled, the column far_apart makes long chains of distances that each nearly equal the next.
COLUMNS = {name: make for name, make in tables.COLUMNS.items() if name != "far_apart"}


def nearest_by_brute_force(distance, query, rows, ids, k):
    """Distances that are the same, to within rounding, go by id."""
    by_distance, ranked, tie = (
        sorted(zip((distance(query, row) for row in rows), ids, strict=True)),
        [],
        None,
    )
    for each, name in by_distance:
        tie = tie if tie is not None and oracle.same(each, tie) else each
        ranked.append((tie, name))
    return sorted(ranked)[:k]


def listed(result):
    return [(row["query"], row["rank"], row["neighbour"]) for row in result]


@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_a_saved_index_agrees_with_brute_force(anywhere, seed):
    """So few rows go through the SQL distance query, and on DuckDB through the macro too."""
    chance = random.Random(seed)
    size = chance.choice([10, 600])
    names, rows, labels, queries = random_table(chance, COLUMNS, size)
    method, k = random_method(chance, size), chance.choice([1, 3, 9])
    ids = chance.sample(range(5000), size)
    distance = oracle.Distance(rows, method.metric, method.scale)
    training, new = tables.frame(names, rows, y=labels, code=ids), tables.frame(names, queries)

    anywhere.fit(method, training, label="y", features=names, id="code", save="m")

    expected = [tables.expected_shares(method, distance, query, rows, labels) for query in queries]
    tables.assert_predictions(anywhere.predict("m", new).rows(), expected)
    nearest = [nearest_by_brute_force(distance, query, rows, ids, k) for query in queries]
    found = [anywhere.neighbours("m", new, k=k)]
    if anywhere.engine.dialect == "duckdb":
        anywhere.load(new, table="new")
        found.append(anywhere.sql(f"FROM m_neighbours('new', k := {k})"))
    for result in (each.rows() for each in found):
        assert listed(result) == [
            (query, rank, name)
            for query, own in enumerate(nearest, 1)
            for rank, (_, name) in enumerate(own, 1)
        ]
        distances = [each for own in nearest for each, _ in own]
        assert [row["distance"] for row in result] == pytest.approx(distances, 1e-9, 1e-12)
        assert [row["y"] for row in result] == [labels[ids.index(r["neighbour"])] for r in result]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", ["FLOAT[24]", "DOUBLE[]"])
def test_embeddings_equal_scikit_learn(db, metric, kind):
    chance = np.random.default_rng(0)
    y = chance.integers(3, size=1200)
    x = (chance.normal(size=(3, 24))[y] + chance.normal(size=(len(y), 24))).astype(np.float32)
    db.load(pd.DataFrame({"e": list(x), "y": y, "n": np.arange(len(y))}), table="all_rows")
    db.sql(f"CREATE TABLE docs AS SELECT e::{kind} AS e, y FROM all_rows WHERE n >= 200")
    db.sql(f"CREATE TABLE new AS SELECT e::{kind} AS e FROM all_rows WHERE n < 200")
    x = x.astype(float)
    peer = KNeighborsClassifier(5, metric=metric).fit(x[200:], y[200:])
    distances, places = peer.kneighbors(x[:200])

    db.fit(KNN(k=5, metric=metric), "docs", label="y", save="m")

    few = db.neighbours("m", "FROM new LIMIT 2")
    for result in (few, db.neighbours("m", "new"), db.sql("FROM m_neighbours('new')")):
        table = result.to_pandas()
        assert table["neighbour"].tolist() == (places.ravel() + 1).tolist()[: len(table)]
        assert table["distance"].tolist() == pytest.approx(distances.ravel()[: len(table)])
    assert [row["predicted"] for row in db.predict("m", "new")] == peer.predict(x[:200]).tolist()
    assert db.model("m").predict({"e": x[0]}).rows()[0]["p_1"] == peer.predict_proba(x[:1])[0, 1]


def test_beside_other_features_a_vector_weighs_as_much_as_one_number(anywhere):
    chance = np.random.default_rng(0)
    e, size = chance.normal(0, [1, 30, 200], (300, 3)), chance.normal(0, 5, 300)
    table = pd.DataFrame({"e": e.tolist(), "size": size, "y": np.arange(300) % 2})
    scaled = np.column_stack([e / np.sqrt(e.var(axis=0).sum()), size / size.std()])
    distances, places = NearestNeighbors(n_neighbors=3).fit(scaled).kneighbors(scaled[:4])

    anywhere.fit(KNN(k=1), table, label="y", save="m")

    found = anywhere.neighbours("m", table[:4], k=3).to_pandas()
    assert found["neighbour"].tolist() == (places.ravel() + 1).tolist()
    assert found["distance"].tolist() == pytest.approx(distances.ravel(), abs=1e-7)


def test_a_missing_vector_is_the_mean(db):
    table = "FROM (VALUES ([0e0, 0], 1, 'a'), ([4e0, 2], 1, 'b'), (NULL, 1, 'c')) t(e, x, y)"
    model = db.fit(KNN(k=1), table, label="y", features=["e", "x"])

    assert model.predict({"e": [2.0, 1.0], "x": 1}).rows()[0]["predicted"] == "c"


@pytest.mark.parametrize("method", [KNN(k=5), KNN(k=5, metric="cosine"), Parzen(h=0.01)])
def test_for_one_row_the_distance_query_rules_out_nine_tenths(db, method):
    x = np.random.default_rng(0).normal(size=(30_000, 3))
    db.fit(
        method, {"a": x[:, 0], "b": x[:, 1], "c": x[:, 2], "y": x[:, 0] > 0}, label="y", save="m"
    )
    statements = []
    db.engine.show_sql = statements.append

    db.predict("m", {"a": 0.3, "b": -0.2, "c": 0.1})

    reading_points = [each for each in statements if "m__points" in each]
    assert reading_points
    for statement in reading_points:
        fetched = db.sql(statement).rows()
        assert len(fetched) < 1000
        assert fetched[0]["cells_searched"] * 64 < len(x) / 10


def test_each_duplicate_is_listed_and_explain_uses_the_same_ids(anywhere):
    table = pd.DataFrame({"sku": list("dcbae"), "x": [1.0, 1, 1, 3, 9], "y": list("ppqqq")})
    model = anywhere.fit(KNN(k=3, scale="none"), table, label="y", id="sku")

    assert listed(model.neighbours({"x": 2}, k=3)) == [(1, 1, "a"), (1, 2, "b"), (1, 3, "c")]
    [row] = model.predict({"x": 0}, explain=True)
    assert row["because"] == "row b: q at 1; row c and 1 like it: p at 1"


def test_one_row_equals_a_table_of_one_row_and_leaves_nothing_behind(db):
    names = ["smooth", "gaps", "colour"]
    chance = random.Random(0)
    rows = [tuple(tables.COLUMNS[name](chance) for name in names) for _ in range(300)]
    table = tables.frame(names, rows, y=[chance.choice("abc") for _ in rows])
    db.fit(KNN(k=4, weights="rank"), table, label="y", costs={"a": 2}, save="m")
    model, expected = db.model("m"), db.predict("m", table[names][:40]).rows()

    def objects():
        gc.collect()
        db.list()
        return db.sql("FROM (SHOW TABLES)").rows()

    before = objects()
    for row, whole in zip(rows, expected, strict=False):
        assert model.predict(dict(zip(names, row, strict=True))).rows() == [pytest.approx(whole)]
    assert objects() == before


def test_an_open_model_says_so_if_another_connection_replaces_it(tmp_path):
    path, table = tmp_path / "m.duckdb", {"x": np.arange(4.0) ** 2, "y": np.arange(4) // 2}
    with sqlmine.connect(path) as db, sqlmine.connect(path) as other:
        db.fit(KNN(k=1), table, label="y", save="m")
        model = db.model("m")
        other.fit(KNN(k=3), table, label="y", save="m")

        with pytest.raises(sqlmine.Error, match="replaced or dropped by another connection"):
            model.predict({"x": 1.0})


def test_the_macro_works_in_a_plain_client_and_never_reads_another_model(tmp_path):
    for name in ("first", "second"):
        with sqlmine.connect(tmp_path / f"{name}.duckdb") as db:
            db.fit(
                KNN(k=1),
                {"k": np.array([0.5, 4]), "rank": np.array([1, 2])},
                label="rank",
                save="m",
            )
    with duckdb.connect(tmp_path / "first.duckdb") as client:
        client.execute(f"CREATE TABLE t AS SELECT 4 AS k; ATTACH '{tmp_path}/second.duckdb'")

        assert client.sql("FROM m_neighbours('t', k := 1)").fetchall() == [(1, 1, 2, 2, 0)]
        with pytest.raises(duckdb.Error, match="from 1 to 2"):
            client.sql("FROM m_neighbours('t', k := 3)").fetchall()
        with pytest.raises(duckdb.CatalogException):
            client.sql("FROM second.m_neighbours('t', k := 1)").fetchall()


def test_what_cannot_be_listed_is_refused(db):
    table = {"x": np.array([0.5, 4, 5]), "y": np.array([1, 2, 2])}
    with pytest.raises(sqlmine.Error, match="keeps no training rows"):
        db.fit("bayes", table, label="y").neighbours({"x": 1})
    model = db.fit(KNN(k=1), table, label="y")
    with pytest.raises(sqlmine.Error, match="--k 4 is too large for 3 training rows"):
        model.neighbours({"x": 1}, k=4)
    with pytest.raises(sqlmine.Error, match="holds infinity"):
        model.neighbours({"x": np.inf})


def test_the_macro_goes_with_its_model_and_never_replaces_a_users_own(db):
    table = {"x": np.array([0.5, 4, 5]), "y": np.array([1, 2, 2])}
    db.fit(KNN(k=1), table, label="y", save="m")
    db.drop("m")
    db.sql("CREATE MACRO m_neighbours() AS TABLE SELECT 1")

    with pytest.raises(sqlmine.Error, match="which sqlmine did not make"):
        db.fit(KNN(k=1), table, label="y", save="m")


def test_a_number_that_never_varied_is_ignored(db):
    model = db.fit(KNN(k=1), [{"x": x, "batch": 5, "y": x > 2} for x in (0.5, 1, 4, 5)], label="y")

    assert model.predict({"x": 4.2, "batch": 1e9}).rows()[0]["p_true"] == 1


def test_near_ties_are_cut_alike_by_sql_and_in_memory(db):
    """Seen from afar, each distance nearly equals the next."""
    chance = np.random.default_rng(0)
    table = {
        "u": np.zeros(3000),
        "v": chance.uniform(0, 40, 3000),
        "y": chance.integers(2, size=3000),
    }
    held = db.fit(KNN(k=6, scale="none"), table, label="y", save="m")
    far, nearest = {"u": 1e5, "v": 0.0}, np.sort(np.hypot(1e5, table["v"]))
    share = table["y"][np.hypot(1e5, table["v"]) * (1 - 1e-9) <= nearest[5]].mean()

    for model in (held, db.model("m")):
        assert model.predict(far).rows()[0]["p_1"] == pytest.approx(share)


@pytest.mark.parametrize("method", ["knn", "bayes"])
@pytest.mark.parametrize(
    "row", [{"e": [4, 4]}, {"e": np.array([4, 4])}, pd.Series({"e": [4.0, 4]})]
)
def test_a_row_may_be_only_an_embedding(db, method, row):
    rows = [{"e": [x, x + 0.5 * (n % 2)], "y": x > 2} for n, x in enumerate([0.5, 1, 0, 4, 5, 4.5])]

    assert db.fit(method, rows, label="y").predict(row).rows()[0]["predicted"] is True


def test_new_rows_of_the_wrong_kind_are_refused(db, tmp_path):
    (path := tmp_path / "t.csv").write_text("v;day;y\n1,5;2024-01-01;a\n1.200,5;2024-03-01;b\n")
    model = db.fit(KNN(k=1), path, label="y", features=["v", "day"], save="m")
    db.sql("CREATE TABLE new AS SELECT '1.300' AS v, DATE '2024-01-01' AS day")

    with pytest.raises(sqlmine.Error, match="fitted on dates"):
        model.predict({"v": 1.0, "day": 20240701})
    with pytest.raises(sqlmine.Error, match="holds dates, but the model was fitted on numbers"):
        model.predict({"v": "2024-07-01", "day": "2024-07-01"})
    with pytest.raises(sqlmine.Error, match="holds lists"):
        model.predict("SELECT [1] AS v, DATE '2024-01-01' AS day")
    with pytest.raises(sqlmine.Error, match="Column v is text"):
        db.sql("FROM m_neighbours('new', k := 1)").rows()
