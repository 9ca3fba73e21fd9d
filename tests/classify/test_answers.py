"""Small inputs that other tools get wrong, and what the classifiers refuse."""

import json
import math

import duckdb
import pandas as pd
import pytest

import sqlmine
from sqlmine import KNN, NaiveBayes, Parzen
from sqlmine.samples import IRIS

RAW = {"scale": "none"}
PETALS = {"label": "species", "features": ["petal_length", "petal_width"]}


def table(rows, labelled=True):
    rows = [row if isinstance(row, tuple) else (row,) for row in rows]
    names = ["x", "z"][: len(rows[0]) - labelled] + ["label"] * labelled
    return pd.DataFrame(rows, columns=names)


@pytest.mark.parametrize(
    ("samples", "method", "queries", "expected"),
    [
        ([(-1, "a"), (1, "b")], KNN(1, **RAW), [0], [("a", 0.5)]),
        ([(1, "b"), (-1, "a")], KNN(1, **RAW), [0], [("a", 0.5)]),
        ([(0, "a")] * 1500 + [(0, "b")] * 500, KNN(3, **RAW), [0], [("a", 0.75)]),
        ([(0, "a"), (0.1, "b"), (0.1, "b")], KNN(3, "inverse", **RAW), [0], [("a", 1)]),
        ([(1, "a"), (1.5, "b"), (-1.5, "b")], KNN(3, "inverse", **RAW), [0], [("b", 4 / 7)]),
        (
            [(1, "a"), (1.5, "b"), (-1.5, "b")],
            KNN(3, "inverse-square", **RAW),
            [0],
            [("a", 9 / 17)],
        ),
        ([(1700000000, "a"), (1700000003, "b")], KNN(1, **RAW), [1700000002], [("b", 1)]),
        (
            [(0, 1000, "a"), (0, 3000, "a"), (1, 2000, "b"), (1, 4000, "b")],
            KNN(1, **RAW),
            [(0, 2100)],
            [("b", 1)],
        ),
        (
            [(0, 1000, "a"), (0, 3000, "a"), (1, 2000, "b"), (1, 4000, "b")],
            KNN(1),
            [(0, 2100)],
            [("a", 1)],
        ),
        ([(0, "a"), (1, "b")], KNN(1), [0.9, None], [("b", 1), (None, None)]),
        (
            [(0, "a"), (1, "b")],
            Parzen(0.5, kernel="rectangular", **RAW),
            [0.1, 9, 0.9],
            [("a", 1), (None, None), ("b", 1)],
        ),
        ([(0.4, "a"), (5, "b")], Parzen(0.3, kernel="rectangular", **RAW), [0.1], [("a", 1)]),
        ([(0, "a"), (1, "b")], Parzen(0.1, **RAW), [100], [("b", 1)]),
        ([(1, "a"), (1, "b"), (1, "b")], NaiveBayes(), [1], [("b", 2 / 3)]),
        (
            [(0, -1e9, "a"), (0.2, 1e9, "a"), (1, -1e9, "b"), (1.2, 1e9, "b")],
            NaiveBayes(),
            [(1.1, 0)],
            [("b", 1)],
        ),
        ([("red", "a"), ("red", "a"), ("blue", "b")], NaiveBayes(), ["green"], [("a", 2 / 3)]),
        (
            [(0, "red", "a"), (2, "red", "a"), (0, "blue", "b"), (2, "blue", "b")],
            NaiveBayes(),
            [(1, "red"), (None, "red"), (1, None)],
            [("a", 0.75), ("a", 0.75), ("a", 0.5)],
        ),
        (
            [("ПРИВЕТ мир", "a"), ("你好世界", "b")],
            NaiveBayes(text="x"),
            ["привет!", "世"],
            [("a", 5 / 7), ("b", 8 / 13)],
        ),
    ],
)
def test_predictions(db, samples, method, queries, expected):
    model = db.fit(method, table(samples), label="label")

    rows = model.predict(table(queries, labelled=False)).rows()

    assert [(row["predicted"], row["probability"]) for row in rows] == [
        (label, pytest.approx(probability)) for label, probability in expected
    ]


