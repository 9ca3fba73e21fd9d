"""What Parquet, JSON and workbooks have typed arrives as it is."""

import json
from datetime import UTC, date, datetime

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sqlmine
from sqlmine import Error

ORDERS = {"basket": [1, 1], "item": ["tea", "jam"]}
TABLE = [("basket", "item"), (1, "tea"), (1, "jam")]


@pytest.fixture
def parquet(tmp_path):
    def write(name, columns=ORDERS):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), path)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def write(*rows, hidden=()):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        sheet = book.create_sheet("Lookup")
        sheet.sheet_state = "hidden"
        for row in hidden:
            sheet.append(row)
        book.save(path := tmp_path / "book.xlsx")
        return path

    return write


@pytest.mark.parametrize("above", ["item=all", "label=v2", "_old", "a[1]"])
def test_folders_above_the_source_mean_nothing(above, parquet, loaded, monkeypatch):
    path = parquet(f"{above}/o.parquet")
    assert loaded(path) == loaded(path.parent) == TABLE
    monkeypatch.chdir(path.parent)
    assert loaded("o.parquet") == loaded("*.parquet") == loaded(".") == TABLE


@pytest.mark.parametrize("pattern", ["", "/*/*/*/*.parquet", "/**/*.parquet"])
def test_folders_below_the_source_are_partitions(pattern, tmp_path, parquet, loaded):
    root = "run=7/sales"
    parquet(f"{root}/year=2024/_shop=007/day=2024-01-31/a.parquet", {"n": [1]})
    parquet(f"{root}/year=__HIVE_DEFAULT_PARTITION__/_shop=7/day=NULL/a.parquet", {"n": [2]})
    assert loaded(f"{tmp_path / root}{pattern}") == [
        ("n", "_shop", "day", "year"),
        (1, "007", date(2024, 1, 31), 2024),
        (2, "7", None, None),
    ]


def test_a_partition_never_overwrites_a_column(tmp_path, parquet, loaded):
    parquet("sales/ITEM=all/shop=a%2Fb/o.parquet")
    table = loaded(tmp_path / "sales", where="shop = 'a/b'")
    assert table == [("basket", "item", "shop"), (1, "tea", "a/b"), (1, "jam", "a/b")]


@pytest.mark.parametrize("marker", ["_temporary/0/p", ".staging/p", "a/_delta_log/p", "_p", ".p"])
def test_markers_are_no_data(marker, tmp_path, parquet, loaded):
    parquet("sales/part.parquet")
    parquet(f"sales/{marker}.parquet")
    assert loaded(str(tmp_path / "sales")) == TABLE


def test_a_pattern_enters_a_marker_folder_only_by_name(tmp_path, parquet, loaded):
    parquet("a/done/p.parquet")
    parquet("a/_temporary/p.parquet")
    assert loaded(f"{tmp_path}/a/*/*.parquet") == TABLE
    assert loaded(f"{tmp_path}/*/_temporary/*.parquet") == TABLE


def test_a_folder_names_its_table_and_then_yields_to_it(tmp_path, parquet, db, monkeypatch):
    parquet("sales/p.parquet/part-0.parquet")
    monkeypatch.chdir(tmp_path)
    assert db.load("sales").rows() == [{"table": "sales", "rows": 2}]
    db.sql("DELETE FROM sales WHERE item = 'tea'")
    assert db.load("sales", table="copy").rows()[0]["rows"] == 1
    (tmp_path / "empty").mkdir()
    with pytest.raises(Error, match="has no Parquet files"):
        db.load(str(tmp_path / "empty"))


def damaged(parquet, file, kind):
    if kind == "page":
        path = parquet("bad.parquet", {"basket": list(range(9000)), "item": ["tea"] * 9000})
        content = bytearray(path.read_bytes())
        content[4:400] = b"\xff" * 396
        return file(bytes(content), path.name)
    content = {
        "cut.json": '{"basket": 1, "item": "tea"}\n{"basket":',
        "twice.json": '[{"basket": 1, "item": "tea", "item": "jam"}]',
        "footer.parquet": "PAR1 and no more",
        "quote.csv": "basket,item\n" + "1,tea\n" * 3000 + '2,"jam\n',
        "zip.xlsx": "PK",
    }[kind]
    return file(content, f"bad-{kind}")


