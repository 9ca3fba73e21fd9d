"""The benchmark's tables: public data sets if SQLMINE_DATA names them, and seeded ones."""

import math
import os
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow
from sklearn.datasets import make_classification

import sqlmine

DATA = Path(os.environ["SQLMINE_DATA"]) if "SQLMINE_DATA" in os.environ else None

PUBLIC_BASKETS = {
    "groceries": "baskets/groceries.csv",
    "retail": "baskets/retail.dat",
    "T10I4D100K": "baskets/T10I4D100K.dat",
    "online_retail": "baskets/online_retail.parquet",
    "chess": "baskets/chess.dat",
    "mushroom": "baskets/mushroom.dat",
    "connect": "baskets/connect.dat.gz",
    "adult": "samples/adult_train.csv",
    "letters": "samples/letter.csv",
    "wine": "samples/winequality-red.csv",
}
SHOPS = {"shop_1M": 10**6, "shop_5M": 5 * 10**6, "shop_10M": 10**7, "shop_20M": 2 * 10**7}
SHOPS |= {"shop_100M": 10**8, "long_tail": 15 * 10**5}


class Workload(NamedTuple):
    data: str
    least_count: int
    is_held_out: bool = False
    """Whether it is kept out of tuning, and timed only for publishing."""

    def __str__(self):
        return f"{self.data}, {self.least_count:,}{' †' if self.is_held_out else ''}"


WORKLOADS = [
    Workload("groceries", 10),
    Workload("groceries", 4, is_held_out=True),
    Workload("retail", 45),
    Workload("retail", 15, is_held_out=True),
    Workload("T10I4D100K", 100),
    Workload("T10I4D100K", 30, is_held_out=True),
    Workload("online_retail", 259),
    Workload("online_retail", 100),
    Workload("chess", 1918),
    Workload("chess", 1758, is_held_out=True),
    Workload("mushroom", 813),
    Workload("mushroom", 650, is_held_out=True),
    Workload("connect", 60_802),
    Workload("connect", 57_424, is_held_out=True),
    Workload("adult", 400),
    Workload("adult", 163),
    Workload("letters", 100, is_held_out=True),
    Workload("wine", 5),
    Workload("long_tail", 32),
    Workload("shop_1M", 100),
    Workload("shop_20M", 2000),
]

PUBLIC_SAMPLES = {
    "letter": "lettr",
    "magic": "class",
    "shuttle": "Class",
    "covertype_50k": "Target",
    "skin": "class",
}
CLUSTERS = {"clusters_20k_16": (20_000, 16), "clusters_1M_8": (10**6, 8)}
CLUSTERS |= {"clusters_200k_64": (200_000, 64), "numbers_3M": (3 * 10**6, 20)}
MADE = {"made_300k_4": (300_000, 4), "made_100k_6": (100_000, 6), "made_60k_12": (60_000, 12)}
MADE |= {"made_100k_24": (100_000, 24), "made_30k_90": (30_000, 90)}


def titled(name):
    """With a mark if it is kept out of tuning."""
    return f"{name} †" if name in (*MADE, "embeddings_50k") else name


def least_count(name):
    """The first that a data set is mined at; else a support of 0.001."""
    counts = [each.least_count for each in WORKLOADS if each.data == name]
    return counts[0] if counts else math.ceil(SHOPS[name] / 10_000)


def available(*names):
    return [name for name in names if DATA or name not in PUBLIC_BASKETS | PUBLIC_SAMPLES]


def shop(rows, products):
    """Ten lines a basket, of skewed products. Four in ten follow the basket's theme."""
    return f"""
        SELECT basket, 'product-' || CASE
          WHEN hash(i, 1) % 10 < 4
          THEN 6 * floor(pow(3000, hash(basket) % 100000 / 1e5)) + hash(i, 2) % 6
          ELSE floor(pow({products}, hash(i, 3) % 1000000 / 1e6)) END::INTEGER AS item
        FROM (SELECT i, (i // 200 * 20 + hash(i) % 20)::BIGINT AS basket FROM range({rows}) t(i))"""