def test_leave_one_out_excludes_a_row_and_not_its_twin(db):
    samples = table([(0, "a"), (0, "b"), (5, "a"), (6, "a")])

    assert db.fit(KNN(1, **RAW), samples, label="label").evaluate().errors == 2


def test_columns_are_matched_by_name_and_kept_in_order(anywhere):
    model = anywhere.fit(KNN(1), table([(0, 9, "a"), (9, 0, "b")]), label="label")

    [row] = model.predict(pd.DataFrame({"Z": [9], "x": [0], "predicted": ["?"]})).rows()

    assert list(row.items())[:4] == [("Z", 9), ("x", 0), ("predicted", "?"), ("predicted_1", "a")]
    with pytest.raises(sqlmine.Error, match='no column "x"'):
        model.predict(pd.DataFrame({"z": [9]}))


def test_knn_on_iris_petals(anywhere):
    curve = anywhere.tune(KNN(**RAW), IRIS, k=range(1, 150), **PETALS)

    rows = curve.rows()
    assert [row["errors"] for row in rows[:7]] == [8, 8, 6, 6, 6, 5, 6]
    assert [(row["k"], row["errors"]) for row in rows if row["best"]] == [(6, 5)]
    assert anywhere.fit(KNN(**RAW), IRIS, **PETALS).method.k == 6
    with pytest.raises(sqlmine.Error, match="--k 150 is too large for 150 training rows"):
        anywhere.tune(KNN(**RAW), IRIS, k=150, **PETALS)


def test_parzen_on_iris_petals(db):
    compact = ["rectangular", "triangular", "epanechnikov", "quartic"]

    curve = db.tune(Parzen(**RAW), IRIS, h="0.35:0.4:0.05", kernel=compact, **PETALS)

    assert [row["errors"] for row in curve] == [6] * 8
    assert db.fit(Parzen(0.1, **RAW), IRIS, **PETALS).evaluate().errors == 6


def test_bayes_on_iris(anywhere):
    evaluation = anywhere.fit(NaiveBayes(), IRIS, label="species").evaluate(IRIS)

    assert evaluation.accuracy == 144 / 150
    assert evaluation.confusion["versicolor"] == {"setosa": 0, "versicolor": 47, "virginica": 3}
    assert evaluation.confusion["virginica"] == {"setosa": 0, "versicolor": 3, "virginica": 47}


def test_a_kernel_density_sees_two_humps_where_a_normal_sees_one(anywhere):
    samples = table(
        [(10 * hump + n / 100, "ab"[hump % 2]) for hump in range(4) for n in range(100)]
    )

    normal, kernel = (
        anywhere.fit(NaiveBayes(density=density), samples, label="label").evaluate().accuracy
        for density in ("gaussian", "kernel")
    )

    assert (normal, kernel) == (0.5, 1)


@pytest.mark.parametrize("method", [KNN(), Parzen(), NaiveBayes(), NaiveBayes(density="kernel")])
def test_a_saved_model_outlives_its_source(tmp_path, method):
    with sqlmine.connect(tmp_path / "models.duckdb") as db:
        db.load(IRIS)
        model = db.fit(method, "iris", label="species", save="flowers")
        expected = model.predict(IRIS).to_pandas(), model.evaluate().confusion
        db.sql("DROP TABLE iris")

    with sqlmine.connect(tmp_path / "models.duckdb") as db:
        db.predict("flowers", IRIS, into="labelled")

        pd.testing.assert_frame_equal(db.sql("FROM labelled").to_pandas(), expected[0])
        assert db.evaluate("flowers").confusion == expected[1]
        with pytest.raises(sqlmine.Error, match="--replace"):
            db.predict("flowers", IRIS, into="labelled")


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_the_macro_of_a_bayes_model_needs_no_python_and_no_table_of_its_file(tmp_path, density):
    samples = pd.DataFrame(
        {
            "it's": [1.5, 2, None, 7, 8, 9],
            "colour": ["red", "red", "o'x", "blue", None, "blue"],
            "note": ["hi there", "hi", "", "win", "win big", "hi"],
            "label": [1, 1, 1, 2, 2, 2],
        }
    )
    with sqlmine.connect(tmp_path / "m.duckdb") as db:
        method = NaiveBayes(text="note", density=density)
        expected = db.fit(method, samples, label="label", save="spam").predict(samples).to_pandas()

    with duckdb.connect() as client:
        client.execute(f"ATTACH '{tmp_path / 'm.duckdb'}' AS other (READ_ONLY)")
        client.register("inbox", samples)
        pd.testing.assert_frame_equal(client.sql("FROM other.spam_predict('inbox')").df(), expected)


