"""A saved kNN model: one row at a time, and training rows that outgrow memory."""

import time
from functools import partial
from statistics import median

import duckdb

import sqlmine
from tests.benchmarks.harness import measure, row, table
from tests.benchmarks.workloads import database

_CALLS = 21


def serving(folder):
    table("One row, k = 5", "data", "one SQL query", "model just opened", "model open")
    for name in ("clusters_1M_8", "embeddings_50k"):
        path = folder / f"{name}_model.duckdb"
        path.unlink(missing_ok=True)
        with sqlmine.connect(path) as db:
            db.sql(f"ATTACH '{database(folder, name)}' AS source (READ_ONLY)")
            db.sql("CREATE TABLE samples AS FROM source.train UNION ALL FROM source.test")
            new = db.sql(f"SELECT * EXCLUDE (label) FROM source.test LIMIT {_CALLS}").rows()
            db.fit(sqlmine.KNN(5), "samples", label="label", save="model")
            row(name, *_one_row(db, list(map(_moved, new))))


def _moved(features):
    """So that it is no training row."""
    return {
        name: value * 1.05 if isinstance(value, float) else [each * 1.05 for each in value]
        for name, value in features.items()
    }


def _one_row(db, new):
    """The peer gets a table with all features in one array, which is the quickest for it."""
    is_array = "embedding" in new[0]
    array = "embedding" if is_array else f"array_value({', '.join(new[0])})"
    db.sql(f"CREATE TABLE arrays AS SELECT {array} AS x, label FROM samples; CHECKPOINT")
    kind = "FLOAT[384]" if is_array else f"DOUBLE[{len(new[0])}]"

    def by_sql(features):
        values = features["embedding"] if is_array else list(features.values())
        query = f"SELECT label FROM arrays ORDER BY array_distance(x, '{values}'::{kind}) LIMIT 5"
        db.engine.connection.execute(query).fetchall()

    model = db.model("model")
    jobs = [by_sql, lambda each: db.model("model").predict(each).rows()]
    jobs.append(lambda each: model.predict(each).rows())
    peer, *ours = (_median_milliseconds(job, new) for job in jobs)
    return f"{peer:.3g} ms", *(f"{each:.3g} ms ({peer / each:.1f}x)" for each in ours)


def _median_milliseconds(job, rows):
    times = []
    for features in rows:
        start = time.perf_counter()
        job(features)
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def outgrowing(folder):
    table("20M training rows of 8 numbers, under --memory-limit 1GB", "job", "time", "memory")
    path = folder / "clusters_20M_8.duckdb"
    if not path.exists():
        noise = "(hash(i, {0}) % 1000003 + hash(i, {0}, 1) % 1000003) / 4e5"
        columns = [f"hash(i % 40, {n}) % 700 / 1e2 + {noise.format(n)} AS x{n}" for n in range(8)]
        rows = f"SELECT {', '.join(columns)}, i % 4 AS label FROM range({{}}) t(i)"
        with duckdb.connect(path) as connection:
            connection.execute(f"CREATE TABLE train AS {rows.format(20_000_000)}")
            connection.execute(f"CREATE TABLE test AS {rows.format('20_000_000, 20_100_000')}")
    opening = partial(sqlmine.connect, path, memory_limit="1GB")
    jobs = {
        "fit, test and save": lambda db: db.fit("knn", "train", label="label", k=5, save="model"),
        "label 100,000 rows": lambda db: db.predict("model", "test").rows(),
        "label one row": lambda db: db.predict("model", "FROM test LIMIT 1").rows(),
    }
    for name, job in jobs.items():
        timing = measure(opening, job, limit=300)
        row(name, timing, f"{timing.megabytes:,.0f} MB")
