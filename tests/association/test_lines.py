"""What a source's lines say beside their items: codes, money, customers and times."""

from datetime import date
from decimal import Decimal

import pandas as pd
import pytest

from sqlmine import Error
from sqlmine.association.catalogue import Catalogue
from sqlmine.association.layouts import read_lines
from sqlmine.options.baskets import LineOptions

NEXT = {"customer": "who", "time": "at"}


def select(db, source, part, columns, **given):
    options = LineOptions(**given)
    with db.engine.job():
        catalogue = Catalogue.of(db.store, read_lines(db.store, source, options), options)
        return sorted(db.engine.rows(f"SELECT {columns} FROM {getattr(catalogue, part)}"))


def three_baskets(**columns):
    return pd.DataFrame({"basket": [1, 2, 3], "item": list("abc"), "who": "ann"} | columns)


@pytest.mark.parametrize("part", ["items", "vocabulary"])
def test_items_keep_their_codes(db, part):
    lines = three_baskets(item=[7, 8, 8], name=["tea", "jam", "jam"])
    columns, groups = "DISTINCT label, code, is_group", pd.DataFrame({"i": [7], "g": ["hot"]})
    assert select(db, lines, part, columns, item_name="name") == [
        ("jam", 8, False),
        ("tea", 7, False),
    ]
    assert select(db, lines, part, columns, item_name="name", taxonomy=groups) == [
        ("hot*", "hot*", True),
        ("jam", "8", False),
        ("tea", "7", False),
    ]


def test_both_sides_share_labels_in_their_own_type(db):
    lines = three_baskets(item=[7, 8, 7], at=[1, 2, 3])
    found = select(db, lines, "items", "label, is_later, lines", **NEXT)
    assert found == [(7, False, 1), (7, True, 1), (8, False, 1), (8, True, 1)]


def test_both_sides_share_names_and_merged_spellings(db):
    lines = three_baskets(item=["t", "T", "T"], name=["chai", "tea", "tea"], at=[1, 2, 3])
    options = NEXT | {"item_name": "name", "ignore_case": True}
    found = select(db, lines, "items", "label, code, is_later, lines", **options)
    assert found == [("tea", "T", False, 2), ("tea", "T", True, 2)]


@pytest.mark.parametrize(
    ("paid", "expected"),
    [
        (["2,50", "1.000,25", None], [2.5, 1000.25, 0]),
        (["007", "n/a", "-3"], [7, 0, -3]),
        ([1.5, float("nan"), 2], [1.5, 0, 2]),
        ([Decimal("0.10"), None, Decimal("0.20")], [Decimal("0.10"), 0, Decimal("0.20")]),
    ],
)
def test_money_is_read_as_numbers_are(anywhere, caplog, paid, expected):
    found = select(anywhere, three_baskets(paid=paid), "lines", "item, value", value="paid")
    assert found == list(zip("abc", expected, strict=True))
    assert 'Counted 1 row with no value in "paid" as 0' in caplog.text


@pytest.mark.parametrize(
    "times",
    [
        ["13/01/2024", "02/02/2024", "01/02/2024"],
        ["1/13/2024 9:05", "2/1/2024 10:00", "2/1/2024 9:30"],
        ["2024-1-9", "2024-01-11T00:00:01", "2024/01/11"],
        [date(1969, 12, 31), date(2024, 3, 1), date(2024, 2, 29)],
        pd.to_datetime(["2024-01-01", "2024-01-03", "2024-01-02"], utc=True),
        ["9", "100", "10"],
        [-1.5, 3.0, 2.5],
    ],
)
def test_times_order_the_baskets(anywhere, times):
    found = select(anywhere, three_baskets(at=times), "lines", "DISTINCT basket_1", **NEXT)
    assert found == [(1,), (3,)]


def test_a_basket_takes_its_earliest_time(db):
    lines = three_baskets(basket=[1, 2, 2], at=[5, 9, 1])
    assert select(db, lines, "lines", "DISTINCT basket_1", **NEXT) == [(2,)]


def test_a_customer_and_a_day_can_be_the_basket(db, tmp_path):
    (path := tmp_path / "visits.csv").write_text("who,at,item\n7,21-07-2015,a\n7,05-08-2015,b\n")
    options = NEXT | {"basket": ["who", "at"], "item": "item", "within": "2w"}
    assert select(db, path, "lines", "basket_2, is_later", **options) == [("21-07-2015", False)]