def test_explanations_name_voters_and_features(anywhere):
    samples = table([(0, "red", "a"), (0, "red", "a"), (3, "red", "b"), (4, "blue", "b")])
    query = table([(2, "blue")], labelled=False)

    knn = anywhere.fit(KNN(3, metric="manhattan", **RAW), samples, label="label")
    bayes = anywhere.fit(NaiveBayes(), samples, label="label", features="z")

    because = [model.predict(query, explain=True).rows()[0]["because"] for model in (knn, bayes)]
    assert sorted(because[0].split("; ")) == [
        "row 1 and 1 like it: a at 3",
        "row 3: b at 2",
        "row 4: b at 2",
    ]
    assert because[1] == f"z +{math.log(2):.2f}"


def test_an_explanation_leaves_out_the_rows_that_have_no_vote(db):
    samples, query = table([(0, "a"), (1, "b"), (3, "b")]), table([0], labelled=False)

    def because(method):
        return (
            db.fit(method, samples, label="label").predict(query, explain=True).rows()[0]["because"]
        )

    assert because(KNN(3, "inverse", **RAW)) == "row 1: a at 0"
    assert because(Parzen(2, kernel="triangular", **RAW)) == "row 1: a at 0; row 2: b at 1"


def test_bayes_explains_its_class_against_the_runner_up(db):
    samples = table(
        [("blue", "a"), ("blue", "a"), ("red", "b"), ("blue", "b"), *[("red", "c")] * 2]
    )

    model = db.fit(NaiveBayes(), samples, label="label")

    [row] = model.predict(table(["red"], labelled=False), explain=True)
    assert (row["predicted"], row["because"]) == ("c", f"x +{math.log(0.75 / 0.5):.2f}")


def test_bayes_counts_the_values_that_it_skips_but_no_words(db, caplog):
    samples = table([("red", "win now", "a"), ("blue", "lunch", "b")])
    queries = table([("green", "win win"), (None, "lunch"), ("red", "new")], labelled=False)

    db.fit(NaiveBayes(text="z"), samples, label="label").predict(queries)

    assert "Skipped 2 values" in caplog.text


def test_a_kernel_density_leaves_a_row_out_of_its_own_class(db):
    """The row at 17 is alone in a, so without its own kernel it goes to b."""
    a, b = [n / 10 for n in range(60)], [22 + n / 2 for n in range(20)]
    samples = table([(x, "a") for x in [*a, 17]] + [(x, "b") for x in b])

    model = db.fit(NaiveBayes(density="kernel"), samples, label="label")

    assert (model.evaluate(samples).errors, model.evaluate().errors) == (0, 1)


def test_tuning_uses_the_decay_that_it_is_given(db):
    def errors(**grid):
        return db.tune(KNN(), IRIS, label="species", **grid).best["errors"]

    # So steep that the nearest row outvotes all the others.
    assert errors(k=15, weights="rank", decay=0.01) == errors(k=1) != errors(k=15, weights="rank")


