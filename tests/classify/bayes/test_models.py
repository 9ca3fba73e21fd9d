"""Costs, vectors, the macro, and what a model costs to keep and to use."""

import math

import numpy as np
import pandas as pd
import pytest

import sqlmine
from sqlmine import NaiveBayes

COLOURS = pd.DataFrame({"x": ["red"] * 4 + ["blue", "blue", "red"], "y": list("aaaaabb")})


@pytest.mark.parametrize(("cost", "expected"), [(3, "a"), (25 / 7, "a"), (4, "b")])
def test_the_class_with_the_highest_cost_times_probability_wins(db, cost, expected):
    """For red, the odds are 5 × 5/7 to 2 × 2/4."""
    shares = {"a": 25 / 32, "b": 7 / 32}
    db.load(COLOURS[:1], table="red")

    db.fit(NaiveBayes(), COLOURS, label="y", costs={"b": cost}, save="m")

    for [row] in (db.predict("m", "red"), db.sql("FROM m_predict('red')")):
        assert row["predicted"] == expected
        found = [row["probability"], row["p_a"], row["p_b"]]
        assert found == pytest.approx([shares[expected], *shares.values()])


def test_an_explanation_is_of_the_class_that_the_costs_chose(db):
    model = db.fit(NaiveBayes(), COLOURS, label="y", costs={"b": 10})

    red, blue = model.predict({"x": ["red", "blue"]}, explain=True)

    assert (red["predicted"], red["because"]) == ("b", "the prior and the costs")
    assert (blue["predicted"], blue["because"]) == ("b", f"x +{math.log(7 / 4):.2f}")


def test_an_explanation_finds_its_runner_up_in_another_block(anywhere, monkeypatch):
    monkeypatch.setattr("sqlmine.classify.bayes.blocks._WIDEST", 2)
    samples = pd.DataFrame(
        {"x": ["red", "blue", "blue", "blue", "red", "red"], "y": list("aabbcc")}
    )

    [row] = anywhere.fit(NaiveBayes(), samples, label="y").predict({"x": ["red"]}, explain=True)

    assert (row["predicted"], row["because"]) == ("c", f"x +{math.log(0.75 / 0.5):.2f}")


def embeddings():
    """As one column of lists, and as a column for each number. One is a flag, one has a tail."""
    chance = np.random.default_rng(0)
    y = np.arange(90) % 3
    x = chance.normal(y[:, None], 2, (90, 4))
    x[:, 1], x[:, 2] = x[:, 1] > 1, np.exp(x[:, 2])
    others = {
        "a": chance.normal(y),
        "z": chance.choice(["u", "v"], 90),
        "g": y + np.arange(90) // 9,
    }
    apart = pd.DataFrame(x, columns=[f"v[{place}]" for place in range(1, 5)])
    return pd.DataFrame({"v": x.tolist(), **others, "y": y}), apart.assign(**others, y=y)


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_a_vector_is_so_many_numbers(anywhere, density, monkeypatch):
    monkeypatch.setattr("sqlmine.classify.bayes.fitting._COLUMNS_AT_ONCE", 3)
    answers = []
    for samples in embeddings():
        anywhere.fit(NaiveBayes(density=density), samples, label="y", group="g", save="m")
        predictions = anywhere.predict("m", samples, explain=True).to_pandas()
        answers.append((predictions.loc[:, "predicted":], anywhere.evaluate("m").confusion))

    pd.testing.assert_frame_equal(answers[0][0], answers[1][0])
    assert answers[0][1] == answers[1][1]


def test_the_macro_takes_vectors(db):
    db.load(embeddings()[0], table="t")

    model = db.fit(NaiveBayes(), "t", label="y", save="m")

    found, expected = db.sql("FROM m_predict('t')"), model.predict("t")
    pd.testing.assert_frame_equal(*(r.to_pandas().loc[:, "predicted":] for r in (found, expected)))


@pytest.mark.parametrize("spelling", ["true", "'True'", "1", "1.0"])
def test_the_macro_matches_a_category_by_value(db, spelling):
    db.fit(NaiveBayes(), COLOURS.assign(x=COLOURS.x == "red"), label="y", categories="x", save="m")
    db.sql(f"CREATE TABLE new AS SELECT {spelling} AS x")

    [row] = db.sql("FROM m_predict('new')")

    assert row["p_a"] == pytest.approx(25 / 32)


def test_a_saved_model_keeps_its_floor_and_its_grid(db, monkeypatch):
    samples = pd.DataFrame({"x": [1, 1, 1, 2, 4, 7, 500, 900], "y": list("aaabbbcc")})
    queries = {"x": [1.2, 1.7, 2.1, 30]}
    model = db.fit(NaiveBayes(density="kernel"), samples, label="y", save="m")
    expected = model.predict(queries).to_pandas()

    monkeypatch.setattr("sqlmine.classify.bayes.kernels._POINTS", 8)
    monkeypatch.setattr("sqlmine.classify.bayes.kernels._SILVERMAN_FACTOR", 9)
    monkeypatch.setattr("sqlmine.classify.bayes.tails.Sample.floor", 50)

    pd.testing.assert_frame_equal(db.predict("m", queries).to_pandas(), expected)


def test_the_sql_of_a_score_does_not_outgrow_the_classes(db):
    def length(classes):
        y = np.arange(4 * classes) % classes
        model = db.fit(NaiveBayes(), {"x": np.random.default_rng(0).normal(y), "y": y}, label="y")
        statements = []
        db.engine.show_sql = statements.append
        assert model.predict({"x": [-1.0]}).rows()[0]["predicted"] < 5
        return max(map(len, statements))

    assert length(640) < 5 * length(64)


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_predicting_leaves_no_table_behind(density):
    samples = embeddings()[0]
    with sqlmine.connect() as db:
        model = db.fit(NaiveBayes(density=density), samples, label="y")

        def tables_after(predictions):
            for _ in range(predictions):
                model.predict(samples[:1]).rows()
            return len(db.sql("FROM information_schema.tables").rows())

        assert tables_after(2) == tables_after(4)


@pytest.mark.parametrize("many_rows", [0, 100])
def test_joins_and_lines_score_and_skip_alike(anywhere, monkeypatch, caplog, many_rows):
    monkeypatch.setattr("sqlmine.classify.bayes.terms._MANY_ROWS", many_rows)
    model = anywhere.fit(NaiveBayes(text="note"), COLOURS.assign(on=1, note="hi"), label="y")

    rows = model.predict({"x": ["red", "green", None], "on": [1, 1, 0], "note": ["hi"] * 3})

    assert [row["p_a"] for row in rows] == pytest.approx([25 / 32, 5 / 7, 5 / 7])
    assert "Skipped 3 values" in caplog.text