@pytest.mark.parametrize(
    "kind", ["page", "cut.json", "twice.json", "footer.parquet", "quote.csv", "zip.xlsx"]
)
def test_an_unreadable_file_is_named_and_spares_the_transaction(kind, parquet, file):
    path = damaged(parquet, file, kind)
    with duckdb.connect() as connection, sqlmine.connect(connection) as db:
        with pytest.raises(Error, match=path.name):
            db.load(path, table="t")
        connection.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
        with pytest.raises(Error, match=path.name):
            db.itemsets(path, min_count=1)
        with pytest.raises(Error, match=path.name):
            db.load(path, table="t")
        connection.execute("COMMIT")
        assert connection.sql("FROM mine").fetchall() == [(1,)]


@pytest.mark.parametrize(
    "values",
    [
        ["3:16", "4:20"],
        ["epoch", "infinity"],
        ["2024-01-31", "epoch"],
        ["2024-1-2"],
        ["550E8400-e29b-41d4-a716-446655440000"],
        ["2024-01-31 10:30:00.123456789"],
        [10**22 + 1, 10**22 + 2, None],
        [1.5, 2, 2**60],
    ],
)
def test_json_values_stay_as_they_are_at_any_depth(values, file, loaded):
    rows = [{"plain": v, "list": [v], "deep": [{"a b": v}]} for v in values]
    assert loaded(file(json.dumps(rows), "a.json"))[1:] == [tuple(row.values()) for row in rows]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["2024-01-31", None], [date(2024, 1, 31), None]),
        (["2024-01-31T10:30:00"], [datetime(2024, 1, 31, 10, 30)]),
        (["2024-01-31T10:30:00+02:00"], [datetime(2024, 1, 31, 8, 30, tzinfo=UTC)]),
        ([2**53 + 1, 0.5], ["9007199254740993", "0.5"]),
        ([10**45, 10**45 + 1], [str(10**45), str(10**45 + 1)]),
    ],
)
def test_json_dates_and_numbers_that_no_type_holds(values, expected, file, loaded):
    path = file(json.dumps([{"v": value} for value in values]), "a.json")
    assert [value for (value,) in loaded(path)[1:]] == expected


def test_json_objects_keep_all_their_keys_or_are_refused(file, loaded):
    path = file('[{"a": {"x": 1}}, {"a": {"y": "3:16"}}]', "a.json")
    assert loaded(path)[1:] == [({"x": 1, "y": None},), ({"x": None, "y": "3:16"},)]
    with pytest.raises(Error, match=r'b\.json.*Duplicate name "T"'):
        loaded(file('[{"a": {"t": 1}}, {"a": {"T": 2}}]', "b.json"))


@pytest.mark.parametrize(
    ("last", "options", "expected"),
    [
        ("2,5", {}, 2.5),
        ("2,5", {"decimal": ","}, 2.5),
        ("1.200", {"decimal": ","}, 1200),
        ("1,200.5", {}, 1200.5),
        (1e-07, {"decimal": ","}, 1e-07),
        (1e20, {}, 1e20),
    ],
)
def test_number_cells_are_not_guessed(last, options, expected, workbook, loaded):
    path = workbook(["v"], [1.234], [2.345], [last])
    assert loaded(path, **options)[1:] == [(1.234,), (2.345,), (expected,)]


def test_cells_as_items(workbook, counts):
    path = workbook(["basket", "item"], [1, 1.234], [1, "'@ann"], [1, 7], [1, "007"])
    assert counts(path) == {"1.234": 1, "'@ann": 1, "7": 1, "007": 1}


def test_a_workbooks_rows_can_be_skipped(workbook, loaded):
    path = workbook(["shop", "north"], *TABLE, ["Total", 2])
    with pytest.raises(Error, match="looks like totals"):
        loaded(path, skip=1)
    assert loaded(path, skip=1, skip_footer=1) == TABLE


def test_error_cells_are_noted(workbook, loaded, caplog):
    path = workbook(["k", "v"], ["a", 1], ["b", "#DIV/0!"], ["c", "#REF!"])
    assert loaded(path)[1:] == [("a", 1), ("b", None), ("c", None)]
    assert "2 error cells" in caplog.text
    assert '"#DIV/0!" in row 3, column 2' in caplog.text


def test_a_hidden_sheet_is_read_only_by_name(workbook, loaded):
    path = workbook(*TABLE, hidden=[["code"], [7]])
    assert loaded(path) == TABLE
    assert loaded(path, sheet="lookup") == [("code",), (7,)]
    with pytest.raises(Error, match=r'--sheet.*"Lookup"'):
        loaded(workbook(hidden=TABLE))