def test_notes_count_what_was_left_out_or_filled_in(db, caplog):
    samples = table([(0, 1, "a"), (None, 2, "A"), (5, 3, "b"), (6, 4, None)])

    model = db.fit(Parzen(0.1, kernel="quartic"), samples, label="label")
    model.predict(table([(9, 9), (None, None)], labelled=False))

    for expected in ["1 row with no", "1 missing number", "1 row with an empty", "--ignore-case"]:
        assert expected in caplog.text
    assert db.fit(KNN(1), samples, label="label", ignore_case=True).classes == ["A", "b"]


GOOD = table([(0, "a"), (1, "a"), (9, "b")])
MANY = pd.DataFrame({"x": [n % 7 for n in range(40)], "label": range(40)})


@pytest.mark.parametrize(
    ("method", "samples", "options", "message"),
    [
        ("knn", GOOD, {"k": 5}, "--k 5 is too large for 3 training rows"),
        ("knn", GOOD, {"k": 0}, "--k must be at least 1"),
        ("parzen", GOOD, {"h": 0}, "--h must be above 0"),
        ("parzen", GOOD, {"h": 1, "k": 1}, "cannot both"),
        ("knn", GOOD[:2], {}, 'only one class, "a"'),
        ("bayes", MANY, {}, '"label" differs in nearly every row'),
        ("bayes", MANY.assign(label=MANY.label // 2), {"max_classes": 5}, "20 classes.*limit is 5"),
        ("knn", GOOD, {"features": ["y"]}, 'no column "y"'),
        ("knn", GOOD, {"features": ["label"]}, "cannot be a feature"),
        ("knn", GOOD.assign(x=["0", "1", "nine"]), {}, '"x" holds "nine" in row 3.*--category'),
        ("knn", GOOD.assign(x=[0, 1, math.inf]), {}, '"x" holds infinity'),
        ("bayes", GOOD.assign(x=[0, 1, -math.inf]), {}, '"x" holds infinity'),
        ("tree", GOOD, {}, "no method"),
    ],
)
def test_bad_training_names_the_column_or_the_value(db, method, samples, options, message):
    with pytest.raises(sqlmine.Error, match=message):
        db.fit(method, samples, label="label", save="m", **options)
    assert len(db.list()) == 0


@pytest.mark.parametrize("method", [KNN(1), NaiveBayes()])
@pytest.mark.parametrize(("value", "message"), [("tall", '"tall"'), (math.inf, "infinity")])
def test_bad_rows_to_predict_name_the_value(db, method, value, message):
    with pytest.raises(sqlmine.Error, match=f'"x" holds {message}'):
        db.fit(method, GOOD, label="label").predict(pd.DataFrame({"x": [value]}))


@pytest.mark.parametrize("grid", ["5:1", "1:2:0", "a", "1.5", "1:1000000000000"])
def test_a_bad_grid_is_refused(db, grid):
    with pytest.raises(sqlmine.Error, match="--k"):
        db.tune(KNN(), GOOD, label="label", k=grid)


def test_the_commands(cli, tmp_path):
    curve = cli("tune", "knn", IRIS, "--label", "species", "--k", "1,7").stdout
    fitted = cli("fit", "knn", IRIS, "--label", "species", "--save", "flowers")
    evaluation = json.loads(cli("evaluate", "flowers", IRIS, "--format", "json").stdout)
    cli("predict", "flowers", IRIS, "--output", "labelled.csv")
    similar = cli("neighbours", "flowers", IRIS, "--where", "sepal_width = 2", "--format", "json")

    assert "███" in curve
    assert "Best: --k 7" in curve
    assert "Chose --k 16" in fitted.stderr
    assert {"rows", "errors", "accuracy", "auc", "classes", "confusion"} <= evaluation.keys()
    labelled = pd.read_csv(tmp_path / "labelled.csv")
    assert evaluation["errors"] == (labelled.species != labelled.predicted).sum()
    itself = {"query": 1, "rank": 1, "neighbour": 61, "species": "versicolor", "distance": 0}
    assert json.loads(similar.stdout)[0] == itself
