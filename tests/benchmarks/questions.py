"""Exploring, `related`, and the jobs that use rules, each against what it should cost."""

from functools import partial

import duckdb
import numpy as np
import pandas as pd
from scipy import sparse

import sqlmine
from tests.benchmarks.harness import measure, row, summary, table, versus
from tests.benchmarks.rules import opening, ours
from tests.benchmarks.workloads import PUBLIC_BASKETS, available, database, least_count

PARTNERS = 20
# Eight baskets to a customer, a day apart, and a price for each item.
WITH_DETAILS = """
    CREATE OR REPLACE TABLE detailed AS
    SELECT basket, item, (1 + hash(item) % 500) / 100 AS amount,
           hash(basket) % (SELECT count(DISTINCT basket) // 8 FROM lines) AS customer,
           DATE '2025-01-01' + (hash(basket, 1) % 365)::INTEGER AS day
    FROM lines"""


def exploring(folder):
    table("Exploring", "data", "exploring", "its pairs, at a count of 10", "multiple")
    for name in available(*PUBLIC_BASKETS, "long_tail"):
        path = database(folder, name)
        explored = measure(opening(path), lambda db: db.rules("lines").to_arrow())
        pairs = measure(
            opening(path), lambda db: len(db.itemsets("lines", min_count=10, max_length=2))
        )
        row(name, explored, pairs, explored.against(pairs))


def with_scipy(connection):
    """Each item's best partners, as (item, partner, count)."""
    lines = connection.execute("SELECT DISTINCT basket, item FROM lines").df()
    (baskets, _), (items, names) = pd.factorize(lines.basket), pd.factorize(lines.item)
    bought = sparse.csr_array((np.ones(len(lines), np.int32), (baskets, items)))
    together = (bought.T @ bought).tocsr()
    together.setdiag(0)
    together.eliminate_zeros()
    chosen = []
    for start, end in zip(together.indptr[:-1], together.indptr[1:], strict=True):
        counts = -together.data[start:end]
        best = (
            np.argpartition(counts, PARTNERS)[:PARTNERS]
            if end - start > PARTNERS
            else np.arange(end - start)
        )
        chosen.append(start + best[np.argsort(counts[best])])
    places = np.concatenate(chosen)
    own = np.repeat(np.arange(len(names)), [len(each) for each in chosen])
    return {
        "item": names[own],
        "partner": names[together.indices[places]],
        "count": together.data[places],
    }


def related(folder):
    def digest(found):
        return int(np.sum(np.asarray(found["count"])))

    table("`related`", "data", "sqlmine", "SciPy's `X.T @ X`")
    pairs = []
    for name in available("retail", "T10I4D100K", "online_retail", "long_tail", "shop_5M"):
        path = database(folder, name)
        mine = measure(opening(path), lambda db: db.related("lines").to_arrow(), digest)
        pairs.append(
            (measure(partial(duckdb.connect, path, read_only=True), with_scipy, digest), mine)
        )
        row(name, mine, versus(*pairs[-1]))
    summary("SciPy", pairs)


def against_mining(folder):
    names = available("retail", "online_retail", "chess") or ["shop_1M"]
    table("Using rules, as a multiple of mining them", "job", *names)
    columns = [_job_times(database(folder, name), least_count(name)) for name in names]
    for job in columns[0]:
        row(job, *(column[job] for column in columns))


def _job_times(path, count):
    rules = {"min_count": count, "max_consequent": 1}
    pair_rules = {"min_count": 5, "min_confidence": 0, "max_length": 2}
    with sqlmine.connect(path) as db:
        db.sql(WITH_DETAILS)
        db.rules("lines", **rules, save="shop")
        db.rules("lines", **pair_rules, save="pairs")
    mining, pair_mining = (
        measure(opening(path), partial(ours, **each)) for each in (rules, pair_rules)
    )
    sequences = {"customer": "customer", "time": "day", "max_length": 3}
    jobs = {
        "`compare`": (lambda db: db.compare("shop", "lines").to_arrow(), mining),
        "`--value`": (partial(ours, source="detailed", value="amount", **rules), mining),
        "`--customer`, up to 3 items": (
            partial(ours, source="detailed", **sequences, **rules),
            mining,
        ),
        "`recommend` for every basket": (
            lambda db: db.recommend("shop", "lines").to_arrow(),
            mining,
        ),
        "the same, from every pair rule of count 5": (
            lambda db: db.recommend("pairs", "lines").to_arrow(),
            pair_mining,
        ),
    }
    times = {"mining": mining}
    for name, (job, yardstick) in jobs.items():
        timing = measure(opening(path), job, limit=30)
        times[name] = timing.against(yardstick) if timing else "failed"
    return times
