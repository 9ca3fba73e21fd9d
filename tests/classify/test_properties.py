"""Random tables, with ties, duplicates, outliers and offsets, against brute force."""

import random

import numpy as np
import pandas as pd
import pytest

from sqlmine import KNN, NaiveBayes, Parzen
from tests.classify import oracle
from tests.classify.tables import (
    COLUMNS,
    assert_predictions,
    cells,
    expected_shares,
    frame,
    left_out,
)
from tests.conftest import EXAMPLES

SEEDS = range(EXAMPLES)


def random_table(chance, makers, size):
    """Column names, training rows, their labels, and rows to predict."""
    names = chance.sample(list(makers), chance.randint(1, 4))
    names += [] if set(names) - {"gaps", "colour"} else ["tied"]
    rows = [tuple(makers[name](chance) for name in names) for _ in range(size + 12)]
    labels = ["a", "b", "c", *(chance.choice("aabc") for _ in range(size - 3))]
    return names, rows[:size], labels, rows[size:] + rows[:3]


def random_method(chance, size):
    space = {
        "metric": chance.choice(["euclidean", "euclidean", "manhattan", "chebyshev", "cosine"]),
        "scale": chance.choice(["standard", "minmax", "robust", "none"]),
    }
    k = chance.choice([1, 2, 5, min(size - 3, 70)])
    if chance.random() < 0.5:
        weights = chance.choice(["uniform", "inverse", "inverse-square", "rank"])
        return KNN(k=k, weights=weights, prior=chance.choice(["empirical", "uniform"]), **space)
    width = chance.choice([{"k": k}, {"h": chance.choice([0.1, 0.3, 1, 3])}])
    kernel, prior = (
        chance.choice([*oracle.KERNELS, "gaussian"]),
        chance.choice(["empirical", "uniform"]),
    )
    return Parzen(kernel=kernel, prior=prior, **width, **space)


@pytest.mark.parametrize("seed", SEEDS)
def test_neighbours_agree_with_brute_force(anywhere, seed):
    chance = random.Random(seed)
    size = chance.choice([10, 150, 1500])
    names, rows, labels, queries = random_table(chance, COLUMNS, size)
    method = random_method(chance, size)
    distance = oracle.Distance(rows, method.metric, method.scale)

    model = anywhere.fit(method, frame(names, rows, y=labels), label="y", features=names)

    expected = [expected_shares(method, distance, query, rows, labels) for query in queries]
    assert_predictions(model.predict(frame(names, queries)).rows(), expected)
    if size < 1000:
        assert cells(model.evaluate()) == left_out(method, distance, rows, labels)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_one_search_for_a_grid_equals_a_search_for_each_setting(anywhere, seed):
    chance = random.Random(seed)
    names, rows, labels, _ = random_table(chance, COLUMNS, 200)
    table, options = frame(names, rows, y=labels), {"label": "y", "features": names}
    kind, grid = [
        (KNN, {"k": [1, 2, 7, 30], "weights": ["rank", "inverse"]}),
        (Parzen, {"h": [0.1, 0.5, 2], "kernel": ["triangular", "gaussian"]}),
        (Parzen, {"k": [1, 4, 20], "kernel": ["gaussian", "rectangular"]}),
    ][seed % 3]

    for row in anywhere.tune(kind(), table, **options, **grid):
        alone = anywhere.fit(kind(**{name: row[name] for name in grid}), table, **options)
        assert row["errors"] == alone.evaluate().errors


@pytest.mark.parametrize("method", [KNN(), Parzen(), NaiveBayes(), NaiveBayes(density="kernel")])
def test_the_order_of_rows_and_columns_changes_nothing(db, method):
    chance = random.Random(1)
    names = ["tied", "gaps", "colour", "offset"]
    rows = [tuple(COLUMNS[name](chance) for name in names) for _ in range(400)]
    table = frame(names, rows, y=[chance.choice("ab") for _ in rows])
    shuffled = table.sample(frac=1, random_state=1)[["y", *reversed(names)]]

    first, second = (db.fit(method, each, label="y").predict(table) for each in (table, shuffled))

    pd.testing.assert_frame_equal(first.to_pandas(), second.to_pandas(), atol=1e-9)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("width", [2, 20])
def test_without_ties_knn_equals_scikit_learn(db, metric, width):
    from sklearn.neighbors import KNeighborsClassifier

    chance = np.random.default_rng(width)
    centres = chance.normal(0, 3, (30, width))
    cluster = chance.integers(30, size=10_000 if width == 2 else 3000)
    x, y = centres[cluster] + chance.normal(size=(len(cluster), width)), cluster % 3
    table = pd.DataFrame(x).add_prefix("x").assign(y=y)
    tested = slice(0, 1000)
    peer = KNeighborsClassifier(7, weights="distance", metric=metric).fit(x[1000:], y[1000:])

    model = db.fit(
        KNN(k=7, weights="inverse", metric=metric, scale="none"), table[1000:], label="y"
    )

    ours = model.predict(table[tested]).to_pandas()
    assert ours["predicted"].tolist() == peer.predict(x[tested]).tolist()
    if metric != "cosine":  # where scikit-learn loses digits
        assert ours[["p_0", "p_1", "p_2"]].to_numpy() == pytest.approx(
            peer.predict_proba(x[tested])
        )
