"""A label may be of any type that holds a single value."""

import json

import pytest

import sqlmine
from sqlmine import KNN, NaiveBayes, Parzen

LABELS = {
    "TIMESTAMP_NS": ("2024-01-01 00:00:00.000000001", "2024-01-01 00:00:00.000000002"),
    "TIME_NS": ("01:00:00.000000001", "01:00:00.000000002"),
    "DATE": ("9999-12-31", "infinity"),
    "TIMESTAMP": ("-infinity", "infinity"),
    "TIMESTAMPTZ": ("2024-01-01 00:00:00+00", "2024-01-02 00:00:00+00"),
    "TIMETZ": ("01:00:00+01", "00:00:00+00"),
    "INTERVAL": ("1 year", "365 days"),
    "BLOB": (r"\xFF", "a"),
    "BIT": ("01", "1"),
    "BOOLEAN": ("true", "false"),
    "FLOAT": ("0.1", "inf"),
    "DECIMAL(38, 2)": ("1.5", "2"),
    "ENUM('b', 'a')": ("b", "a"),
    "JSON": ('{"a":1}', "[1]"),
}
PAIRS = {kind: [f"'{text}'::{kind}" for text in pair] for kind, pair in LABELS.items()}
PAIRS["VARIANT"] = ["1::VARIANT", "[true]::VARIANT"]
PAIRS["UNION"] = ["1::UNION(n INT, b BOOL)", "true::UNION(n INT, b BOOL)"]
SAME = "y::TEXT = predicted::TEXT"


def rows(first, second):
    return f"""SELECT id * id / 9 + 9 * floor(id / 5) AS x,
               CASE WHEN id < 5 THEN {first} ELSE {second} END AS y
               FROM range(10) t(id)"""


def assert_labels_itself(db, table, method):
    db.fit(method, table, label="y", save="m")
    model = db.model("m")
    assert len(model.predict(table, explain=True).relation.filter(SAME)) == 10
    for evaluation in (model.evaluate(), model.evaluate(table)):
        confusion = json.loads(evaluation.to_json())["confusion"]
        assert [list(row.values()) for row in confusion.values()] == [[5, 0], [0, 5]]


@pytest.mark.parametrize("kind", PAIRS)
def test_each_type_comes_back_as_it_was_given(db, kind):
    db.sql(f"CREATE TABLE t AS {rows(*PAIRS[kind])}")

    assert_labels_itself(db, "t", NaiveBayes())
    assert len(db.sql(f"FROM m_predict('t') WHERE {SAME}")) == 10


def test_labels_that_python_cannot_tell_apart_are_text(db, tmp_path):
    pytest.importorskip("plotly")
    table = rows(*PAIRS["TIMESTAMP_NS"])

    assert_labels_itself(db, table, KNN())
    assert_labels_itself(db, table, Parzen())
    db.report("m", tmp_path / "m.html")

    assert db.model("m").classes == list(LABELS["TIMESTAMP_NS"])
    assert db.tune(KNN(), table, label="y").best["errors"] == 0
    assert LABELS["TIMESTAMP_NS"][1] in (tmp_path / "m.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("pair", [("[1]", "[2]"), ("{a: 1}", "{a: 2}"), ("(1, [2])", "(2, [3])")])
def test_a_label_of_several_values_is_refused(db, pair):
    with pytest.raises(sqlmine.Error, match="A label is a single value"):
        db.fit(KNN(k=1), rows(*pair), label="y")
    with pytest.raises(sqlmine.Error, match="A label is a single value"):
        db.fit(KNN(k=1), rows(1, 2), label="y").evaluate(rows(*pair))


def test_test_labels_are_matched_to_the_classes_of_training(anywhere, caplog):
    model = anywhere.fit(KNN(k=1), rows("'a'", "'b'"), label="y", ignore_case=True)
    tested = "SELECT * FROM (VALUES (0, 'A'), (0, 'b'), (0, 'new'), (0, ''), (0, NULL)) t(x, y)"

    evaluation = model.evaluate(tested)

    assert {actual: row["a"] for actual, row in evaluation.confusion.items()} == {
        "a": 1,
        "b": 1,
        "new": 1,
    }
    assert evaluation.rows()[0] == {
        "class": "a",
        "rows": 1,
        "precision": 1 / 3,
        "recall": 1,
        "f1": 0.5,
    }
    assert "Left out 2 rows with no label" in caplog.text


@pytest.mark.parametrize(
    ("trained", "tested"),
    [
        (("true", "false"), ("'True'", "'FALSE'")),
        (("'True'", "'False'"), ("1", "0")),
        (("'1.0'", "'2.0'"), ("1", "2")),
        (("1", "2"), ("'1.0'", "'2.00'")),
        (("'01'", "'02'"), ("1", "2")),
        (("'007'", "'7'"), ("'007'", "'7'")),
        (("DATE '2024-01-01'", "DATE '2024-01-02'"), ("'2024-01-01 00:00:00'", "'2024-01-02'")),
    ],
)
def test_test_labels_are_matched_by_their_value(db, caplog, trained, tested):
    evaluation = db.fit(KNN(k=1), rows(*trained), label="y").evaluate(rows(*tested))

    assert evaluation.accuracy == 1
    assert "never saw" not in caplog.text


def test_an_unseen_label_is_noted_with_the_nearest_spelling(db, caplog):
    db.fit(NaiveBayes(), rows("'no'", "'yes'"), label="y").evaluate(rows("'no.'", "'yes'"))

    assert 'never saw the label of 5 rows: "no."' in caplog.text
    assert 'Is "no." meant to be "no"?' in caplog.text


def labelled_by(label):
    return f"SELECT id % 7 AS x, {label} AS y FROM range(400) t(id)"


@pytest.mark.parametrize("label", ["8 + id % 65 / 10", "(8 + id % 65 / 10)::STRING"])
def test_a_measurement_is_no_label(anywhere, label):
    with pytest.raises(sqlmine.Error, match=r"65 different numbers.* a measurement"):
        anywhere.fit(KNN(k=1), labelled_by(label), label="y")
    assert (
        len(anywhere.fit(KNN(k=1), labelled_by(label), label="y", categories=["y"]).classes) == 65
    )


@pytest.mark.parametrize("label", ["id % 10 / 2", "(id % 100)::DOUBLE", "chr(65 + id::INT % 26)"])
def test_ratings_codes_and_letters_are_classes(db, caplog, label):
    db.fit(KNN(k=1), labelled_by(label), label="y")

    assert "measurement" not in caplog.text


def test_many_whole_numbers_with_rare_ones_get_a_note(db, caplog):
    db.fit(KNN(k=1), labelled_by("if(id = 0, 99, id % 60)"), label="y")

    assert "If it is a measurement" in caplog.text


@pytest.mark.parametrize("slip", ["no.", "ｎｏ"])
def test_a_label_that_is_nearly_another_is_noted(db, caplog, slip):
    db.fit("bayes", {"x": [1, 2, 3, 9], "y": ["no", "no", slip, "yes"]}, label="y")

    assert f'"no", "{slip}" as different classes' in caplog.text
