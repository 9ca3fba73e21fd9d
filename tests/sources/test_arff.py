"""Weka's files."""

from datetime import date

import pytest

from sqlmine import Error

SHOP = "@relation shop\n@attribute tea {y,n}\n@attribute jam {n,y}\n@data\n"
EVERY_TYPE = """\
% A comment, with 'quotes
@RELATION 'odd one'

@ATTRIBUTE 'the size'\tNUMERIC
@attribute code {007, 7, 'a, b'} % another
@attribute note string
@attribute day date "yyyy-MM-dd"
@DATA
1.250, 007, 'it\\'s 5% off', "2024-01-31"
?,'a, b','?',? % and a third
?,?,?,?
{1 7, 2 "x y"}
"""


@pytest.mark.parametrize("name", ["a.arff", "a.txt"])
def test_every_type(name, file, loaded):
    assert loaded(file(EVERY_TYPE, name)) == [
        ("the size", "code", "note", "day"),
        (1.25, "007", "it's 5% off", date(2024, 1, 31)),
        (None, "a, b", "?", None),
        (None, None, None, None),
        (0, "7", "x y", None),
    ]


@pytest.mark.parametrize("rows", ["y,y\ny,n\nn,?\n", "{1 y}\n{}\n{0 n, 1 ?}\n"])
def test_it_is_mined_as_attributes(rows, file, counts):
    assert counts(file(SHOP + rows, "shop.arff")) == {
        "tea=y": 2,
        "tea=n": 1,
        "jam=y": 1,
        "jam=n": 1,
    }


def test_saved_rules_cut_new_rows_at_the_old_places(db, file):
    head = "@relation r\n@attribute x real\n@attribute y {lo,hi}\n@data\n"
    rows = "".join(f"{x},{'lo' if x < 20 else 'hi'}\n" for x in range(0, 40, 2))
    db.rules(file(head + rows, "old.arff"), min_count=2, save="r")
    offered = db.recommend("r", file(head + "37,?\n", "new.arff"), top=1)
    assert [row["item"] for row in offered] == ["y=hi"]


def test_numbers_that_are_declared_names_are_categories(db, file):
    head = "@relation r\n@attribute zone {1,2,3}\n@attribute y {a,b}\n@data\n"
    db.fit("bayes", file(head + "1,a\n2,b\n3,a\n" * 3, "a.arff"), label="y", save="m")
    assert "zone (category)" in db.show("m").rows()[0]["feature_kinds"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SHOP + "y\n", "line 5: .* 2 attributes"),
        (SHOP + "{2 y}\n", "line 5: .* 2 attributes"),
        (SHOP + "y,n,{2}\n", "line 5: rows with weights"),
        ("@relation r\n@attribute bag relational\n", "line 2: .* not an attribute"),
        ("@relation r\n@attribute a real\n", "no @data"),
    ],
)
def test_what_cannot_be_read_is_named(content, message, file, loaded):
    with pytest.raises(Error, match=message):
        loaded(file(content, "a.arff"))
