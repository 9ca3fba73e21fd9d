"""Baskets as people keep them: in one cell, across columns, as quantities, or between spaces."""

import json
from collections import Counter

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqlmine import Error

TEA_AND_JAM = {"tea": 3, "jam": 2, "bun": 1}
BASKETS = [["tea", "jam"], ["tea", "jam", "bun"], ["tea"]]
WRITTEN = {
    "commas": ",".join,
    "commas and spaces": " , ".join,
    "semicolons": "; ".join,
    "bars": "|".join,
    "python": repr,
    "json": json.dumps,
    "tuples": lambda basket: repr(tuple(basket)),
    "numpy": lambda basket: repr(basket).replace(",", ""),
    "braces": lambda basket: "{" + ",".join(basket) + "}",
}


def mined(db, source, **options):
    """N, and each item's count."""
    rows = db.itemsets(source, min_count=1, max_length=1, **options).rows()
    return round(rows[0]["count"] / rows[0]["support"]), {r["items"][0]: r["count"] for r in rows}


def in_cells(style):
    return pd.DataFrame({"id": [1, 2, 3], "items": list(map(WRITTEN[style], BASKETS))})


@pytest.mark.parametrize("basket", [None, "id"])
@pytest.mark.parametrize("style", WRITTEN)
def test_a_basket_in_one_cell_of_a_file(db, file, style, basket):
    path = file(in_cells(style).to_csv(index=False))
    assert mined(db, path, item="items", basket=basket) == (3, TEA_AND_JAM)


@pytest.mark.parametrize(("style", "basket"), [("commas and spaces", "id"), ("python", None)])
def test_a_basket_in_one_cell_of_a_table(anywhere, style, basket):
    anywhere.load(in_cells(style), table="sales")
    assert mined(anywhere, "sales", item="items", basket=basket) == (3, TEA_AND_JAM)


@pytest.mark.parametrize(
    "options", [{}, {"layout": "lines"}, {"no_header": True, "item": "column1"}]
)
@pytest.mark.parametrize("style", ["commas", "python", "json", "unquoted"])
def test_only_the_cells(db, file, style, options):
    if style == "unquoted":
        content = "\n".join(map(repr, BASKETS))
    else:
        content = in_cells(style)["items"].to_csv(index=False, header=False)
    assert mined(db, file(content), **options) == (3, TEA_AND_JAM)


names = st.text("aé😀 ,;|'\"\\[]\n\xa0", max_size=5).map("x{}y".format)


@given(st.lists(st.lists(names, max_size=3), max_size=4), st.sampled_from([repr, json.dumps]))
def test_a_list_keeps_any_name(db, baskets, write):
    baskets = [["tea"], *baskets]
    expected = Counter(item for basket in baskets for item in set(basket))
    assert mined(db, {"b": list(map(write, baskets))}, item="b") == (len(baskets), expected)


def test_escapes_and_gaps_in_the_lists_of_a_table(anywhere):
    cells = [json.dumps(["café", "a, b", None]), repr(["it's", 'say "x"', "café"]), "[]", None]
    anywhere.load({"items": cells}, table="sales")
    counts = {"café": 2, "a, b": 1, "it's": 1, 'say "x"': 1}
    assert mined(anywhere, "sales", item="items") == (4, counts)


def test_split_settles_it(db):
    rows = {"id": [1, 1, 2], "items": ["a.b", "c,d", "a"]}
    assert mined(db, rows, basket="id", item="items") == (2, {"a.b": 1, "c,d": 1, "a": 1})
    assert mined(db, rows, basket="id", item="items", split=".") == (2, {"a": 2, "b": 1, "c,d": 1})
    assert mined(db, rows, item="items", split="none") == (3, {"a.b": 1, "c,d": 1, "a": 1})


def test_names_with_commas_stay_whole(db):
    assert mined(db, [["nuts, salted"], ["tea"]]) == (2, {"nuts, salted": 1, "tea": 1})
    rows = {"id": [1, 2], "product": ["nuts, salted", "tea"]}
    assert "nuts, salted" in mined(db, rows, basket="id", item="product", layout="long")[1]
    rare = {"id": range(10), "product": ["nuts, salted", *"abcdefghi"]}
    with pytest.raises(Error, match=r"(?s)--split ,.*--split none"):
        mined(db, rare, basket="id", item="product")


