"""The figures of an evaluation, against scikit-learn's on the same probabilities."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import sqlmine
from sqlmine import KNN, NaiveBayes, Parzen
from sqlmine.samples import IRIS
from tests.store.test_format import unpacked

FIGURES = ["accuracy", "baseline", "balanced_accuracy", "auc", "brier", "average_precision"]


def blobs(shares, rows, seed=0):
    """Classes a, b, ... that overlap."""
    chance = np.random.default_rng(seed)
    number = chance.choice(len(shares), rows, p=shares)
    x, z = chance.normal(number, size=(2, rows))
    return pd.DataFrame({"x": x, "z": z, "y": np.array(list("abcd"))[number]})


def expected_figures(predictions, classes, rarer):
    actual, chances = predictions.y, predictions[[f"p_{each}" for each in classes]].to_numpy()
    is_rarer, of_rarer = actual == rarer, predictions.get(f"p_{rarer}")
    return {
        "accuracy": metrics.accuracy_score(actual, predictions.predicted),
        "baseline": actual.value_counts(normalize=True).max(),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, predictions.predicted),
        "auc": metrics.roc_auc_score(is_rarer, of_rarer)
        if rarer
        else metrics.roc_auc_score(actual, chances, multi_class="ovr"),
        "brier": metrics.brier_score_loss(is_rarer, of_rarer)
        if rarer
        else ((pd.get_dummies(actual).to_numpy() - chances) ** 2).sum(axis=1).mean(),
        "average_precision": rarer and metrics.average_precision_score(is_rarer, of_rarer),
    }


def figures_of(evaluation):
    return {name: getattr(evaluation, name) for name in FIGURES}


@pytest.mark.parametrize(
    ("method", "shares", "rarer"),
    [
        (KNN(4), [0.2, 0.8], "a"),
        (Parzen(0.5), [0.6, 0.3, 0.1], None),
        (NaiveBayes(), [0.9, 0.1], "b"),
    ],
)
def test_figures_on_a_test_source(anywhere, method, shares, rarer):
    model, tested = anywhere.fit(method, blobs(shares, 200), label="y"), blobs(shares, 300, seed=1)

    expected = expected_figures(model.predict(tested).to_pandas(), model.classes, rarer)

    assert figures_of(model.evaluate(tested)) == pytest.approx(expected)


def test_figures_by_leave_one_out(anywhere):
    """Equal rows are tested as one, and still count once each."""
    rows = blobs([0.7, 0.3], 60)
    rows = pd.concat([rows, rows[:20]], ignore_index=True)
    points, is_b = rows[["x", "z"]].to_numpy(), (rows.y == "b").to_numpy()
    votes = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 2) - np.eye(len(rows))
    p_b = (votes @ is_b / votes.sum(axis=1)).round(12)
    left_out = rows.assign(p_a=1 - p_b, p_b=p_b, predicted=np.where(p_b > 0.5, "b", "a"))

    evaluation = anywhere.fit(Parzen(1, scale="none"), rows, label="y").evaluate()

    assert figures_of(evaluation) == pytest.approx(expected_figures(left_out, "ab", "b"))


def test_curves_and_calibration(db):
    model, tested = db.fit(NaiveBayes(), blobs([0.8, 0.2], 200), label="y"), blobs([0.8, 0.2], 900)
    predictions = model.predict(tested).to_pandas()
    is_b = predictions.y == "b"

    evaluation = model.evaluate(tested)

    points = evaluation.curves["b"]
    assert 50 < len(points) <= 100
    assert (points[-1]["recall"], points[-1]["false_positive_rate"]) == (1, 1)
    for point in points:
        is_given = predictions.p_b >= point["threshold"]
        shares = is_given[~is_b].mean(), is_given[is_b].mean(), is_b[is_given].mean()
        assert list(point.values())[1:] == pytest.approx(shares)
    observed, probability = calibration_curve(is_b, predictions.p_b, n_bins=10)
    bins = pd.DataFrame(evaluation.calibration)
    assert [*bins.observed, *bins.probability] == pytest.approx([*observed, *probability])
    assert bins.rows.sum() == 900


def test_rows_with_no_class_no_label_or_an_unseen_one(anywhere):
    model = anywhere.fit(
        Parzen(1, kernel="rectangular", scale="none"),
        pd.DataFrame({"x": [0, 10], "y": ["a", "b"]}),
        label="y",
    )
    tested = pd.DataFrame({"x": [0, 10, 5, 0, 0], "y": ["a", "b", "b", "c", None]})

    evaluation = model.evaluate(tested)

    # The empty window at 5 gives even chances; the row of c is sure to be a.
    assert evaluation.brier == pytest.approx((0 + 0 + 0.25 + 1) / 4)
    assert evaluation.auc == pytest.approx((2.5 / 3 + 1) / 2)
    assert evaluation.balanced_accuracy == pytest.approx((1 + 0.5 + 0) / 3)


def test_one_class_alone_has_no_auc(db):
    evaluation = db.fit(KNN(3), IRIS, label="species").evaluate(IRIS, where="species = 'setosa'")

    assert (evaluation.auc, evaluation.curves, evaluation.baseline) == (None, {}, 1)
    assert json.loads(evaluation.to_json())["auc"] is None


@pytest.mark.parametrize("method", [KNN(), NaiveBayes()])
def test_a_saved_model_repeats_its_figures(anywhere, method):
    rows = blobs([0.7, 0.3], 80)
    unsaved = anywhere.fit(method, rows, label="y")
    anywhere.fit(method, rows, label="y", save="m")

    [shown], [printed] = anywhere.show("m"), unsaved.summary()
    saved, fresh = anywhere.evaluate("m"), unsaved.evaluate()

    assert {"baseline", "balanced_accuracy"} <= printed.keys()
    assert {name: shown[name] for name in printed} == printed
    assert figures_of(saved) == pytest.approx(figures_of(fresh))
    assert len(saved.curves["a"]) == len(fresh.curves["a"]) > 1


def test_a_bayes_model_of_the_first_format_has_the_figures_of_its_confusion(tmp_path):
    with sqlmine.connect(unpacked("duckdb", tmp_path)) as db:
        evaluation = db.evaluate("bayes")

    assert (evaluation.errors, evaluation.baseline) == (5, 12 / 30)
    assert (evaluation.auc, evaluation.brier, evaluation.curves) == (None, None, {})
