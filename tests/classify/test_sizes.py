"""The paths that only large inputs take, reached by small ones under lowered limits."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from sqlmine import KNN, Parzen
from tests.classify import oracle, tables

SMALL_LIMITS = {
    "building._SMALL_CELL": 4,
    "bundle._TILE_ENTRIES": 60,
    "bundle._EXACT_NUMBERS": 200,
    "bundle._HOME_POINTS_PER_AXIS": 1,
    "bundle._MOST_CANDIDATES": 50,
    "bundle._PAIRS_AT_ONCE": 30,
    "classifier._BATCH_NUMBERS": 1,
    "classifier._LEAST_BATCH_ROWS": 100,
    "knn._MOST_SCORES": 1,
    "outlines._PAIRS_AT_ONCE": 100,
    "outlines._NUMBERS_AT_ONCE": 300,
    "outlines._TRIAL_PAIRS": 20,
    "points._CACHED_NUMBERS": 100,
    "search._SMALLEST_BUNDLE": 8,
    "search._LARGEST_BUNDLE": 30,
    "tree._WORTH_A_THREAD": 10,
}
WAYS = {
    "boxes": {},
    "balls": {"outlines._MOST_BOXED_AXES": 0, "ballots._MOST_CLASSES_FOR_A_PRODUCT": 1},
    "blocks": {"building._MOST_BLOCK_ROWS": 50},
}
# Points far from the centre, compared with their spacing, need float64 tiles.
FLOAT32, FLOAT64 = ["smooth", "gaps", "colour"], ["far_apart", "tied"]


@pytest.fixture
def lower(monkeypatch):
    def set_limits(limits):
        for name, value in limits.items():
            monkeypatch.setattr(f"sqlmine.classify.neighbours.{name}", value)

    return set_limits


def made_up(names, size):
    chance = random.Random(size)
    rows = [tuple(tables.COLUMNS[name](chance) for name in names) for _ in range(size)]
    return rows, [chance.choice("aabc") for _ in rows]


@pytest.mark.parametrize(
    ("method", "names"),
    [
        (KNN(k=3), FLOAT32),
        (KNN(k=2, weights="inverse", scale="none"), FLOAT64),
        (KNN(k=20, weights="rank", metric="manhattan"), FLOAT32),
        (KNN(k=1, metric="chebyshev", scale="none"), FLOAT64),
        (KNN(k=4, metric="chebyshev"), FLOAT32),
        (KNN(k=5, metric="cosine"), FLOAT32),
        (Parzen(h=0.2, prior="uniform"), FLOAT32),
        (Parzen(k=6, kernel="triangular", scale="none"), FLOAT64),
        (Parzen(h=0.6, kernel="quartic", metric="manhattan"), FLOAT32),
    ],
)
@pytest.mark.parametrize("way", WAYS)
def test_many_cells_tiles_bundles_and_batches(db, lower, method, names, way):
    lower(SMALL_LIMITS | WAYS[way])
    rows, labels = made_up(names, 250)
    training, labels, queries = rows[:130], labels[:130], rows[120:]
    distance = oracle.Distance(training, method.metric, method.scale)

    model = db.fit(method, tables.frame(names, training, y=labels), label="y", features=names)

    expected = [tables.expected_shares(method, distance, q, training, labels) for q in queries]
    tables.assert_predictions(model.predict(tables.frame(names, queries)).rows(), expected)
    assert tables.cells(model.evaluate()) == tables.left_out(method, distance, training, labels)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "method", [KNN(k=7, prior="uniform"), Parzen(k=3, metric="manhattan", prior="uniform")]
)
@pytest.mark.parametrize("are_clustered", [False, True])
def test_a_whole_group_is_left_out(db, lower, method, way, are_clustered):
    lower(SMALL_LIMITS | WAYS[way])
    names = ["tied", "colour"] + ["smooth"] * are_clustered
    rows, labels = made_up(names, 120)
    # Clustered, a row's whole neighbourhood is of its own group. Else groups share their points.
    groups = [int(row[2] > 0) if are_clustered else n % 17 for n, row in enumerate(rows)]
    distance = oracle.Distance(rows, method.metric, method.scale)

    model = db.fit(method, tables.frame(names, rows, y=labels, g=groups), label="y", group="g")

    assert tables.cells(model.evaluate()) == tables.left_out(method, distance, rows, labels, groups)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_an_index_of_several_blocks_is_saved_and_searched(anywhere, lower, metric):
    lower({"building._MOST_BLOCK_ROWS": 100, "building._SMALL_CELL": 8})
    names = ["smooth", "gaps", "colour"]
    rows, labels = made_up(names, 250)
    training, labels, queries = rows[:130], labels[:130], rows[120:]
    method, distance = KNN(k=4, metric=metric), oracle.Distance(training, metric, "standard")

    anywhere.fit(method, tables.frame(names, training, y=labels), label="y", save="m")

    expected = [tables.expected_shares(method, distance, q, training, labels) for q in queries]
    for count in (2, len(queries)):
        predictions = anywhere.predict("m", tables.frame(names, queries[:count]))
        tables.assert_predictions(predictions.rows(), expected[:count])


@pytest.mark.parametrize(
    ("offset", "unit", "dtype"),
    [(0, 1, np.float32), (1e6, 1, np.float64), (0, 1e30, np.float64), (0, 1e-30, np.float64)],
)
def test_tiles_are_float32_only_where_that_is_exact_enough(db, offset, unit, dtype):
    x = unit * (np.random.default_rng(0).random(300) + offset * (np.arange(300) % 3))
    y = np.arange(300) % 2
    nearest = np.abs(x[:200] - x[200:, None]).argmin(axis=1)

    model = db.fit(KNN(k=1, scale="none"), {"x": x[:200], "y": y[:200]}, label="y")

    assert [row["predicted"] for row in model.predict({"x": x[200:]})] == y[nearest].tolist()
    used = model._classifier.shelf.whole().held._measures.values()
    assert {each.ruler.dtype for each in used} == {dtype}


def test_a_grid_is_counted_in_blocks_and_batches(db, lower):
    lower(SMALL_LIMITS)
    names = ["tied", "gaps"]
    rows, labels = made_up(names, 110)
    distance = oracle.Distance(rows, "euclidean", "standard")

    table = tables.frame(names, rows, y=labels)
    curve = db.tune(KNN(), table, label="y", k=[1, 4, 9], weights=["rank", "inverse"])

    assert len(curve) == 6
    for row in curve:
        counts = tables.left_out(KNN(row["k"], row["weights"]), distance, rows, labels)
        assert row["errors"] == sum(n for (actual, got), n in counts.items() if actual != got)


@pytest.mark.parametrize(("method", "sample"), [(KNN(), 200), (Parzen(), 120)])
def test_a_sample_is_drawn_from_rows_and_not_from_distinct_points(
    db, lower, caplog, method, sample
):
    lower({"classifier._SAMPLE_ROWS": 200, "classifier._LEAST_SAMPLE_ROWS": 10})
    lower({"classifier._MOST_GAUSSIAN_PAIRS": 120_000})
    # Three quarters of the rows are one point, and right. The others are pairs that disagree.
    rows = [(-100.0, "a")] * 750 + [(n // 2 * 10.0, "ab"[n % 2]) for n in range(250)]
    table = pd.DataFrame(rows, columns=["x", "y"])

    curve = db.tune(KNN(), table, label="y", k=1, sample=sample)
    [summary] = db.fit(method, table, label="y").summary()

    assert curve.best["error_rate"] == pytest.approx(0.25, abs=0.08)
    assert curve.best["error_rate"] == curve.best["errors"] / sample
    assert summary["accuracy"] * sample == pytest.approx(round(summary["accuracy"] * sample))
    assert f"wrong in a seeded sample of {sample} rows" in caplog.text
    assert f"that of a seeded sample of {sample} rows" in caplog.text


def test_more_categories_than_a_byte_holds(db):
    """In one column, and then as many columns that differ."""
    table = pd.DataFrame({"word": [f"w{n % 300}" for n in range(600)], "y": np.arange(600) % 3})
    model = db.fit(KNN(k=1), table, label="y", features="word")
    assert model.evaluate().errors == 0

    wide = pd.DataFrame([["u"] * 256, ["v"] * 255 + ["u"]]).add_prefix("c").assign(y=["a", "b"])
    model = db.fit(KNN(k=1), wide, label="y")
    assert model.predict(wide.replace("u", "v")[1:]).rows()[0]["predicted"] == "b"


def test_many_classes_show_their_commonest_mistakes(db):
    training = pd.DataFrame({"x": [n // 2 * 1.5 for n in range(80)], "y": np.arange(80) // 2})
    mistakes = Counter({(7, 3): 3, (1, 39): 1})
    tested = [(1.5 * got, actual) for actual, got in [*mistakes.elements(), (5, 5)]]

    model = db.fit(KNN(k=1), training, label="y")

    text = model.evaluate(pd.DataFrame(tested, columns=["x", "y"])).text()
    table = [line.split() for line in text.split("\n\n")[-1].splitlines()]
    assert [table[0], *table[2:4]] == [
        ["actual", "predicted", "rows"],
        ["7", "3", "3"],
        ["1", "39", "1"],
    ]
