"""Tuning aims at what was asked for, and its figures are honest."""

from typing import get_args

import numpy as np
import pandas as pd
import pytest

import sqlmine
from sqlmine import KNN, Auto, NaiveBayes, Parzen
from sqlmine.options.classifiers import Kernel
from sqlmine.samples import IRIS
from tests.classify.test_figures import blobs

RARE = blobs([0.9, 0.1], 300)


def printed(model):
    [row] = model.summary()
    return row


def noise(seed, rows=60):
    features = np.random.default_rng(seed).normal(size=(rows, 3))
    return pd.DataFrame(features, columns=list("uvw")).assign(y=list("ab") * (rows // 2))


@pytest.mark.parametrize(("method", "seeds"), [(KNN(), 30), (Parzen(), 20), (Auto(), 10)])
def test_pure_noise_scores_about_its_baseline(db, method, seeds):
    rows = [printed(db.fit(method, noise(seed), label="y")) for seed in range(seeds)]

    assert np.mean([row["accuracy"] for row in rows]) == pytest.approx(0.5, abs=0.04)


def test_a_real_pattern_is_not_understated(db, caplog):
    model = db.fit(KNN(), blobs([0.5, 0.5], 1500), label="y")

    on_new_rows = model.evaluate(blobs([0.5, 0.5], 5000, seed=1)).accuracy

    assert printed(model)["accuracy"] == pytest.approx(on_new_rows, abs=0.02)
    assert printed(model)["accuracy"] < model.evaluate().accuracy
    assert f"Allowing for that, its accuracy is {printed(model)['accuracy']:.1%}" in caplog.text


@pytest.mark.parametrize("method", [KNN(), Auto()])
def test_the_order_of_rows_changes_no_figure(db, method):
    assert printed(db.fit(method, RARE, label="y")) == printed(
        db.fit(method, RARE[::-1], label="y")
    )


def test_knn_chooses_its_weighting_unless_it_is_given(db):
    rows, every = blobs([0.5, 0.5], 100, seed=2), KNN.specs()["weights"].choices
    fewest = {
        weights: db.tune("knn", rows, label="y", weights=weights).best["errors"]
        for weights in every
    }
    assert min(fewest.values()) < fewest["uniform"]

    assert db.fit(KNN(), rows, label="y").evaluate().errors == min(fewest.values())
    assert db.fit(KNN(weights="uniform"), rows, label="y").evaluate().errors == fewest["uniform"]
    assert db.fit("knn", rows, label="y", weights="uniform").method.weights == "uniform"
    assert db.fit(KNN(5), rows, label="y").method.weights == "uniform"


@pytest.mark.parametrize("method", [KNN(), KNN(weights="uniform"), KNN(weights="rank"), Auto()])
def test_refresh_chooses_again_what_was_chosen(db, method):
    db.load(RARE.assign(y=np.where((RARE.x > 0) == (RARE.z > 0), "a", "b")), table="t")
    before = db.fit(method, "t", label="y", costs={"b": 2}, save="m").method
    db.load(blobs([0.5, 0.5], 100, seed=2), table="t", replace=True)

    [refreshed] = db.refresh("m")

    fresh = db.fit(method, "t", label="y", costs={"b": 2})
    assert db.model("m").method == fresh.method != before
    assert refreshed["cost"] == printed(fresh)["cost"]


@pytest.mark.parametrize("method", [KNN, Parzen])
@pytest.mark.parametrize("goal", ["cost", "balanced_accuracy"])
def test_a_curve_is_judged_by_the_goal(db, method, goal):
    grid = {"k": "1:40:3"} if method is KNN else {"h": "0.02,0.05,0.2,0.5,1"}
    asked = {"costs": {"b": 9}} if goal == "cost" else {"prior": "uniform"}
    [parameter] = grid

    curve = db.tune(method(), RARE, label="y", **grid, **asked)

    fitted = [db.fit(method(row[parameter]), RARE, label="y", **asked).evaluate() for row in curve]
    figures = [getattr(each, goal) for each in fitted]
    assert [row[goal] for row in curve] == pytest.approx(figures)
    assert curve.best[goal] == pytest.approx((min if goal == "cost" else max)(figures))
    assert curve.best["errors"] > min(row["errors"] for row in curve)
    assert goal.replace("_", " ") in curve.text().splitlines()[-1]


@pytest.mark.parametrize("method", [KNN(), Parzen(), NaiveBayes(), Auto()])
def test_costs_find_a_rare_class(anywhere, method):
    tested = blobs([0.9, 0.1], 1000, seed=1)
    plain = anywhere.fit(method, RARE, label="y").evaluate(tested).confusion

    careful = anywhere.fit(method, RARE, label="y", costs={"b": 20}).evaluate(tested)

    missed = careful.confusion
    assert careful.cost == missed["a"]["b"] + 20 * missed["b"]["a"]
    assert careful.cost < 0.6 * (plain["a"]["b"] + 20 * plain["b"]["a"])


def customers(count=40):
    """Six rows that are nearly equal for each, and labels that mean nothing."""
    rows = noise(0, count).assign(customer_id=range(100, 100 + 3 * count, 3))
    rows = rows.loc[rows.index.repeat(6)].reset_index(drop=True)
    return rows.assign(u=rows.u + np.random.default_rng(1).normal(0, 0.01, len(rows)))


@pytest.mark.parametrize("group", ["customer_id", None])
@pytest.mark.parametrize("method", [KNN(), Parzen(), NaiveBayes(density="kernel"), Auto()])
def test_a_customer_does_not_vouch_for_itself(anywhere, method, group):
    model = anywhere.fit(method, customers(), label="y", group=group)

    assert "customer_id" not in model.features
    assert printed(model)["accuracy"] < 0.65


@pytest.mark.parametrize("name", ["customerid", "Customer", "patient_no", "AccountNumber"])
def test_a_key_is_known_by_its_usual_names(db, name):
    model = db.fit(KNN(1), customers().rename(columns={"customer_id": name}), label="y")

    assert name not in model.features
    assert printed(model)["accuracy"] < 0.65


@pytest.mark.parametrize(("name", "is_feature"), [("customer_id", False), ("store_id", True)])
def test_with_many_rows_each_only_people_are_groups(db, caplog, name, is_feature):
    rows = noise(0, 600).assign(**{name: np.arange(600) // 40})

    assert (name in db.fit(KNN(1), rows, label="y").features) == is_feature
    assert ("name it with --group" in caplog.text) == is_feature


@pytest.mark.parametrize(
    ("name", "values", "is_feature"),
    [
        ("created_at", 1_700_000_000 + 3600 * np.arange(60), False),
        ("OrderDate", 20200101 + np.arange(60) // 3, False),
        ("month", [f"2020-{1 + n // 5:02}" for n in range(60)], False),
        ("revenue", 1_700_000_000 + 3600 * np.arange(60), True),
        ("sales_to_date", 7 * np.arange(60), True),
    ],
)
def test_times_that_are_not_typed_as_such(db, name, values, is_feature):
    model = db.fit(KNN(1), noise(0).assign(**{name: values}), label="y")

    assert (name in model.features) == is_feature


def test_a_k_that_leaves_no_room_for_testing_is_explained(db, caplog):
    assert printed(db.fit(KNN(60), noise(0), label="y"))["accuracy"] is None
    assert "too few rows remain for --k" in caplog.text


@pytest.mark.parametrize(
    ("labels", "costs"),
    [
        ([False, True], {True: 5}),
        ([False, True], "TRUE=5"),
        ([0.0, 1.0], {1: 5}),
        (["<=50K", ">=50K"], [">=50K=5"]),
        (["no", "yes"], pd.Series({"Yes": 5, "no": 1})),
    ],
)
def test_a_cost_names_its_class_by_value(db, labels, costs):
    rows = pd.DataFrame({"x": [0, 1, 2, 9], "y": [labels[0]] * 3 + [labels[1]]})

    assert db.fit(KNN(1), rows, label="y", costs=costs).evaluate().cost == 5


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"c": 2}, '--cost names "c", but the classes are "a", "b"'),
        ("b", "Write --cost as CLASS=N"),
        (5, "Write --cost as CLASS=N"),
        ("b=much", '--cost of "b" must be a number'),
        ({"b": float("inf")}, "must be a number"),
        ({"b": 0}, "must be above 0"),
        ({"b": 1e300}, "must be from 1e-12 to 1e"),
        (["b=2", "B=3"], '"b" two costs'),
    ],
)
def test_a_bad_cost_is_refused(db, costs, message):
    for job in (db.fit, db.tune):
        with pytest.raises(sqlmine.Error, match=message):
            job("knn", RARE, label="y", costs=costs)


@pytest.mark.parametrize("method", [KNN(1), Parzen(0.2), NaiveBayes()])
def test_repeated_rows_get_the_figure_without_them(anywhere, caplog, method):
    distinct = anywhere.fit(method, RARE, label="y").evaluate().accuracy
    assert "repeated" not in caplog.text

    anywhere.fit(method, pd.concat([RARE, RARE[:100]]), label="y", save="m")
    anywhere.evaluate("m")

    expected = f"On its 300 distinct rows, the leave-one-out accuracy is {distinct:.1%}"
    assert caplog.text.count(f"100 repeated rows. {expected}") == 2


@pytest.mark.parametrize("method", [KNN(weights="uniform"), Parzen()])
def test_copies_do_not_fool_tuning(db, method):
    rows = blobs([0.5, 0.5], 400)

    doubled = db.fit(method, pd.concat([rows, rows]), label="y")

    assert doubled.evaluate(blobs([0.5, 0.5], 2000, seed=1)).accuracy > 0.71  # k = 1 has 0.67


def test_rows_that_repeat_by_chance_are_tuned_on(db):
    """The label is the parity of three flags, which only an exact match reveals."""
    flags = pd.DataFrame(np.random.default_rng(0).integers(2, size=(400, 3)), columns=list("uvw"))
    rows = flags.assign(y=flags.sum(axis=1) % 2)

    assert db.fit(Parzen(), rows, label="y").evaluate(rows).accuracy == 1


def test_different_cases_that_look_alike_are_not_called_repeats(db, caplog):
    chance = np.random.default_rng(0)
    rows = pd.DataFrame(chance.integers(4, size=(2000, 2)), columns=["u", "v"])

    printed(db.fit(KNN(), rows.assign(y=chance.random(2000) < rows.u / 4), label="y"))

    assert "repeated" not in caplog.text


def test_a_model_with_its_own_rows_outlives_their_table(db):
    db.load(IRIS)
    model = db.fit(KNN(7), "iris", label="species")
    db.sql("DROP TABLE iris")

    assert printed(model)["accuracy"] == 144 / 150


def test_auto_keeps_the_method_that_suits_the_data(anywhere):
    chance = np.random.default_rng(0)
    chequers = pd.DataFrame(chance.uniform(-1, 1, (200, 2)), columns=["u", "v"])
    spread = chance.choice([1, 2], 200)
    spreads = pd.DataFrame(chance.normal(size=(200, 12)) * spread[:, None]).add_prefix("x")

    near = anywhere.fit("auto", chequers.assign(y=chequers.u * chequers.v > 0), label="y")
    bayes = anywhere.fit("auto", spreads.assign(y=spread), label="y", save="m")

    assert isinstance(near.method, KNN | Parzen)
    assert isinstance(bayes.method, NaiveBayes)
    tried = anywhere.show("m").tried
    assert {row["method"] for row in tried} == {"knn", "parzen", "bayes"}
    assert printed(bayes)["accuracy"] <= tried[0]["accuracy"] == max(r["accuracy"] for r in tried)


def test_the_naive_bayes_that_auto_keeps_is_the_one_that_fit_gives(db):
    chance = np.random.default_rng(1)
    y = chance.choice([1, 2], 1000)
    rows = pd.DataFrame(chance.normal(size=(1000, 30)) + y[:, None] / 3).add_prefix("x")
    rows = rows.assign(flag=chance.binomial(1, y / 3), tail=chance.lognormal(y, 2), y=y)

    chosen = db.fit("auto", rows, label="y", save="chosen")
    named = db.fit(NaiveBayes(), rows, label="y")

    assert chosen.method == named.method
    expected = named.predict(rows).to_pandas()
    pd.testing.assert_frame_equal(db.predict("chosen", rows).to_pandas(), expected)


def test_auto_finds_the_scaling_and_notes_once(db, caplog):
    """Standard scaling would blow up the columns of faint noise."""
    faint = pd.DataFrame(np.random.default_rng(5).normal(0, 1e-3, (200, 8))).add_prefix("n")
    rows = faint.assign(x=np.linspace(0, 10, 200), y=np.arange(200) // 10 % 2)
    rows.loc[0, "n0"] = None

    assert db.fit("auto", rows, label="y").method.scale == "none"
    assert caplog.text.count("1 missing number") == 1


def test_auto_reads_text_with_naive_bayes(db):
    rows = pd.DataFrame(
        {"words": ["win cash", "win now", "lunch now", "lunch?"], "y": list("aabb")}
    )

    assert db.fit("auto", rows, label="y", text="words").method == NaiveBayes(text=("words",))


def test_the_commands(cli):
    options = ["--label", "species", "--cost", "virginica=3", "--cost", "setosa=2"]

    fitted = cli("fit", "auto", IRIS, *options, "--save", "best").stdout
    shown = cli("show", "best").stdout

    assert all(word in fitted for word in ["knn", "parzen", "density=kernel", "baseline", "cost"])
    assert fitted.split("Kept")[0] in shown


def test_the_type_of_a_kernel_names_them_all():
    assert set(get_args(Kernel)) == set(Parzen.specs()["kernel"].choices)