def database(folder, name):
    """A DuckDB file with the table `lines`, or with `train` and `test`."""
    path = folder / f"{name}_data.duckdb"
    if not path.exists():
        with duckdb.connect(path) as connection:
            if name in PUBLIC_BASKETS or name in SHOPS:
                _baskets(connection, name)
            else:
                _samples(connection, name)
    return path


def _baskets(connection, name):
    if name in SHOPS:
        products = 200_000 if name == "long_tail" else 20_000
        connection.execute(f"CREATE TABLE lines AS {shop(SHOPS[name], products)}")
        return
    path = DATA / PUBLIC_BASKETS[name]
    layout = "attributes" if path.parent.name == "samples" else None
    if name == "online_retail":
        path = f"SELECT InvoiceNo AS basket, StockCode AS item FROM '{path}'"
    with sqlmine.connect(connection) as db:
        db.load(path, table="lines", layout=layout)
    connection.execute("DELETE FROM lines WHERE item IS NULL")


def _samples(connection, name):
    if name in PUBLIC_SAMPLES:
        frame = duckdb.read_csv(DATA / f"samples/{name}.csv").df()
        labels = frame.pop(PUBLIC_SAMPLES[name]).factorize(sort=True)[0]
        source = _standardised(connection, frame.to_numpy(float), labels)
    elif name in CLUSTERS:
        rows, width = CLUSTERS[name]
        chance = np.random.default_rng(0)
        cluster = chance.integers(40, size=rows)
        points = chance.normal(0, 2, (40, width))[cluster] + chance.normal(size=(rows, width))
        source = _standardised(connection, points, cluster % 4)
    elif name in MADE:
        source = _standardised(connection, *make_classification(*MADE[name], random_state=0))
    elif name == "embeddings_50k":
        source = _embeddings(connection, 50_000, 384)
    else:
        value = "(hash(i, {0}) % 7 + hash(i % 4, {0}) % 3)"
        word = "floor(pow(20000, hash(i, {0}) % 1000000 / 1e6))::INTEGER + i % 4"
        columns = [f"'v' || {value.format(n)} AS x{n}" for n in range(20)]
        if name == "messages_3M":
            words = ", ".join(f"'w' || ({word.format(n)})" for n in range(8))
            columns = [f"concat_ws(' ', {words}) AS message"]
        source = f"(SELECT {', '.join(columns)}, i % 4 AS label, i FROM range(3000000) t(i))"
    for part, share in (("train", "> 0"), ("test", "= 0")):
        rows = f"SELECT * EXCLUDE (i) FROM {source} WHERE hash(i) % 5 {share}"
        connection.execute(f"CREATE TABLE {part} AS {rows}")


def _embeddings(connection, rows, width):
    """Unit vectors round 2,000 overlapping topics, with a slowly falling spectrum."""
    chance = np.random.default_rng(0)
    topic = chance.integers(2000, size=rows)
    points = chance.normal(size=(2000, width))[topic] + chance.normal(size=(rows, width))
    rotation, _ = np.linalg.qr(chance.normal(size=(width, width)))
    points = points * np.arange(1, width + 1) ** -0.4 @ rotation
    points = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    embedding = pyarrow.FixedSizeListArray.from_arrays(points.ravel(), width)
    columns = {"embedding": embedding, "label": topic % 5, "i": np.arange(rows)}
    connection.register("points", pyarrow.table(columns))
    return "points"


def _standardised(connection, points, labels):
    order = np.random.default_rng(0).permutation(len(points))
    scaled = (points - points.mean(axis=0)) / np.where(points.std(axis=0), points.std(axis=0), 1)
    columns = {f"x{n}": column[order] for n, column in enumerate(scaled.T)}
    connection.register("points", columns | {"label": labels[order], "i": np.arange(len(order))})
    return "points"
