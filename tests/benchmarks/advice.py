"""Is the advice good? Hits in the top 5, on the last fifth of the baskets with one item hidden."""

import sqlmine
from sqlmine.association.hits import Trial
from sqlmine.association.ruleset import RuleSet
from sqlmine.options.using import HITS_TOP, HitOptions
from tests.benchmarks.harness import row, table
from tests.benchmarks.workloads import DATA

SHOPS = {
    "online_retail": """
        SELECT InvoiceNo AS basket, StockCode AS item, InvoiceDate::TIMESTAMP AS time
        FROM '{folder}/online_retail.parquet' WHERE Quantity > 0""",
    "bakery": """
        SELECT "Transaction" AS basket, Item AS item, Date::DATE + Time::TIME AS time
        FROM '{folder}/bakery.csv' WHERE Item <> 'NONE'""",
    "member_visits": """
        SELECT member || ' ' || day AS basket, item, strptime(day, '%d-%m-%Y') AS time
        FROM read_csv('{folder}/member_visits.csv', header = false, all_varchar = true,
                      names = ['member', 'day', 'item'])""",
}

_SPLIT = """
    CREATE TABLE lines AS
    WITH sold AS ({shop}),
    places AS (
      SELECT basket, percent_rank() OVER (ORDER BY min(time), basket) AS place
      FROM sold GROUP BY basket
    )
    SELECT DISTINCT basket, item, place >= 0.8 AS is_late FROM sold JOIN places USING (basket);
    CREATE TABLE early AS SELECT basket, item FROM lines WHERE NOT is_late;
    CREATE TABLE late AS SELECT basket, item FROM lines WHERE is_late"""


def cosine_hit_rate(db):
    """An item's score is the sum of its cosines with the items in view, as is usual."""
    import numpy as np
    from scipy import sparse

    with db.engine.job():
        rules = RuleSet.saved(db.store, db.store.open("partners"))
        hidden = Trial.of(db.store, rules, "late", HitOptions()).hidden
        tests = db.engine.rows(
            f"SELECT h.name, list(item) FILTER (item <> h.name) FROM {hidden} h "
            "JOIN late ON late.basket = h.basket_1 GROUP BY basket, h.name"
        )
    early = db.sql("FROM early").to_pandas()
    (baskets, _), (items, names) = early.basket.factorize(), early.item.factorize(sort=True)
    numbers = {name: number for number, name in enumerate(names)}
    bought = sparse.csr_array((np.ones(len(early)), (baskets, items)))
    together = (bought.T @ bought).toarray()
    norms = np.sqrt(together.diagonal())
    cosines = together / norms / norms[:, None]
    hits = 0
    for wanted, visible in tests:
        known = [numbers[item] for item in visible if item in numbers]
        scores = cosines[known].sum(axis=0)
        scores[known] = -1
        hits += numbers.get(wanted, -1) in np.argsort(-scores, kind="stable")[:HITS_TOP]
    return hits / len(tests)


def hit_rates(folder):
    table("Hits in the top 5", "data", "baskets", "`related`", "bestsellers", "item-to-item cosine")
    for name, shop in SHOPS.items() if DATA else ():
        with sqlmine.connect() as db:
            db.sql(_SPLIT.format(shop=shop.format(folder=DATA / "baskets")))
            db.related("early", save="partners")
            tested = db.evaluate("partners", "late")
            rates = (tested.hit_rate, tested.bestseller_hit_rate, cosine_hit_rate(db))
        row(name, f"{tested.baskets:,}", *(f"{rate:.1%}" for rate in rates))