def test_a_row_of_a_wide_table_can_have_a_next(db):
    rows = pd.DataFrame({"who": "ann", "at": [2, 1], "tea": [1, 0], "jam": [0, 1]})
    found = select(db, rows, "items", "label, is_later, lines", layout="onehot", **NEXT)
    assert [item[:2] for item in found if item[2]] == [("jam", False), ("tea", True)]


def test_the_parts_of_one_order_do_not_follow_each_other(db):
    lines = three_baskets(basket=[1, 1, 2], at=[1, 1, 2], aisle=list("xyx"))
    found = select(db, lines, "items", "label, is_later, lines", by="aisle", **NEXT)
    assert [item for item in found if item[2]] == [("a", False, 1), ("b", False, 1), ("c", True, 2)]


def test_rows_with_no_basket_or_customer_are_left_out(anywhere, caplog):
    lines = pd.DataFrame(
        {"basket": [None, *"bcde"], "item": "x", "who": ["ann", "ann", None, " ", "ann"], "at": 1}
    )
    assert select(anywhere, lines, "lines", "DISTINCT basket_1", **NEXT) == [("b",)]
    assert 'Left out 1 row with no basket in "basket"' in caplog.text
    assert 'Left out 2 rows with no customer in "who"' in caplog.text


DAYS = ["2024-01-01", "2024-01-02"]
VALUE = {"value": "paid"}


@pytest.mark.parametrize("is_file", [False, True])
@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"paid": ["1", "2", "free"]}, VALUE, '"paid" holds "free"'),
        ({"paid": ["$1", "$2", "€3"]}, VALUE, r'"paid" holds "\$1"'),
        ({"paid": ["1,234", "2", "3"]}, VALUE, '"paid" holds "1,234".*--decimal'),
        ({"paid": [1, 2, float("inf")]}, VALUE, '"paid" holds "inf"'),
        ({"paid": date(2024, 1, 1)}, VALUE, '"paid" is a DATE'),
        ({"at": [*DAYS, "soon"]}, NEXT, '"at" holds "soon", which is not a date'),
        ({"at": [*DAYS, "17"]}, NEXT, '"at" holds "17"'),
        ({"at": [*DAYS, "2024-02-31"]}, NEXT, '"at" holds "2024-02-31"'),
        ({"at": "01/02/2024"}, NEXT, '"at" holds "01/02/2024".*day and month'),
        ({"at": [*DAYS, None]}, NEXT, 'Basket "3" has no time in "at"'),
        ({"at": "n/a"}, NEXT, '"at"'),
        ({"at": [1, 2, 3]}, NEXT | {"within": "1d"}, '"at" holds numbers'),
        ({"at": [*DAYS, DAYS[1]]}, NEXT | {"within": "25h"}, "No basket is 25h or more before"),
        ({"at": 1, "who": list("xyz")}, NEXT, 'no customer in "who" has two baskets'),
        ({"at": 1, "who": list("xyx"), "basket": 4}, NEXT, '"4" has two customers.*"x", "y"'),
    ],
)
def test_bad_values_are_named(db, tmp_path, is_file, columns, options, message):
    source = three_baskets(**columns)
    if is_file:
        source.to_csv(path := tmp_path / "lines.csv", index=False)
        source = path
    with pytest.raises(Error, match=message):
        db.rules(source, min_count=1, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"customer": "who"}, "--customer needs --time"),
        ({"time": "at"}, "--time needs --customer"),
        ({"within": "3d"}, "--within needs --customer and --time"),
        (NEXT | {"within": "30"}, 'such as 12h, 30d or 4w, not "30"'),
        (NEXT | {"within": "0d"}, 'not "0d"'),
        (VALUE | {"layout": "onehot"}, "--value does not apply to --layout onehot"),
        (VALUE | {"item": "item"}, "--value needs a row for each item"),
    ],
)
def test_options_that_cannot_work_are_refused(db, options, message):
    with pytest.raises(Error, match=message):
        db.rules(pd.DataFrame({"item": [["a"]], "paid": [1]}), **options)


def test_a_name_that_two_items_share_is_asked_about(db):
    lines = (
        "FROM (VALUES (1, 'A1', 'Mug'), (1, 'T', 'Tea'), (2, 'A2', 'Mug')) t(basket, item, name)"
    )
    db.rules(lines, item_name="name", min_count=1, save="r")
    question = r'Several items are called "Mug". Give one of "Mug \(A1\)", "Mug \(A2\)"'

    with pytest.raises(Error, match=question):
        db.rules(lines, item_name="name", min_count=1, antecedent="Mug")
    with pytest.raises(Error, match=question):
        db.recommend("r", have="Mug")
