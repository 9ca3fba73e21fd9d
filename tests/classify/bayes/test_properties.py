"""Random tables against brute force, and leaving rows out against refitting."""

import random
from statistics import pstdev

import numpy as np
import pandas as pd
import pytest

from sqlmine import NaiveBayes
from tests.classify.bayes import oracle, tables
from tests.conftest import EXAMPLES


@pytest.fixture(params=[32, 2], ids=["one block", "blocks"])
def blocks(request, monkeypatch):
    """Three classes in blocks of two leave a spare slot."""
    monkeypatch.setattr("sqlmine.classify.bayes.blocks._WIDEST", request.param)


def random_labels(chance, size):
    return ["a", "b", "c", *(chance.choice("aabc") for _ in range(size - 3))]


@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_scores_agree_with_brute_force_and_leaving_out_with_refitting(anywhere, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr("sqlmine.classify.bayes.blocks._WIDEST", chance.choice([2, 32]))
    monkeypatch.setattr("sqlmine.classify.bayes.terms._MOST_WRITTEN_OUT", chance.choice([0, 200]))
    monkeypatch.setattr("sqlmine.classify.bayes.terms._MANY_ROWS", seed % 3 * 10)
    names, size = chance.sample(list(tables.COLUMNS), chance.randint(2, 5)), chance.choice([8, 40])
    rows, labels = tables.made_up(chance, names, size), random_labels(chance, size)
    queries = tables.made_up(chance, names, 10) + rows[:3]
    alpha, prior = chance.choice([0.5, 1, 3]), chance.choice(["empirical", "uniform"])
    costs = chance.choice([None, [1, 2.5, 7]])
    groups = [n % 3 + chance.randrange(4) if seed % 2 else n for n in range(size)]
    likelihoods = tables.likelihoods(names, rows, alpha)

    model = anywhere.fit(
        NaiveBayes(alpha, text=[name for name in names if name == "note"], prior=prior),
        tables.frame(names, rows, y=labels, g=groups),
        label="y",
        features=names,
        group="g" if seed % 2 else None,
        costs=dict(zip("abc", costs, strict=True)) if costs else None,
    )

    expected = [oracle.shares(rows, labels, query, likelihoods, prior=prior) for query in queries]
    predictions = model.predict(tables.frame(names, queries), explain=True).rows()
    tables.assert_predictions(predictions, expected, costs=costs)
    refitted = oracle.refitted(rows, labels, groups, likelihoods, prior=prior)
    tables.assert_held_out(model, refitted, costs)


@pytest.mark.usefixtures("blocks")
@pytest.mark.parametrize("group", [None, "g"])
def test_every_kind_of_feature_is_left_out_at_once(anywhere, group):
    """Class c is one group, and one group has all of class b's values of `gaps`."""
    chance, names = random.Random(0), list(tables.COLUMNS)
    rows, labels = tables.made_up(chance, names, 30), list("ab" * 13 + "cccc")
    groups = [n // 4 if n < 26 else 9 for n in range(30)]
    gaps = names.index("gaps")
    for n in range(5, 26, 2):
        rows[n] = (*rows[n][:gaps], None, *rows[n][gaps + 1 :])
    table = tables.frame(names, rows, y=labels, g=groups)

    model = anywhere.fit(NaiveBayes(text="note"), table, label="y", features=names, group=group)

    folds, likelihoods = groups if group else range(30), tables.likelihoods(names, rows)
    tables.assert_held_out(model, oracle.refitted(rows, labels, folds, likelihoods))


@pytest.mark.usefixtures("blocks")
@pytest.mark.parametrize("group", [None, "g"])
def test_a_kernel_density_agrees_with_summing_the_kernels(anywhere, group):
    chance = random.Random(0)
    humps = {"a": [0, 6], "b": [2.5], "c": [4, 9]}
    labels, groups = random_labels(chance, 60), [chance.randrange(8) for _ in range(60)]
    rows = [(chance.gauss(chance.choice(humps[label]), 0.8),) for label in labels]
    queries = [(n / 2,) for n in range(-2, 21)]
    by_class = {c: [x for (x,), y in zip(rows, labels, strict=True) if y == c] for c in humps}
    kernels = [oracle.kernel({c: 1.06 * pstdev(x) * len(x) ** -0.2 for c, x in by_class.items()})]
    table = tables.frame(["x"], rows, y=labels, g=groups)

    model = anywhere.fit(NaiveBayes(density="kernel"), table, label="y", features="x", group=group)

    predicted = model.predict(tables.frame(["x"], queries)).to_pandas()[["p_a", "p_b", "p_c"]]
    expected = [oracle.shares(rows, labels, query, kernels) for query in queries]
    refitted = oracle.refitted(rows, labels, groups if group else range(60), kernels)
    # Values are rounded to a grid.
    np.testing.assert_allclose(predicted, expected, atol=0.02)
    np.testing.assert_allclose(np.array(tables.held_out(model))[:, 1:], refitted, atol=0.02)


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_a_group_is_not_recognised_by_its_own_rows(db, density):
    """Each customer's rows are nearly equal, and the labels are random."""
    chance = np.random.default_rng(0)
    customer = np.repeat(np.arange(60), 6)
    x = chance.normal(size=(60, 30))[customer] + chance.normal(0, 0.01, (360, 30))
    table = pd.DataFrame(x).add_prefix("x").assign(y=customer % 2, who=customer)
    method = NaiveBayes(density=density)

    by_row = db.fit(method, table, label="y", exclude_columns="who").evaluate().accuracy
    by_group = db.fit(method, table, label="y", group="who").evaluate().accuracy

    assert by_group < 0.6 < by_row - 0.05


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_the_order_of_rows_and_columns_changes_nothing(db, monkeypatch, density):
    monkeypatch.setattr("sqlmine.classify.bayes.numbers._FIRST_ROWS", 50)
    chance, names = random.Random(1), ["tied", "gaps", "colour", "offset"]
    table = tables.frame(names, tables.made_up(chance, names, 400), y=random_labels(chance, 400))
    table["amount"] = [chance.lognormvariate(2 * (y == "a"), 2) for y in table.y]
    table.loc[399, "gaps"] = 1e6
    shuffled = table.sample(frac=1, random_state=1)[table.columns[::-1]]

    first, second = (
        db.fit(NaiveBayes(density=density), each, label="y").predict(table).to_pandas()
        for each in (table, shuffled)
    )

    pd.testing.assert_frame_equal(first, second, atol=1e-9)


def test_many_classes_and_features_equal_scikit_learn(db):
    from sklearn.naive_bayes import GaussianNB

    chance = np.random.default_rng(0)
    y = chance.integers(41, size=1000)
    x = chance.normal(0, 0.5, (41, 35))[y] + chance.normal(size=(len(y), 35))
    db.load(pd.DataFrame(x).add_prefix("x").assign(y=y), table="samples")
    expected = GaussianNB(var_smoothing=0).fit(x, y).predict_proba(x)

    db.fit(NaiveBayes(), "samples", label="y", save="wide")

    for result in (db.predict("wide", "samples"), db.sql("FROM wide_predict('samples')")):
        np.testing.assert_allclose(result.to_pandas().filter(like="p_"), expected, 1e-6, 1e-12)


def test_fitting_looks_past_the_first_rows(db, monkeypatch):
    """There, `late` is missing and `mostly` seems to be a flag."""
    monkeypatch.setattr("sqlmine.classify.bayes.numbers._FIRST_ROWS", 20)
    chance, names = random.Random(0), ["late", "mostly"]
    rows = [(None, float(n % 2)) for n in range(25)]
    rows += [(1.7e9 + 100 * chance.random(), 3 * chance.random()) for _ in range(20)]
    labels = random_labels(chance, len(rows))

    model = db.fit(NaiveBayes(), tables.frame(names, rows, y=labels), label="y")

    expected = [oracle.shares(rows, labels, q, tables.likelihoods(names, rows)) for q in rows[-3:]]
    tables.assert_predictions(model.predict(tables.frame(names, rows[-3:])).rows(), expected)
