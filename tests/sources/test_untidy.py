"""Files as people and their programs write them, which are read right or get a note."""

from zipfile import ZipFile

import openpyxl
import pytest


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ('"nuts, salted",jam', ["nuts, salted", "jam"]),
        ("tea (green, large) , jam[1,2] b", ["tea (green, large)", "jam[1,2] b"]),
        ('12" pie, 10" pie, a (b, c', ['12" pie', '10" pie', "a (b", "c"]),
        ("frozenset({'nuts, salted', 'jam'})", ["nuts, salted", "jam"]),
        ('c("nuts, salted", "jam")', ["nuts, salted", "jam"]),
        ("green tea \r\njam", ["green tea", "jam"]),
    ],
)
def test_a_cell_is_split_only_between_its_items(cell, items, anywhere):
    rows = anywhere.itemsets({"cart": [cell, "bun", "bun"]}, item="cart", min_count=1, max_length=1)
    found = {row["items"][0]: row["count"] for row in rows}
    assert found == dict.fromkeys(items, 1) | {"bun": 2}


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path, loaded):
    book = openpyxl.Workbook()
    for row in [["Till"], [], ["order", "product", "n"], [1, "tea", 2], [None, "jam", 3]]:
        book.active.append(row)
    for cells in ["A1:C2", "A4:A7"]:
        book.active.merge_cells(cells)
    book.save(path := tmp_path / "till.xlsx")
    assert loaded(path)[1:] == [(1, "tea", 2), (1, "jam", 3)]


def test_an_ods_file_is_read_though_its_merged_cells_are_unknown(tmp_path, counts):
    cell = '<table:table-cell office:value-type="string"><text:p>tea</text:p></table:table-cell>'
    table = f'<table:table table:name="s"><table:table-row>{cell}</table:table-row></table:table>'
    with ZipFile(path := tmp_path / "till.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    assert counts(path, layout="lines") == {"tea": 1}


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        (["9,99 €", "1.200,50\u00a0€", "NA"], [9.99, 1200.5, None]),
        (["$5", "-$1,250.50"], [5, -1250.5]),
        (["$5", "€5"], ["$5", "€5"]),
        (["$5", "5"], ["$5", "5"]),
    ],
)
def test_one_currency_sign_leaves_a_number(prices, expected, file, loaded):
    rows = loaded(file("name;price\n" + "".join(f"a;{price}\n" for price in prices)))
    assert [price for _, price in rows[1:]] == expected


@pytest.mark.parametrize(
    ("content", "header"),
    [
        ('"what" "n"\n"1" "green tea" 2\n"2" "jam" 1\n', "row_names"),
        ('what\tn\n"1"\tgreen tea\t2\n"2"\tjam\t1\n', "row_names"),
        ("order  what       n\n1      green tea  2\n2      jam        1\n", "order"),
    ],
)
@pytest.mark.parametrize("skip", [None, 1])
def test_tables_between_spaces(content, header, skip, file, loaded):
    rows = loaded(file("Title\n" * (skip or 0) + content), skip=skip)
    assert rows == [(header, "what", "n"), (1, "green tea", 2), (2, "jam", 1)]


def test_a_subtotal_gets_a_note_until_it_is_left_out(file, db, caplog):
    path = file("basket,item,n\n1,tea,1\nSubtotal,,1\n2,tea,1\n")
    [row] = db.itemsets(path, min_count=1, where="basket <> 'Subtotal'")
    assert row["support"] == 1
    assert "subtotal" not in caplog.text
    db.itemsets(path, min_count=1)
    assert "If it is a subtotal" in caplog.text


def test_an_id_on_the_first_row_only_gets_advice(file, counts, caplog):
    counts(file("basket,item\n1,tea\n,jam\n2,tea\n"))
    assert "fill its id down" in caplog.text


@pytest.mark.parametrize(
    ("labels", "expected"),
    [("0 1 0.0 1.0", "as different classes"), ("a b ? NA", "among its classes")],
)
def test_doubtful_classes_get_a_note(labels, expected, file, db, caplog):
    rows = "".join(f"{n % 5}.5,{label}\n" for n, label in enumerate(labels.split() * 3))
    db.fit("bayes", file(f"len,kind\n{rows}"), label="kind")
    assert expected in caplog.text