def test_a_list_of_objects_is_refused(db):
    with pytest.raises(Error, match="holds objects"):
        mined(db, {"items": ['[{"sku": "tea", "n": 2}]']}, item="items")


def test_other_baskets_are_read_as_the_rules_own_were(db):
    def advice(name, items):
        found = db.recommend(name, {"id": [1], "items": [items]}, no_bestsellers=True, top=1)
        return [row["item"] for row in found]

    db.rules(in_cells("commas"), item="items", min_count=1, save="cells")
    assert advice("cells", "bun,tea") == ["jam"]
    assert advice("cells", "jam") == ["tea"]
    long = {"id": [1, 1], "items": ["nuts, salted", "beer"]}
    db.rules(long, basket="id", item="items", min_count=1, save="long")
    assert advice("long", "nuts, salted") == ["beer"]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a,b,c\ntea,jam\ntea,jam,bun\ntea\n", {}, TEA_AND_JAM),
        ("0,1,2\ntea,jam,\ntea,jam,bun\ntea,,\n", {}, TEA_AND_JAM),
        ("a,b,c\ntea,jam,NA\ntea,jam,bun\ntea,NA,NA\n", {}, TEA_AND_JAM),
        ("id,items\n1,tea,jam\n2,tea,jam,bun\n3,tea\n", {"basket": "id"}, TEA_AND_JAM),
        ("id,a,b\n1,tea,jam\n2,tea,jam\n2,bun,\n3,tea,\n", {"basket": "id"}, TEA_AND_JAM),
        (
            "a,who,b\ntea,x,jam\ntea,y,\nbun,x,\n",
            {"item": ["a", "b"]},
            {"tea": 2, "jam": 1, "bun": 1},
        ),
        ("a,b\n7,8\n8,\n8,7\n", {}, {7: 2, 8: 3}),
        ("a,b\n7,007\n007,\n7,\n", {}, {"7": 2, "007": 2}),
    ],
)
def test_wide_files(db, file, content, options, expected):
    assert mined(db, file(content), layout="wide", **options) == (3, expected)


def test_a_long_basket_far_down_a_wide_file(db, file):
    path = file("items\n" + "tea\n" * 3000 + "tea,jam,bun\n")
    assert mined(db, path, layout="wide") == (3001, {"tea": 3001, "jam": 1, "bun": 1})


def test_wide_tables(anywhere):
    anywhere.load(
        pd.DataFrame(map(pd.Series, BASKETS)).add_prefix("item").assign(id=[4, 5, 6]), table="words"
    )
    assert mined(anywhere, "words", layout="wide", basket="id") == (3, TEA_AND_JAM)
    anywhere.load(pd.DataFrame([[7, 8], [8, None]], columns=["a", "b"]), table="codes")
    assert mined(anywhere, "codes", layout="wide") == (2, {"7": 1, "8": 2})


def test_wide_rules_are_refreshed_and_used(db, file):
    path = file("a,b,who\ntea,jam,x\ntea,jam,y\n")
    db.rules(path, layout="wide", item=["a", "b"], min_count=1, save="wide")
    assert len(db.refresh("wide")) == 2
    assert [row["item"] for row in db.recommend("wide", file("a,b\ntea,\n", "new.csv"))] == ["jam"]


QUANTITIES = pd.DataFrame({"tea": [2, 3, 0], "jam": [0.5, -1, 4]})


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(QUANTITIES),
        QUANTITIES.astype(pd.SparseDtype(float, 0)),
        (QUANTITIES > 0).astype(pd.SparseDtype(bool, False)),
        QUANTITIES.assign(month=pd.period_range("2024-01", periods=3, freq="M")),
        QUANTITIES.assign(size=pd.interval_range(0, 3), band=pd.cut([1, 2, 3], 2)),
    ],
    ids=["polars", "sparse", "sparse flags", "periods", "intervals"],
)
def test_any_quantity_is_present(db, frame):
    assert mined(db, frame, layout="onehot") == (3, {"tea": 2, "jam": 2})


