"""Worked examples, and small inputs that other tools get wrong."""

import csv
import json
import math

import duckdb
import pandas as pd
import pytest

import sqlmine
from tests.association.oracle import as_itemsets, as_rules


def baskets(text):
    return [list(word) for word in text.split()]


def itemsets(db, source, **options):
    return {"".join(items): n for items, n in as_itemsets(db.itemsets(source, **options)).items()}


def rules(db, source, **options):
    found = db.rules(source, **options)
    return {f"{''.join(row['antecedent'])}>{''.join(row['consequent'])}": row for row in found}


def test_the_worked_example(anywhere):
    source = baskets("abe ace bc abce acd")

    found = rules(anywhere, source, min_support=0.6, min_confidence=0.75)

    assert itemsets(anywhere, source, min_support=0.6) == dict(a=4, b=3, c=4, e=3, ac=3, ae=3)  # noqa: C408
    confidences = {rule: row["confidence"] for rule, row in found.items()}
    assert confidences == {"a>c": 0.75, "c>a": 0.75, "a>e": 0.75, "e>a": 1}


def test_support_and_confidence_of_a_longer_rule(db):
    rule = rules(db, baskets("abc acd bce abce"), min_count=1)["bc>a"]

    assert (rule["support"], rule["confidence"]) == (1 / 2, 2 / 3)


def test_thresholds_are_inclusive_and_exact(db):
    source = baskets("xy " * 7 + "z " * 93)

    assert itemsets(db, source, min_support=0.07) == {"x": 7, "y": 7, "xy": 7, "z": 93}
    assert itemsets(db, source, min_support="0.07000000000000000001") == {"z": 93}
    assert "x>y" in rules(db, baskets("xy xy xy xy x z"), min_count=1, min_confidence=0.8)


@pytest.mark.parametrize("counting", ["sparse", "dense"])
def test_a_repeated_item_counts_once(db, counting):
    found = itemsets(db, baskets("aaab a b"), min_count=1, counting=counting)

    assert found == {"a": 2, "b": 2, "ab": 1}


def test_padded_lines_hold_no_empty_item(db, tmp_path):
    (path := tmp_path / "padded.csv").write_text("a,b,\na,,\nb,,\n")

    rows = db.itemsets(path, layout="lines", min_count=1).rows()

    assert as_itemsets(rows) == {("a",): 2, ("b",): 2, ("a", "b"): 1}
    assert rows[0]["support"] == 2 / 3


def test_a_chain_of_200000_items_has_no_frequent_pair():
    source = "SELECT i AS basket, i + j AS item FROM range(1, 200001) a(i), range(2) b(j)"
    with sqlmine.connect(memory_limit="200MB") as db:
        found = db.itemsets(source, min_count=2)

        assert found.relation.aggregate("count(*), max(size)").fetchall() == [(199_999, 1)]


def test_two_equal_baskets_of_30_items(db):
    source = [list(range(30))] * 2

    with pytest.raises(
        sqlmine.Error, match=r"at least [\d,]+ itemsets.*--max-length.*--max-results"
    ):
        db.itemsets(source, min_count=2)
    assert len(db.itemsets(source, min_count=2, max_length=2)) == 465
    assert len(db.rules(source, min_count=2, max_length=2)) == 870


def test_an_explosion_is_foreseen_in_a_taxonomy(db):
    source = [[item for item in range(60) if item != missing] for missing in range(100)]
    taxonomy = pd.DataFrame({"item": range(60), "parent": [f"g{n // 2}" for n in range(60)]})

    with pytest.raises(sqlmine.Error, match=r"at least [\d,.e+]+ itemsets"):
        db.itemsets(source, min_count=50, taxonomy=taxonomy)


def test_too_many_rules_are_refused_until_the_limit_is_raised(db):
    with pytest.raises(sqlmine.Error, match=r"about [\d,]+ rules.*--max-consequent"):
        db.rules([list(range(18))] * 2, min_count=2)
    with pytest.raises(sqlmine.Error, match="limit is 500"):
        db.rules([list(range(6))] * 2, min_count=2, max_results=500)
    assert len(db.rules([list(range(6))] * 2, min_count=2, max_results=602)) == 3**6 - 2**7 + 1


