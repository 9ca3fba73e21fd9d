"""Known results, and sensible ones by default, on public data sets."""

import re

import pandas as pd
import pytest

from sqlmine import KNN, NaiveBayes, Parzen


@pytest.mark.parametrize(("alpha", "wrong"), [(0, (29, 13)), (3, (30, 12))])
def test_bayes_on_house_votes(db, data, alpha, wrong):
    votes = data / "samples/housevotes84.csv"

    confusion = db.fit(NaiveBayes(alpha), votes, label="Class").evaluate(votes).confusion

    assert (confusion["democrat"]["republican"], confusion["republican"]["democrat"]) == wrong


def test_an_identifier_that_leaks_the_label_is_left_out(db, data, caplog):
    model = db.fit(KNN(), data / "samples/glass.csv", label="Type")

    assert "Id" not in model.features
    assert 'identifiers: "Id"' in caplog.text


@pytest.mark.parametrize(
    ("file", "label", "neighbours", "bayes"),
    [
        ("iris", "species", 0.94, 0.94),
        ("penguins", "species", 0.97, 0.96),
        ("housevotes84", "Class", 0.92, 0.89),
        ("glass", "Type", 0.68, 0.4),
        ("winequality-red", "quality", 0.6, 0.53),
        ("adult_train", "income", 0.81, 0.81),
        ("letter", "lettr", 0.94, 0.63),
        ("magic", "class", 0.82, 0.71),
        ("shuttle", "Class", 0.99, 0.89),
        ("skin", "class", 0.99, 0.91),
        ("covertype_50k", "Target", 0.82, 0.63),
    ],
)
def test_only_a_label_is_needed(db, data, file, label, neighbours, bayes):
    db.load(data / f"samples/{file}.csv", table="samples")

    for method, least in [(KNN(), neighbours), (Parzen(), neighbours), (NaiveBayes(), bayes)]:
        assert db.fit(method, "samples", label=label).summary().rows()[0]["accuracy"] >= least


def test_messages_need_only_their_text_column_named(db, data):
    model = db.fit(NaiveBayes(text=["text"]), data / "samples/sms_spam.csv", label="label")

    assert model.evaluate().accuracy > 0.98


def test_a_model_from_one_file_scores_another(db, data):
    model = db.fit(NaiveBayes(), data / "samples/adult_train.csv", label="income")

    assert model.evaluate(data / "samples/adult_test.csv").accuracy > 0.81


def test_the_repeated_wines_are_noted_and_do_not_choose_k(db, data, caplog):
    wines = data / "samples/winequality-red.csv"

    [nearest] = db.fit(KNN(1), wines, label="quality").summary()

    assert nearest["accuracy"] == pytest.approx(0.66, abs=0.01)
    assert re.search(r"240 repeated rows\. On its 1,359 distinct rows.* is 5[12]\.\d%", caplog.text)
    assert db.fit(KNN(weights="uniform"), wines, label="quality").method.k > 5


@pytest.fixture(scope="module")
def few_rich(data):
    """Training and test rows of the census, with 2% in the rarer class."""
    adults = pd.read_csv(data / "samples/adult_train.csv")
    poor, rich = (rows for _, rows in adults.groupby("income"))
    return pd.concat([poor[:4900], rich[:100]]), pd.concat([poor[-4900:], rich[-100:]])


def test_a_rare_class_shows_in_the_figures(db, few_rich):
    [summary] = db.fit(KNN(), few_rich[0], label="income").summary()

    assert summary["baseline"] == 0.98
    assert summary["accuracy"] == pytest.approx(0.98, abs=0.005)
    assert summary["balanced_accuracy"] < 0.65


@pytest.mark.parametrize("method", [KNN, Parzen])
def test_tuning_does_not_undo_equal_priors(db, few_rich, method):
    training, tested = few_rich

    evaluation = db.fit(method(prior="uniform"), training, label="income").evaluate(tested)

    assert evaluation.classes[1]["recall"] > 0.7
    assert evaluation.balanced_accuracy > 0.77