def test_quantities_in_a_file_and_a_table(anywhere, file):
    anywhere.load(path := file("tea,jam,bun\n2,1,no\n3,0,no\n0,4,yes\n"), table="sales")
    for source in (path, "sales"):
        assert mined(anywhere, source, layout="onehot") == (3, {"tea": 2, "jam": 2, "bun": 1})


@pytest.mark.parametrize("options", [{}, {"layout": "lines"}])
def test_codes_between_spaces(db, file, options):
    assert mined(db, file("1 2\n1 2 3\n1\n", "a.txt"), **options) == (3, {1: 3, 2: 2, 3: 1})


def test_columns_aligned_by_spaces(file, loaded):
    table = loaded(file("a   0.5  1.5 p\nbb 10.5 -2   q\n"), no_header=True)
    assert table[1:] == [("a", 0.5, 1.5, "p"), ("bb", 10.5, -2, "q")]


@pytest.mark.parametrize(
    ("content", "no_header"), [("x\n1 2\n3 4\n", False), ("2024-01-31 10:30\n" * 2, True)]
)
def test_spaces_within_a_lone_column_split_nothing(content, no_header, file, loaded):
    assert [len(row) for row in loaded(file(content), no_header=no_header)] == [1, 1, 1]


def test_a_code_with_a_letter_is_no_header(db, file):
    counts = {"85A": 2, "71": 3, "22": 2, "23": 1}
    assert mined(db, file("85A,71\n71\n22,71,85A\n22,23\n")) == (4, counts)


def test_a_first_basket_of_rare_items_is_not_taken_for_a_header(file, loaded):
    with pytest.raises(Error, match="--layout lines"):
        loaded(file("salt,soap\ntea,jam\njam,tea\ntea\njam,bun\n"))


def test_a_first_basket_is_no_title(file, loaded):
    table = loaded(file("tea\nmilk,eggs\ntea,jam\ntea,jam\n"))
    assert [basket for basket, _ in table[1:]] == [1, 2, 2, 3, 3, 4, 4]


@pytest.mark.parametrize("first", ["1", "ann"])
def test_a_short_row_makes_no_baskets_of_a_table(first, file, loaded):
    table = loaded(file(f"who,what,where\n{first},tea,x\n2,jam\n3,bun,y\n"))
    assert [row[1:] for row in table] == [
        ("what", "where"),
        ("tea", "x"),
        ("jam", None),
        ("bun", "y"),
    ]


@pytest.mark.parametrize("rows_before", [2, 200, 3000])
def test_a_late_value_in_an_unnamed_column(rows_before, db, file):
    path = file("y,text,,\n" + "ok,see you,,\n" * rows_before + "ad,well,then,bye\n")
    assert db.fit("bayes", path, label="y", text="text").evaluate().total == rows_before + 1


@pytest.mark.parametrize("rows_before", [0, 3000])
def test_thin_spaces_group_digits(rows_before, file, loaded):
    content = "a;b;c\n" + "1;1;1\n" * rows_before + "2\xa0900;1\u202f234,5;101 102\n"
    assert loaded(file(content))[-1] == (2900, 1234.5, "101 102")


def test_items_that_differ_in_a_no_break_space_are_noted(anywhere, caplog):
    assert len(mined(anywhere, [["whole milk"], ["whole\xa0milk"]])[1]) == 2
    assert "differ only in a no-break space" in caplog.text


def test_quotes_that_join_rows_far_down_are_found(file, loaded):
    path = file("y\ttext\n" + "ok\thi\n" * 3000 + 'ok\t"see you\nad\twin\nok\tsoon"\n')
    with pytest.raises(Error, match="line 3002: a quote joins lines"):
        loaded(path)
    assert len(loaded(path, quote="none")) == 3004


def test_itemsets_lists_only_the_options_that_it_takes(cli, db):
    assert not {"--value", "--customer", "--time"} & set(cli("itemsets", "--help").stdout.split())
    with pytest.raises(Error, match="--value applies to rules"):
        db.itemsets(BASKETS, value="paid")
