"""No outlier or heavy tail ruins a model, with either density."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_iris
from sklearn.naive_bayes import GaussianNB

import sqlmine
from sqlmine import NaiveBayes
from sqlmine.samples import IRIS

pytestmark = pytest.mark.parametrize("density", ["gaussian", "kernel"])

# From a generator, a column of classes (0, 1, 2) and normal noise; and the least accuracy.
SHAPES = {
    "log-normal": (lambda chance, y, z: np.exp(2 * (z + 1.5 * y)), 0.82),
    "log-normal of both signs": (
        lambda chance, y, z: np.sign(z[::-1]) * np.exp(2 * z + 3 * y),
        0.8,
    ),
    "Cauchy": (lambda chance, y, z: chance.standard_cauchy(z.shape) + 3 * y, 0.7),
    "a code for unknown": (lambda chance, y, z: np.where(z[::-1] > 1.6, -9999, z + 2 * y), 0.9),
    "classes of different widths": (lambda chance, y, z: z * 100.0**y, 0.98),
    "one class far away": (lambda chance, y, z: z / 5 + np.array([1, 2, 1e12])[y], 0.99),
    "tails that tell the class": (lambda chance, y, z: z * np.where(z[::-1] > 1, 100.0**y, 1), 0.5),
}


def table(x, y):
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def wild_iris(row, value=9999):
    x, y = load_iris(return_X_y=True)
    x[row, 2:] = value
    return x, y


@pytest.mark.parametrize(("row", "value"), [(0, 9999), (70, 9999), (120, -1e90)])
def test_one_wild_row_costs_iris_nothing(anywhere, density, row, value):
    samples = table(*wild_iris(row, value))

    model = anywhere.fit(NaiveBayes(density=density), samples, label="y")

    assert model.evaluate().accuracy > 0.94
    assert model.evaluate(table(*load_iris(return_X_y=True))).accuracy > 0.95


@pytest.mark.parametrize("shape", SHAPES)
def test_it_keeps_up_with_scikit_learn_or_does_far_better(db, density, shape):
    make, least = SHAPES[shape]
    chance = np.random.default_rng(1)
    y = chance.integers(3, size=3000)
    x = make(chance, y[:, None], chance.normal(size=(3000, 3)))
    peer = GaussianNB().fit(x[:1500], y[:1500]).score(x[1500:], y[1500:])

    model = db.fit(NaiveBayes(density=density), table(x, y)[:1500], label="y")

    assert model.evaluate(table(x, y)[1500:]).accuracy >= max(least, peer - 0.01)


def test_pixels_that_a_digit_never_uses_do_not_rule_it_out(db, density):
    samples = table(*load_digits(return_X_y=True))

    model = db.fit(NaiveBayes(density=density), samples[::2], label="y")

    assert model.evaluate(samples[1::2]).accuracy > 0.88


def test_a_wild_value_is_found_though_no_sample_holds_it(db, density, monkeypatch, caplog):
    for name, rows in {"_FIRST_ROWS": 50, "_SAMPLE_ROWS": 100, "_LEAST_OF_A_CLASS": 30}.items():
        monkeypatch.setattr(f"sqlmine.classify.bayes.numbers.{name}", rows)
    y = np.arange(3000) % 2
    x = np.random.default_rng(0).normal(4 * y)
    x[2000] = 1e7

    model = db.fit(NaiveBayes(density=density), table(x, y), label="y")

    assert 'Skipped 1 value of "x0"' in caplog.text
    assert model.evaluate().accuracy > 0.96


def test_a_rare_class_far_away_is_not_taken_for_wild(db, density):
    y = np.r_[np.arange(400) % 2, [2] * 4]
    x = np.random.default_rng(0).normal(np.array([0, 5, 1e4])[y])
    x[0] = -1e6

    model = db.fit(NaiveBayes(density=density), table(x, y), label="y")

    predictions = model.predict({"x0": [0.0, 5.0, 1e4]})
    assert [row["predicted"] for row in predictions] == [0, 1, 2]


def test_scales_are_noted_and_saved_and_the_macro_has_them(db, density, caplog):
    x, y = wild_iris(70)
    amount = np.exp(3 * np.random.default_rng(1).normal(y))
    db.load(table(x, y).assign(amount=amount), table="t")

    expected = db.fit(NaiveBayes(density=density), "t", label="y", save="m").predict("t")

    assert 'logarithmic scale for the long tail of "amount".' in caplog.text
    assert 'Skipped 2 values of "x2", "x3"' in caplog.text
    for result in (db.predict("m", "t"), db.sql("FROM m_predict('t')")):
        pd.testing.assert_frame_equal(result.to_pandas(), expected.to_pandas())


def test_infinity_is_refused_and_not_skipped_as_wild(db, density):
    model = db.fit(NaiveBayes(density=density), table(*wild_iris(70)), label="y")

    with pytest.raises(sqlmine.Error, match='"x2" holds infinity'):
        model.predict(table(*wild_iris(0, np.inf)))


def test_a_curve_is_in_the_numbers_own_units(db, density):
    y = np.arange(2000) % 2
    x = np.exp(np.random.default_rng(0).normal(8 + 4 * y, 1.5))
    classifier = db.fit(NaiveBayes(density=density), table(x, y), label="y")._classifier

    values, heights = classifier.curve(0, 1)

    assert np.log(values[heights.argmax()]) == pytest.approx(12, abs=0.6)
    scaled = classifier.numbers[0].scale.applied(values)
    assert np.sum(np.diff(scaled) * heights[1:]) == pytest.approx(1, abs=0.01)


def test_a_wild_value_in_a_new_row_is_skipped_though_training_had_none(db, density):
    db.load(IRIS)
    model = db.fit(NaiveBayes(density=density), "iris", label="species", save="m")
    for name, value in [("wild", "9999"), ("gaps", "NULL")]:
        db.sql(
            f"CREATE VIEW {name} AS SELECT * REPLACE ({value}::DOUBLE AS petal_length) FROM iris"
        )

    expected = pytest.approx([row["p_setosa"] for row in model.predict("gaps")])

    assert [row["p_setosa"] for row in model.predict("wild")] == expected
    assert [row["p_setosa"] for row in db.sql("FROM m_predict('wild')")] == expected
