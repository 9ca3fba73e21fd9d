"""Known results, and sensible ones by default, on public data sets."""

import pytest

from sqlmine import KNN, NaiveBayes, Parzen


@pytest.mark.parametrize(("alpha", "wrong"), [(0, (29, 13)), (3, (30, 12))])
def test_bayes_on_house_votes(db, data, alpha, wrong):
    votes = data / "samples/housevotes84.csv"

    confusion = db.fit(NaiveBayes(alpha), votes, label="Class").evaluate(votes).confusion

    assert (confusion["democrat"]["republican"], confusion["republican"]["democrat"]) == wrong


@pytest.mark.parametrize(
    ("file", "label", "accuracy"), [("covertype_50k", "Target", 0.65), ("shuttle", "Class", 0.91)]
)
def test_the_variance_floor_keeps_bayes_useful(db, data, file, label, accuracy):
    model = db.fit(NaiveBayes(), data / f"samples/{file}.csv", label=label)

    assert model.evaluate().accuracy == pytest.approx(accuracy, abs=0.015)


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