def test_a_huge_basket_is_refused_unless_its_items_are_rare(db):
    source = "SELECT 0 AS basket, i AS item FROM range(30000) t(i) UNION ALL VALUES (1, 5), (1, 6)"

    with pytest.raises(sqlmine.Error, match="pairs from one basket of 30,000 items"):
        db.itemsets(source, min_count=1, max_length=2)
    assert len(db.itemsets(source, min_count=2, counting="sparse")) == 3


@pytest.mark.parametrize(
    ("kind", "source", "options", "advice"),
    [
        ("itemsets", "a b c", {"min_support": 0.5}, "best support is 0.333 (1/3 baskets)"),
        ("rules", "ab a a b b", {"min_count": 2}, "Try --min-count 1"),
        ("rules", "ab a a b b", {"min_count": 1}, "Try --min-confidence 0.333"),
        ("rules", "ab ab c", {"min_count": 1, "min_lift": 2}, "Try --min-lift 1.5"),
        ("rules", "ab ab c", {"min_count": 1, "significant": 0.01}, "none passes --significant"),
        ("rules", "a b c", {"min_count": 1}, "at any threshold"),
    ],
)
def test_an_empty_result_says_what_would_give_something(db, caplog, kind, source, options, advice):
    result = getattr(db, kind)(baskets(source), **options)

    assert result.rows() == []
    assert "support" in result.to_pandas()
    assert advice in caplog.text


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_awkward_items_read_back_unchanged(db, tmp_path, suffix):
    items = ["007", "7", "a,b", "o'x"]
    path = tmp_path / f"out.{suffix}"

    db.itemsets([items, items], min_count=2).write(path)

    if suffix == "parquet":
        found = [row[0] for row in duckdb.read_parquet(str(path)).fetchall()]
    elif suffix == "json":
        found = [row["items"] for row in json.loads(path.read_text())]
    else:
        found = [json.loads(row["items"]) for row in csv.DictReader(path.read_text().splitlines())]
    assert len(found) == 15
    assert items in found


def test_consequents_may_hold_several_items(db):
    assert len(db.rules(baskets("abc abc"), min_count=2)) == 12
    assert len(db.rules(baskets("abc abc"), min_count=2, max_consequent=1)) == 9


def test_a_rule_no_more_confident_than_a_general_one_is_redundant(db):
    found = rules(db, baskets("ac abc b d"), min_count=1, non_redundant=True)

    assert "a>c" in found
    assert "ab>c" not in found


def test_full_words_of_items_and_a_rule_of_twelve(anywhere):
    """Both make long expressions of bit operators, on which Spark's planner can stall."""
    parts = tuple(f"part {number:02}" for number in range(11))
    couples = [(f"left {number}", f"right {number}") for number in range(26)]
    one_short = [[part for part in parts if part != missing] for missing in parts]
    weighted = [([*parts, "glue"], 2), *((list(couple), 2) for couple in couples)]
    weighted += [(items, 1) for items in one_short]
    # Large counts need wide lanes, and then a full word takes the most sums.
    weighted.append((["bag"], 10_000_000))

    found = anywhere.rules(
        pd.DataFrame(weighted, columns=["items", "times"]),
        item="items",
        basket_weight="times",
        min_count=2,
        min_confidence=1,
        max_consequent=1,
        non_redundant=True,
        counting="dense",
    )

    expected = [(parts, ("glue",)), *((("glue",), (part,)) for part in parts)]
    expected += [((a,), (b,)) for couple in couples for a, b in (couple, couple[::-1])]
    assert as_rules(found) == dict.fromkeys(expected, 2)


def test_a_named_consequent_changes_no_measure(db):
    found = rules(db, baskets("ab ab ac c"), min_count=1, consequent="b")

    assert {r: (row["confidence"], row["lift"]) for r, row in found.items()} == {
        "a>b": (2 / 3, 4 / 3)
    }


def test_infinite_conviction_is_null_in_json(db, tmp_path):
    found = db.rules(baskets("ab b c"), min_count=1, consequent="b", measures="all")
    found.write(tmp_path / "rules.json")

    assert found.rows()[0]["conviction"] == math.inf
    [rule] = json.loads((tmp_path / "rules.json").read_text(), parse_constant=pytest.fail)
    assert rule["conviction"] is None


