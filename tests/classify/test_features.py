"""How a classifier reads its rows: ids, groups, lists of numbers, categories and defaults."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import sqlmine
from sqlmine import KNN, NaiveBayes, Parzen
from sqlmine.classify.plain import plain_row
from sqlmine.classify.samples import Training
from sqlmine.classify.schema import Schema
from sqlmine.options.classifiers import FitOptions

TEXTS = ["True", "FALSE", "1", "1.0", "-0.0", "007", "2.50", "1E5", "1e-05", "1e400", "red", ""]
TEXTS += ["9" * 25, "10.00", "100", "2024-01-31T00:00", "2024-01-31 10:00:00", "1\n", "٣", "falſe"]
METHODS = [KNN(k=1), Parzen(h=0.1), NaiveBayes()]


def training_rows(db, source, **options):
    """The schema, and the rows as every method is given them."""
    with db.engine.job():
        training = Training.read(db.store, source, FitOptions.of({"label": "y", **options}))
        rows = training.rows(db.engine, numbered=True).select("*", "ORDER BY number")
        names = list(db.engine.columns(rows))
        return training.schema(), pd.DataFrame(db.engine.rows(rows.query), columns=names)


def test_an_id_keeps_its_type_and_a_row_with_no_group_is_alone(anywhere):
    source = """SELECT * FROM (VALUES (7, 'ann', 1.5, 'a'), (5, 'bob', 2.5, 'b'),
                (9, 'ann', 1.5, 'b'), (1, NULL, 0.5, 'a'), (2, '', 0.5, 'a')) t(n, who, x, y)"""

    schema, rows = training_rows(anywhere, source, id="n", group="who")

    assert (schema.names, schema.id, schema.group) == (["x"], "n", "who")
    assert list(rows["id"]) == [7, 5, 9, 1, 2]
    assert list(pd.factorize(rows["grp"])[0]) == [0, 1, 0, 2, 3]


def test_a_list_of_numbers_is_one_feature(anywhere):
    vectors = [[1.0, 2.5], None, [-3.0, 4e-5]]
    texts = ["[1, 2.5]", "", "[-3.  4e-05]"]
    source = pd.DataFrame({"a": vectors, "b": texts, "c": [[1, 2, 3]] * 3, "y": list("pqq")})

    schema, rows = training_rows(anywhere, source)

    assert set(schema.features.values()) == {"vector"}
    assert schema.widths == {"a": 2, "b": 2, "c": 3}
    assert list(rows["f0"]) == list(rows["f1"]) == vectors
    assert repr(rows["f2"][0]) == "[1.0, 2.0, 3.0]"


@pytest.mark.parametrize("form", ["truth", "value", 3, None])
def test_python_and_sql_spell_a_category_alike(anywhere, form):
    chance = np.random.default_rng(0)
    # Above 1e16, Java 17 writes some doubles with a needless last digit.
    fractions = [*(chance.normal(size=200) * 10.0 ** chance.integers(-30, 15, 200)), 1, -0.0, 1e16]
    schema = Schema("y", {"c": "category"}, False, forms={"c": form} if form else {})
    engine = anywhere.engine
    columns = [TEXTS, [True, False], [0, 1, -20, 2**62], list(map(float, fractions))]

    for values in columns if isinstance(form, str) else columns[:3]:
        with engine.job():
            rows = engine.register(pd.DataFrame({"c": values, "n": range(len(values))}))
            sql = engine.macro("classify/_categories", "category")("c", form)
            spelt = engine.rows(rows.select(sql, "ORDER BY n").query)
        assert [plain_row(schema, {"c": value}) for value in values] == list(map(list, spelt))


def test_a_plain_row_is_read_as_the_full_reader_reads_it(db):
    table = pd.DataFrame({"b": [True, False], "v": [[1.0, 2], [0.5, 3]], "x": [1, 2], "y": [0, 1]})
    schema, rows = training_rows(db, table)
    row = {"b": 1, "v": [1.0, 2.0], "x": 1}

    flag, vector, number = plain_row(schema, row)

    assert [flag, list(vector), number] == list(rows.loc[0, ["f0", "f1", "f2"]])
    assert plain_row(schema, {"b": None, "v": None, "x": float("nan")}) == [None] * 3
    odd = [{"x": "1,5"}, {"x": float("inf")}, {"v": [1.0]}, {"v": [1.0, np.nan]}, {"b": Decimal(1)}]
    assert [plain_row(schema, row | each) for each in odd] == [None] * len(odd)
    assert plain_row(schema, {"x": 1}) is None


def written(folder, text, name="rows.csv"):
    path = folder / name
    path.write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
    return path


def predicted(model, source):
    return [row["predicted"] for row in model.predict(source).rows()]


def customers(each=6, count=20):
    """Near-equal rows for each customer."""
    number = np.repeat(np.arange(count), each)
    x = number % 7 + np.arange(each * count) / 1e4
    return pd.DataFrame({"customer_id": number * 3, "x": x, "y": number % 2})


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"id": "twice"}, '"twice" is "4" in both row 1 and row 3'),
        ({"id": "gap"}, '"gap" is missing in row 2'),
        ({"group": "same"}, 'only one group: "same" is "s"'),
        ({"group": "y"}, "is the label, so it cannot be the group"),
        ({"group": "twice", "features": ["twice"]}, "is the group, so it cannot be a feature"),
    ],
)
def test_a_bad_id_or_group_is_refused(anywhere, options, complaint):
    source = """SELECT * FROM (VALUES (4, 'p', 's', 'a'), (5, '', 's', 'b'), (4, 'q', 's', 'b'))
                t(twice, gap, same, y)"""

    with pytest.raises(sqlmine.Error, match=complaint):
        anywhere.fit(KNN(k=1), source, label="y", **options)


def test_the_default_id_is_an_identifier_with_no_gap_or_repeat(db):
    table = customers().drop(columns="customer_id")
    names = [f"name {number}" for number in range(120)]

    assert training_rows(db, table)[0].id is None
    assert training_rows(db, table.assign(who=names))[0].id == "who"
    assert training_rows(db, table.assign(who=names, row_id=range(120)))[0].id == "row_id"
    assert training_rows(db, table.assign(who=["", *names[1:]]))[0].id is None
    assert training_rows(db, table.assign(who=[names[1], *names[1:]]))[0].id is None


@pytest.mark.parametrize("as_cell", [np.array, list, tuple, lambda row: tuple(row.tolist())])
def test_lists_are_read_however_pandas_wrote_them(db, tmp_path, as_cell):
    points = np.random.default_rng(0).integers(-99, 99, (30, 3)) / 4
    rows = pd.DataFrame({"e": list(points), "y": np.arange(30) % 2})
    rows.assign(e=list(map(as_cell, points))).to_csv(tmp_path / "e.csv", index=False)

    from_file, from_frame = (db.fit(KNN(k=3), e, label="y") for e in (tmp_path / "e.csv", rows))

    assert from_file.neighbours(rows).rows() == from_frame.neighbours(rows).rows()


def test_a_matrix_in_each_cell_is_refused_by_its_column(db):
    rows = pd.DataFrame({"e": list(np.ones((4, 2, 3))), "y": list("abab")})

    with pytest.raises(sqlmine.Error, match=r'"e" is a DOUBLE\[\]\[\]'):
        db.fit(KNN(k=1), rows, label="y")


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ("[1]", "has 1 number in row 2, but most rows have 2"),
        ("[]", "has 0 numbers in row 2"),
        ("[1, NULL]", "holds a gap.* in row 2"),
        ("[1, 'nan'::FLOAT]", "holds NaN inside its list in row 2"),
        ("[1, '-inf'::DOUBLE]", "holds infinity inside its list in row 2"),
        ("[1, 1e200]", "too large to compute with, inside its list in row 2"),
    ],
)
def test_a_bad_list_is_refused_by_its_row(anywhere, second, complaint):
    lists = ["array(1, 2)", f"array({second[1:-1]})", "array(3, 4)"]
    if anywhere.engine.dialect == "duckdb":
        lists = ["[1, 2]", second, "[3, 4]"]
    rows = ", ".join(f"({each}, {number % 2})" for number, each in enumerate(lists))

    with pytest.raises(sqlmine.Error, match=complaint):
        training_rows(anywhere, f"SELECT * FROM (VALUES {rows}) t(v, y)")


@pytest.mark.parametrize("cell", ["[3, x]", "[3,, 4]", "[3, nan]", "[3]", "none at all"])
def test_a_bad_list_in_a_file_is_refused_by_its_row(db, tmp_path, cell):
    path = written(tmp_path, f'v,y / "[1, 2]",a / "[2, 2]",b / "{cell}",b')

    with pytest.raises(sqlmine.Error, match=r'Column "v" .* in row 3'):
        training_rows(db, path)


def test_a_float_whose_square_overflows_is_no_fault(db):
    source = "FROM (VALUES ([1e30, 1]::FLOAT[2], 'a'), ([0, 1]::FLOAT[2], 'b')) t(v, y)"

    assert training_rows(db, source)[0].widths == {"v": 2}


DAY = datetime.date(2024, 1, 31)
SAME_VALUES = {
    "truth": [[True, False], ["True", "False"], ["TRUE", "false"], [1, 0], [1.0, 0.0], ["1", "0"]],
    "whole": [[1.0, 20.0], [1, 20], ["1.00", "2E1"], [Decimal("1.0"), Decimal("20.0")]],
    "fraction": [[0.5, 1e-5], ["0.50", "0.00001"], [Decimal("0.50000"), Decimal("0.00001")]],
    "date": [
        [DAY, DAY.replace(day=1)],
        pd.to_datetime(["2024-01-31", "2024-01-01"]),
        ["2024-01-31T00:00:00", "2024-01-01"],
    ],
}


@pytest.mark.parametrize("kind", SAME_VALUES)
def test_a_category_is_matched_by_its_value(db, tmp_path, caplog, kind):
    spellings = SAME_VALUES[kind]
    for number, trained in enumerate(spellings):
        table = pd.DataFrame({"c": trained, "y": ["b", "a"]})
        model = db.fit(METHODS[number % 3], table, label="y", categories=["c"], save="m")
        for given in spellings:
            assert predicted(model, pd.DataFrame({"c": given})) == ["b", "a"]
        in_a_file = written(tmp_path, " / ".join(["c", *map(str, spellings[number - 1])]))
        assert predicted(db.model("m"), in_a_file) == ["b", "a"]
    assert "not seen" not in caplog.text


@pytest.mark.parametrize("pair", [("007", "7"), ("1.10", "1.1"), ("true", "1"), ("True", "true")])
def test_values_that_training_kept_apart_stay_apart(db, pair):
    table = pd.DataFrame({"c": pair, "y": ["b", "a"]})

    assert predicted(db.fit(KNN(k=1), table, label="y", categories=["c"]), table) == ["b", "a"]


def test_a_code_is_matched_though_a_frame_dropped_its_zeros(db, tmp_path):
    path = written(tmp_path, "zip,y / 02134,b / 10001,a / 00501,c")

    assert predicted(db.fit(KNN(k=1), path, label="y"), pd.read_csv(path)) == ["b", "a", "c"]


def test_truth_values_serve_for_a_number_that_is_0_or_1(db):
    model = db.fit(KNN(k=1), {"c": [1, 0], "y": ["b", "a"]}, label="y")

    assert predicted(model, {"c": [True, False]}) == ["b", "a"]


def test_a_column_with_no_value_at_all_is_missing(anywhere):
    table = {"c": [True, False], "x": [0.5, 9], "z": [1, 2], "y": ["b", "a"]}
    model = anywhere.fit(KNN(k=1), table, label="y")

    assert predicted(model, {"c": None, "x": None, "z": 1}) == ["b"]
    assert predicted(model, "SELECT NULL AS c, NULL AS x, 2 AS z") == ["a"]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_unseen_categories_are_noted_with_the_nearest_spelling(anywhere, caplog, method):
    model = anywhere.fit(method, {"c": ["red", "blue"], "y": ["a", "b"]}, label="y")

    model.predict({"c": ["Red", "blue", "Red", "mauve", None]})

    assert '"c" holds "Red" and 1 other value, not seen in training, in 3 rows' in caplog.text
    assert 'Is "Red" meant to be "red"?' in caplog.text


def test_a_wide_table_keeps_its_gaps_and_notes_the_right_column(anywhere, caplog):
    words = {f"w{number:03}": ["p", "q", "q"] for number in range(60)}
    numbers = {f"n{number:03}": [0.5, 1.5, 2.5] for number in range(60)}
    table = pd.DataFrame({**words, **numbers, "y": list("abb")}).assign(w007=["", "q", "p"])
    anywhere.load(table, table="wide", replace=True)
    source = "SELECT *, CASE WHEN y = 'a' THEN 'nan'::DOUBLE ELSE 1 END AS a FROM wide"

    _, rows = training_rows(anywhere, source)
    anywhere.fit(KNN(k=1), table, label="y").predict(table.assign(w031="new"))

    assert list(rows.columns[rows.isna().any()]) == ["f0", "f68"]
    assert '"w031" holds "new"' in caplog.text


def test_a_model_remembers_how_its_file_wrote_numbers(db, tmp_path):
    trained = written(tmp_path, "v;y / 1,5;lo / 2,5;lo / 1.200,5;hi / 1.300,5;hi")
    db.fit(KNN(k=1), trained, label="y", save="m")
    model = db.model("m")

    assert predicted(model, written(tmp_path, "v;id / 1.250;1", "new.csv")) == ["hi"]
    assert predicted(model, {"v": "1.250"}) == ["hi"]
    assert predicted(model, written(tmp_path, "v;id / 1.25;1", "plain.csv")) == ["lo"]


@pytest.mark.parametrize("read", [str, pd.read_csv])
def test_a_model_remembers_how_its_source_wrote_dates(anywhere, tmp_path, read):
    trained = written(tmp_path, "d,y / 31/01/2024,winter / 30/06/2024,summer")
    model = anywhere.fit(KNN(k=1), read(trained), label="y", features=["d"])

    assert predicted(model, written(tmp_path, "d,id / 01/07/2024,1", "new.csv")) == ["summer"]
    assert predicted(model, [{"d": "07/01/2024"}]) == ["winter"]


def test_dates_and_times_are_features_only_if_asked_for(db, caplog):
    source = """SELECT x, x % 2 AS y, DATE '2024-01-01' + x::INT AS created,
                created::TEXT AS written, created::TIMESTAMPTZ AS seen, TIME '10:00' AS clock
                FROM range(6) t(x)"""

    assert db.fit(KNN(k=1), source, label="y").features == ["x"]
    assert 'beyond them: "created", "written", "seen", "clock"' in caplog.text
    assert db.fit(KNN(k=1), source, label="y", features=["created"]).features == ["created"]
    assert db.fit(KNN(k=1), source, label="y", categories=["clock"]).features == ["clock", "x"]


def test_row_numbers_with_no_name_are_left_out(db, tmp_path, caplog):
    path = written(tmp_path, ",x,y / 1,5,a / 2,1,a / 4,5,a / 7,3,b / 8,2,b")
    bare = written(tmp_path, "1,5,a / 2,1,a / 4,5,a / 7,3,b", "bare.csv")

    assert db.fit(KNN(k=1), path, label="y").features == ["x"]
    assert "a column with no name" in caplog.text
    assert db.fit(KNN(k=1), pd.read_csv(path), label="y").features == ["x"]
    assert len(db.fit(KNN(k=1), bare, label="column3", no_header=True).features) == 2


def test_a_key_with_few_rows_to_a_value_becomes_the_group(anywhere, caplog):
    table = customers().assign(shop_id=np.arange(120) % 4, visit_id=np.arange(120) // 2)

    schema, rows = training_rows(anywhere, table)

    assert (schema.names, schema.group) == (["shop_id", "x"], "customer_id")
    assert list(pd.factorize(rows["grp"])[0]) == list(table["customer_id"] // 3)
    assert 'Took "customer_id" for the --group' in caplog.text
    assert 'identifiers: "visit_id"' in caplog.text
    assert training_rows(anywhere, table, group="shop_id")[0].names == ["x"]
    assert training_rows(anywhere, table, categories=["customer_id"])[0].group == "visit_id"


def test_refresh_finds_the_group_again(db):
    db.load(customers(), table="visits")
    db.fit(KNN(k=1), "visits", label="y", save="m")
    db.sql("INSERT INTO visits FROM visits")

    db.refresh("m")

    assert (db.model("m").features, db.model("m").class_rows) == (["x"], {0: 120, 1: 120})


@pytest.mark.parametrize(("cell", "unit"), [("{}.5 mm", "mm"), ("{}kg", "kg"), ("-{},5 °C", "°C")])
def test_numbers_with_a_unit_are_refused(anywhere, cell, unit):
    table = pd.DataFrame({"size": map(cell.format, range(30)), "x": 1.5, "y": [0, 1] * 15})

    with pytest.raises(sqlmine.Error, match=f'"size" holds numbers with the unit "{unit}"'):
        training_rows(anywhere, table)
    assert "size" in training_rows(anywhere, table, categories=["size"])[0].names


def test_a_few_whole_numbers_with_a_unit_are_categories(db):
    table = {"term": ["36 months", "60 months"] * 15, "y": [0, 1] * 15}

    assert training_rows(db, table)[0].features == {"term": "category"}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("written", [("31/01/2024", "01/02/2024"), ("1,5", "2,25")])
def test_a_category_in_a_local_spelling_is_matched_by_its_value(db, tmp_path, method, written):
    path = tmp_path / "local.csv"
    path.write_text("c;y\n" + "{};a\n{};b\n".format(*written) * 2)
    db.load(path, table="typed")

    for training in (path, "typed"):
        model = db.fit(method, training, label="y", categories="c")
        for new in (path, "typed"):
            assert [row["predicted"] for row in model.predict(new)] == list("abab")
    model = db.fit(method, path, label="y", categories="c")
    assert model.predict({"c": written[1]}).rows()[0]["predicted"] == "b"
