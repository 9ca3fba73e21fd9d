"""Rules against PyFIM, rusket, mlxtend and efficient-apriori; options, macros, scale."""

from functools import partial

import duckdb
import efficient_apriori
import fim
import pandas as pd
import rusket
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder

import sqlmine
from tests.benchmarks.harness import measure, row, summary, table, versus
from tests.benchmarks.workloads import PUBLIC_BASKETS, available, database, support

# With every consequent these have tens of millions of rules, which the peers cannot hold.
TOO_MANY_RULES = ("chess", "mushroom")


def opening(path, **settings):
    return partial(sqlmine.connect, path, read_only=True, **settings)


def ours(db, source="lines", **options):
    result = db.rules(source, basket="basket", item="item", **options)
    result.limit(100).rows()
    return result


def baskets(connection):
    rows = connection.execute("SELECT list(item) FROM lines GROUP BY basket").fetchall()
    return [items for (items,) in rows]


def with_pyfim(transactions, share):
    return fim.fpgrowth(transactions, target="r", supp=100 * share, conf=50, zmin=2, mode="o")


def with_rusket(connection, share):
    onehot = rusket.from_transactions(connection.execute("SELECT DISTINCT * FROM lines").df())
    itemsets = rusket.fpgrowth(onehot, min_support=share)
    return rusket.association_rules(itemsets, len(onehot), min_threshold=0.5)


def with_mlxtend(connection, share):
    encoder = TransactionEncoder()
    matrix = encoder.fit_transform(baskets(connection), sparse=True)
    onehot = pd.DataFrame.sparse.from_spmatrix(matrix, columns=list(map(str, encoder.columns_)))
    itemsets = frequent_patterns.fpgrowth(onehot, min_support=share)
    return frequent_patterns.association_rules(itemsets, min_threshold=0.5)


def with_efficient_apriori(connection, share):
    return efficient_apriori.apriori(baskets(connection), share, 0.5, max_length=100)[1]


def _peer(path, job):
    return measure(partial(duckdb.connect, path, read_only=True), job, len)


def against_pyfim(folder):
    table(
        "Rules with one consequent", "data", "rules", "sqlmine", "PyFIM", "MB: sqlmine", "MB: PyFIM"
    )
    pairs = []
    for name in available(*PUBLIC_BASKETS, "shop_1M", "shop_20M"):
        path, share = database(folder, name), support(name)
        mine = measure(opening(path), partial(ours, min_support=share, max_consequent=1), len)
        peer = _peer(path, lambda connection, share=share: with_pyfim(baskets(connection), share))
        memory = [f"{each.megabytes:.0f}" for each in (mine, peer)]
        row(name, f"{mine.answer:,}", mine, versus(peer, mine), *memory)
        pairs += [(peer, mine)] if peer.seconds >= 0.25 and name != "shop_1M" else []
    summary("PyFIM, where it needs 0.25 s or more (shop_1M aside)", pairs)


def against_other_peers(folder):
    peers = {"rusket": with_rusket, "mlxtend": with_mlxtend}
    peers["efficient-apriori"] = with_efficient_apriori
    table("Rules with every consequent", "data", "rules", "sqlmine", *peers)
    pairs = {peer: [] for peer in peers}
    for name in available(*PUBLIC_BASKETS) or ["shop_1M"]:
        if name not in TOO_MANY_RULES:
            path, share = database(folder, name), support(name)
            mine = measure(opening(path), partial(ours, min_support=share), len)
            for peer, job in peers.items():
                pairs[peer].append((_peer(path, partial(job, share=share)), mine))
            row(name, f"{mine.answer:,}", mine, *(versus(*each[-1]) for each in pairs.values()))
    for peer in peers:
        summary(peer, pairs[peer])


def options(folder):
    names = available("retail", "online_retail", "chess") or ["shop_1M"]
    table("Options, as a multiple of plain mining", "option", *names)
    columns = [_option_times(database(folder, name), support(name)) for name in names]
    for option in columns[0]:
        row(option, *(column[option] for column in columns))


def _option_times(path, share):
    with duckdb.connect(path) as connection:
        connection.execute("""
            CREATE OR REPLACE TABLE rich AS
            SELECT *, 1 + hash(basket) % 5 AS weight, hash(basket) % 2 AS half FROM lines;
            CREATE OR REPLACE TABLE parents AS
            SELECT item, 'g' || row_number() OVER (ORDER BY n, item) // 2 AS parent
            FROM (SELECT item, count(*) AS n FROM lines GROUP BY item)""")
        top = connection.execute("SELECT mode(item) FROM lines").fetchall()[0][0]
    rules = {"min_support": share, "max_consequent": 1}
    cases = {
        "--top 1000": {"top": 1000},
        "--min-lift 1.1": {"min_lift": 1.1},
        "--measures all --sort phi": {"measures": "all", "sort": "phi"},
        "--antecedent": {"antecedent": top},
        "--consequent": {"consequent": top},
        "--containing": {"containing": top},
        "--exclude-item": {"exclude_items": top},
        "--non-redundant": {"non_redundant": True},
        "--significant 0.01": {"significant": 0.01},
        "--basket-weight (1 to 5)": {"basket_weight": "weight"},
        "--by (two halves)": {"by": "half"},
        "--taxonomy (items in pairs)": {"taxonomy": "parents", "max_results": 3_000_000},
    }
    plain = measure(opening(path), partial(ours, source="rich", **rules), len)
    times = {"plain": f"{plain} ({plain.answer:,} rules)"}
    for name, case in cases.items():
        timing = measure(opening(path), partial(ours, source="rich", **rules, **case), len)
        is_done = timing and not timing.gave_up
        times[name] = f"{timing.against(plain)} ({timing.answer:,})" if is_done else "too many"
    for kind in ("closed", "maximal"):

        def itemsets(db, kind=kind):
            return db.itemsets("lines", min_support=share, **{kind: True}).limit(100).rows()

        times[f"--{kind}"] = measure(opening(path), itemsets).against(plain)
    with sqlmine.connect(path) as db:
        ours(db, **rules, save="shop")
    timing = measure(
        opening(path), lambda db: db.recommend("shop", "lines").limit(100).rows(), limit=20
    )
    return times | {"recommend for every basket": timing.against(plain) if timing else "failed"}


def macros(folder):
    table("The SQL macro", "data", "main path", "apriori_rules")
    for name in available("groceries", "retail") or ["shop_1M"]:
        path, share = database(folder, name), support(name)
        with sqlmine.connect(path) as db:
            db.install()
        query = f"FROM apriori_rules('lines', basket, item, min_support := {share})"
        main = measure(opening(path), partial(ours, min_support=share), len)
        macro = _peer(path, lambda connection, query=query: connection.execute(query).fetchall())
        row(name, main, versus(macro, main))


def scale(folder):
    table("Ten times the rows, under --memory-limit 2GB", "data", "rules", "time", "growth", "MB")
    job, first = partial(ours, min_support=0.001, max_consequent=1), None
    for name in ("shop_10M", "shop_100M"):
        timing = measure(opening(database(folder, name), memory_limit="2GB"), job, len, limit=600)
        first = first or timing
        row(name, timing.answer, timing, timing.against(first), f"{timing.megabytes:.0f}")