def test_attributes_keep_their_columns_apart(anywhere):
    table = pd.DataFrame({"smoker": ["yes", "no"], "drinker": ["no", "yes"]})

    found = as_itemsets(anywhere.itemsets(table, layout="attributes", min_count=1))

    singles = {("smoker=yes",), ("smoker=no",), ("drinker=yes",), ("drinker=no",)}
    assert set(found) == singles | {("drinker=no", "smoker=yes"), ("drinker=yes", "smoker=no")}


def test_numbers_with_many_values_are_cut_and_identifiers_left_out(anywhere, caplog):
    table = pd.DataFrame({"id": range(40), "age": [n / 2 for n in range(40)], "floor": [1, 2] * 20})

    found = itemsets(anywhere, table, layout="attributes", min_count=1, max_length=1)

    ages = ["age=(-inf, 5)", "age=[5, 10)", "age=[10, 15)", "age=[15, inf)"]
    assert found == dict.fromkeys(ages, 10) | {"floor=1": 20, "floor=2": 20}
    assert 'identifiers: "id"' in caplog.text


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (pd.DataFrame({"a": [1, 1, 0, 0], "b": [True, False, True, False]}), {"layout": "onehot"}),
        (pd.DataFrame({"cart": [["a", "b"], ["a", ""], ["b"], []]}), {"item": "cart"}),
        (
            pd.DataFrame(
                [(1, 1, "a"), (1, 1, "b"), (1, 2, "a"), (2, 1, "b"), (2, 2, None), (None, 1, "a")],
                columns=["Member", "day", "bought"],
            ),
            {"basket": ["member", "day"], "item": "bought"},
        ),
    ],
)
def test_every_layout_counts_empty_baskets(anywhere, source, options):
    rows = anywhere.itemsets(source, min_count=1, **options).rows()

    assert [(row["items"], row["support"]) for row in rows] == [
        (["a"], 0.5),
        (["b"], 0.5),
        (["a", "b"], 0.25),
    ]


def test_the_first_rows_of_a_large_result_are_those_of_the_whole(db):
    source = [[item for item in range(10) if (number + 1) % (item + 2)] for number in range(300)]

    for sort in (None, "conviction", "phi"):
        result = db.rules(source, min_count=1, min_confidence=0, sort=sort)
        rows = result.rows()

        assert len(rows) > 20_000
        assert result.limit(50).rows() == rows[:50]
        values = [row[sort or "leverage"] for row in rows]
        assert values == sorted(values, reverse=True)


WEIGHTED = pd.DataFrame({"basket": [1, 1, 2], "item": ["milk", "tea", "milk"]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 0}, "--min-support is a fraction"),
        ({"min_support": -1}, "--min-support is a fraction"),
        ({"min_support": 5}, "--min-count 5"),
        ({"min_support": 0.1, "min_count": 2}, "cannot both"),
        ({"min_confidence": 80}, "from 0 to 1"),
        ({"min_suport": 0.1}, 'Did you mean "min_support"'),
        ({"closed": True}, 'no option "closed"'),
        ({"item": "iten", "basket": "basket"}, 'Did you mean "item"'),
        ({"where": "basket > 5"}, "no row of the source meets --where"),
        ({"sort": "lif"}, 'Did you mean "lift"'),
        ({"correction": "bh"}, "needs --significant"),
        ({"consequent": "mlik"}, '"mlik" never occurs. Did you mean "milk"'),
        ({"containing": "tea", "exclude_items": "tea"}, "both --containing and --exclude-item"),
        ({"basket_weight": "negative"}, "is -1. A weight is a whole number"),
        ({"basket_weight": "fraction"}, "is 1.5. A weight is a whole number"),
        ({"basket_weight": "varying"}, "varies, from 1 to 2"),
        ({"basket_weight": "gap"}, "is missing"),
        ({"taxonomy": pd.DataFrame({"i": ["tea"] * 2, "p": ["hot", "wet"]})}, "two parents"),
        ({"layout": "onehot"}, 'Column "item" holds "milk", not 0/1'),
    ],
)
def test_bad_requests_name_their_cause_and_store_nothing(db, options, message):
    weights = {"negative": -1, "fraction": 1.5, "varying": [1, 2, 1], "gap": [1, 1, None]}

    with pytest.raises(sqlmine.Error, match=message):
        db.rules(WEIGHTED.assign(**weights), save="shop", **options)
    assert len(db.list()) == 0
