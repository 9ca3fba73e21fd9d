"""Rules against PyFIM, rusket, mlxtend and efficient-apriori; options, macros, scale."""

from functools import partial

import duckdb
import efficient_apriori
import fim
import pandas as pd
import pyarrow.compute as pc
import rusket
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder

import sqlmine
from tests.benchmarks.harness import measure, row, summary, table, versus
from tests.benchmarks.workloads import WORKLOADS, available, database, least_count

# With every consequent the others have tens of millions of rules, which the peers cannot hold.
FEW_RULES = ("groceries", "retail", "T10I4D100K", "online_retail", "connect")


def opening(path, **settings):
    return partial(sqlmine.connect, path, read_only=True, **settings)


def ours(db, source="lines", **options):
    """Every rule with its items and measures, in order and in memory."""
    return db.rules(source, basket="basket", item="item", **options).to_arrow()


def first_rows(db, **options):
    return db.rules("lines", **options).limit(100).rows()


def our_digest(rules):
    """What both sides must agree on: rules, and their counts and antecedents' sizes summed."""
    sizes = pc.list_value_length(rules["antecedent"])
    return len(rules), pc.sum(rules["count"]).as_py(), pc.sum(sizes).as_py()


def pyfim_digest(rules):
    return len(rules), sum(rule[2] for rule in rules), sum(len(rule[1]) for rule in rules)


def baskets(connection):
    rows = connection.execute("SELECT list(item) FROM lines GROUP BY basket").fetchall()
    return [items for (items,) in rows]


def with_pyfim(transactions, count):
    return fim.fpgrowth(transactions, target="r", supp=-count, conf=50, zmin=2, mode="o")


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


def _peer(path, job, digest=len):
    return measure(partial(duckdb.connect, path, read_only=True), job, digest)


def _share(path, count):
    """A support that gives this count, whichever way a peer rounds."""
    with duckdb.connect(path, read_only=True) as connection:
        [(total,)] = connection.execute("SELECT count(DISTINCT basket) FROM lines").fetchall()
    return (count - 0.5) / total


def against_pyfim(folder):
    columns = ["data, least count", "rules", "sqlmine", "PyFIM", "first 100 rows", "cores"]
    table("Rules with one consequent", *columns, "MB: sqlmine", "MB: PyFIM")
    pairs = {}
    for workload in WORKLOADS:
        if not available(workload.data):
            continue
        path, count = database(folder, workload.data), workload.least_count
        options = {"min_count": count, "max_consequent": 1}
        mine = measure(opening(path), partial(ours, **options), our_digest)
        first = measure(opening(path), partial(first_rows, **options))
        peer = _peer(path, lambda db, count=count: with_pyfim(baskets(db), count), pyfim_digest)
        figures = [f"{mine.cores:.1f}", f"{mine.megabytes:.0f}", f"{peer.megabytes:.0f}"]
        row(workload, f"{mine.answer[0]:,}", mine, versus(peer, mine), first, *figures)
        pairs[workload] = (peer, mine)
    slow = {workload: pair for workload, pair in pairs.items() if pair[0].seconds >= 0.25}
    summary("Every row", pairs.values())
    summary("Where PyFIM needs 0.25 s or more", slow.values())
    summary("Of those, the ones kept out of tuning (†)", [slow[w] for w in slow if w.is_held_out])


def against_other_peers(folder):
    peers = {"rusket": with_rusket, "mlxtend": with_mlxtend}
    peers["efficient-apriori"] = with_efficient_apriori
    table("Rules with every consequent", "data", "rules", "sqlmine", *peers)
    pairs = {peer: [] for peer in peers}
    for name in available(*FEW_RULES) or ["shop_1M"]:
        path, count = database(folder, name), least_count(name)
        mine = measure(opening(path), partial(ours, min_count=count), len)
        for peer, job in peers.items():
            pairs[peer].append((_peer(path, partial(job, share=_share(path, count))), mine))
        row(name, f"{mine.answer:,}", mine, *(versus(*each[-1]) for each in pairs.values()))
    for peer in peers:
        summary(peer, pairs[peer])


def options(folder):
    names = available("retail", "online_retail", "chess") or ["shop_1M"]
    table("Options, as a multiple of plain mining", "option", *names)
    columns = [_option_times(database(folder, name), least_count(name)) for name in names]
    for option in columns[0]:
        row(option, *(column[option] for column in columns))


def _option_times(path, count):
    with duckdb.connect(path) as connection:
        connection.execute("""
            CREATE OR REPLACE TABLE rich AS
            SELECT *, 1 + hash(basket) % 5 AS weight, hash(basket) % 2 AS half FROM lines;
            CREATE OR REPLACE TABLE parents AS
            SELECT item, 'g' || row_number() OVER (ORDER BY n, item) // 2 AS parent
            FROM (SELECT item, count(*) AS n FROM lines GROUP BY item)""")
        top = connection.execute("SELECT mode(item) FROM lines").fetchall()[0][0]
    rules = {"min_count": count, "max_consequent": 1}
    cases = {  # each at the same support
        "--top 1000": {"top": 1000},
        "--min-lift 1.1": {"min_lift": 1.1},
        "--measures all --sort phi": {"measures": "all", "sort": "phi"},
        "--antecedent": {"antecedent": top},
        "--consequent": {"consequent": top},
        "--containing": {"containing": top},
        "--exclude-item": {"exclude_items": top},
        "--non-redundant": {"non_redundant": True},
        "--significant 0.01": {"significant": 0.01},
        "--basket-weight (1 to 5)": {"basket_weight": "weight", "min_count": 3 * count},
        "--by (two halves)": {"by": "half", "min_count": count // 2},
        "--taxonomy (items in pairs)": {"taxonomy": "parents", "max_results": 3_000_000},
    }
    plain = measure(opening(path), partial(ours, source="rich", **rules), len)
    times = {"plain": f"{plain} ({plain.answer:,} rules)"}
    for name, case in cases.items():
        timing = measure(opening(path), partial(ours, source="rich", **rules | case), len)
        is_done = timing and not timing.gave_up
        times[name] = f"{timing.against(plain)} ({timing.answer:,})" if is_done else "too many"
    for kind in ("closed", "maximal"):

        def itemsets(db, kind=kind):
            return db.itemsets("lines", min_count=count, **{kind: True}).to_arrow()

        times[f"--{kind}"] = measure(opening(path), itemsets).against(plain)
    return times


def macros(folder):
    table("The SQL macro", "data", "main path", "apriori_rules")
    for name in available("groceries", "retail") or ["shop_1M"]:
        path, count = database(folder, name), least_count(name)
        with sqlmine.connect(path) as db:
            db.install()
        query = f"FROM apriori_rules('lines', basket, item, min_count := {count})"
        main = measure(opening(path), partial(ours, min_count=count), len)
        macro = _peer(path, lambda connection, query=query: connection.sql(query).to_arrow_table())
        row(name, main, versus(macro, main))


def scale(folder):
    table("Ten times the rows, under --memory-limit 2GB", "data", "rules", "time", "growth", "MB")
    job, first = partial(ours, min_support=0.001, max_consequent=1), None
    for name in ("shop_10M", "shop_100M"):
        timing = measure(opening(database(folder, name), memory_limit="2GB"), job, len, limit=600)
        first = first or timing
        row(name, timing.answer, timing, timing.against(first), f"{timing.megabytes:.0f}")
