"""Worked examples of recommending, evaluating and comparing, and input that they must refuse."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import sqlmine
from sqlmine.association.recommend import recommend
from sqlmine.association.ruleset import RuleSet
from sqlmine.options.using import RecommendOptions

BASKETS = [list(word) for word in ["ab", "ab", "ac", "c", "c", "cd", "c", "e"]]
ORDERS = "SELECT * FROM (VALUES (1, 'a'), (1, 'b'), (2, 'a'), (2, 'b'), (3, 'c')) t(ticket, sku)"


def items(result):
    return [row["item"] for row in result]


@pytest.fixture
def shop(anywhere):
    anywhere.rules(BASKETS, min_count=2, save="shop")
    return anywhere


def with_settings(db, **settings):
    rules = RuleSet.saved(db.store, db.store.open("shop"))
    return replace(rules, settings={**rules.settings, **settings})


def test_bestsellers_compete_however_rare(shop):
    rows = shop.recommend("shop", have="a").rows()
    assert [(r["item"], r["confidence"], r["because"]) for r in rows] == [
        ("b", 2 / 3, ["a"]),
        ("c", 5 / 8, []),
        ("d", 1 / 8, []),
        ("e", 1 / 8, []),
    ]
    assert items(shop.recommend("shop", have="a", no_bestsellers=True)) == ["b"]
    assert items(shop.recommend("shop", have="a", exclude_items=["b", "d"])) == ["c", "e"]


@pytest.mark.parametrize(
    ("options", "offered"), [({"consequent": "b"}, "b"), ({"exclude_items": "c"}, "abd")]
)
def test_bestsellers_keep_to_the_saved_options(db, options, offered):
    db.rules(BASKETS, min_count=2, save="shop", **options)
    assert items(db.recommend("shop", have="e")) == list(offered)


def test_unknown_items_are_skipped_and_every_basket_is_answered(shop, caplog):
    assert items(shop.recommend("shop", have=["a", "NEW"], top=1)) == ["b"]
    assert items(shop.recommend("shop", have=["NEW"], top=1)) == ["c"]
    assert 'Skipped "NEW"' in caplog.text
    assert items(shop.recommend("shop", [["a", "x"], ["y"], []], top=1)) == ["b", "c", "c"]
    assert '2 items that "shop" never saw: "x", "y"' in caplog.text


@pytest.mark.parametrize("settings", [{"job": "related"}, {"chosen": ["min_count"]}])
def test_a_rule_seen_twice_does_not_crowd_out_a_bestseller(shop, settings):
    assert items(shop.recommend("shop", have="b", top=1)) == ["a"]
    options = RecommendOptions(have=("b",), top=1)
    assert items(recommend(shop.store, with_settings(shop, **settings), None, options)) == ["c"]


def test_rules_need_not_be_saved(db, monkeypatch):
    stored = []
    monkeypatch.setattr(db.store, "save", lambda name, contents, source: stored.append(contents))
    with db.engine.job():
        db.rules(BASKETS, min_count=2, save="shop")
        rules = RuleSet.unsaved(db.engine, *stored)
        offers = recommend(db.store, rules, None, RecommendOptions(have=("a",)))
    assert items(offers) == list("bcde")


def test_substitutes_are_not_recommended(shop):
    rules = with_settings(shop, options={"negative": True})
    with pytest.raises(sqlmine.Error, match="substitutes"):
        recommend(shop.store, rules, None, RecommendOptions(have=("b",)))


def test_excluding_a_group_excludes_its_items(db):
    taxonomy = pd.DataFrame({"item": list("abcde"), "aisle": list("pqqqr")})
    db.rules(BASKETS, min_count=2, taxonomy=taxonomy, save="shop")
    assert items(db.recommend("shop", have="a", exclude_items="q*")) == ["e"]


def test_names_and_case_carry_over(db):
    lines = [(1, "m1", "Milk "), (1, "T", "Tea"), (2, "M1", "milk?"), (2, "T", "Tea")]
    lines += [(3, "m1", "Milk"), (3, "T2", "Tea")]
    table = pd.DataFrame(lines, columns=["basket", "item", "name"])
    db.rules(table, ignore_case=True, item_name="name", min_count=2, save="shop")

    for have in ("M1", "milk"):
        [row] = db.recommend("shop", have=have, no_bestsellers=True).rows()
        assert (row["item"], row["item_code"]) == ("Tea (T)", "T")
    codes_only = table[["basket", "item"]].replace("T", "t")
    assert [row["count_now"] for row in db.compare("shop", codes_only)] == [2, 2]
    assert db.evaluate("shop", codes_only[:4], top=1).hit_rate == 1


def test_each_basket_takes_the_rules_of_its_own_group(anywhere):
    lines = [("east", 1, "a"), ("east", 1, "b"), ("west", 1, "a"), ("west", 1, "c")]
    table = pd.DataFrame(lines, columns=["shop", "basket", "item"])
    anywhere.rules(table, by="shop", min_count=1, save="shops")

    for result in (anywhere.recommend("shops", have="a"), anywhere.recommend("shops", table[::2])):
        assert [(row["shop"], row["item"]) for row in result] == [("east", "b"), ("west", "c")]
    elsewhere = table[:2].assign(shop="north")
    assert [(r["item"], r["confidence"]) for r in anywhere.recommend("shops", elsewhere)] == [
        ("c", 0.5)
    ]
    with pytest.raises(sqlmine.Error, match="none of those"):
        anywhere.compare("shops", elsewhere)
    now = [(r["shop"], r["count_now"], r["p_value"]) for r in anywhere.compare("shops", table[:2])]
    assert now == [("east", 1, 1)] * 2 + [("west", 0, None)] * 2


def test_rules_are_compared_in_each_group(shop):
    lines = [("east", 1, "a"), ("east", 1, "b"), ("west", 1, "a"), ("west", 1, "c")]
    table = pd.DataFrame(lines, columns=["town", "basket", "item"])
    rows = shop.compare("shop", table, by="town").rows()
    assert {(r["town"], *r["antecedent"]): r["confidence_now"] for r in rows} == {
        ("east", "a"): 1,
        ("east", "b"): 1,
        ("west", "a"): 0,
        ("west", "b"): None,
    }


def test_the_saved_columns_apply_but_not_the_saved_condition(db):
    db.rules(ORDERS, basket="ticket", item="sku", where="ticket < 3", min_count=1, save="r")

    assert [row["ticket"] for row in db.recommend("r", ORDERS, top=1)] == [3]
    assert items(db.recommend("r", "SELECT 1 AS ticket, 'a' AS code", item="code")) == ["b"]
    assert items(db.recommend("r", "SELECT 1 AS basket, 'a' AS item")) == ["b"]
    with pytest.raises(sqlmine.Error, match='no column "ticket"'):
        db.recommend("r", "SELECT 1 AS x, 'a' AS y")


def test_a_files_dialect_carries_over_only_to_files_of_its_kind(db, tmp_path):
    (path := tmp_path / "old.csv").write_text("1;a\n1;b\n2;a\n2;b\n")
    columns = {"basket": "column1", "item": "column2"}
    db.rules(path, no_header=True, delimiter=";", min_count=1, save="r", **columns)
    assert db.evaluate("r", path).baskets == 2
    assert items(db.recommend("r", "SELECT 1 AS column1, 'a' AS column2")) == ["b"]


def test_numbers_fall_into_the_ranges_that_were_mined(anywhere):
    people = "SELECT id AS age, if(id < 10, 'y', 'n') AS young FROM range({}) t(id)"
    options = {"layout": "attributes", "min_count": 10, "min_confidence": 1}
    twice = f"{people} UNION ALL {people}".format(40, 40)
    anywhere.rules(twice, save="r", **options)

    rows = anywhere.compare("r", people.format(100)).rows()

    assert {(*r["antecedent"], r["count_now"]) for r in rows} == {
        ("age=(-inf, 10)", 10),
        ("young=y", 10),
        ("age=[10, 20)", 10),
        ("age=[20, 30)", 10),
        ("age=[30, inf)", 70),
    }


@pytest.mark.parametrize("job", ["evaluate", "compare"])
def test_a_source_with_none_of_the_items_is_refused(shop, job):
    with pytest.raises(sqlmine.Error, match='none of the items of "shop"'):
        getattr(shop, job)("shop", [["x", "y"]])


def test_bad_input_is_refused(shop):
    shop.fit("bayes", ORDERS, label="sku", save="model")
    shop.itemsets(BASKETS, min_count=2, save="sets")
    weighed = pd.DataFrame({"basket": [7, 7], "item": ["a", "b"], "times": [1, 2]})
    for job, message in [
        (lambda: shop.evaluate("shop"), "give a source"),
        (lambda: shop.evaluate("shop", [["a"], ["b"]]), "no basket has two items"),
        (lambda: shop.evaluate("shop", BASKETS, label="x"), "--label does not apply to rules"),
        (lambda: shop.evaluate("model", top=5), "--top does not apply to a model"),
        (lambda: shop.compare("sets", BASKETS), "holds itemsets, not rules"),
        (lambda: shop.compare("shop", weighed, basket_weight="times"), 'basket "7"'),
    ]:
        with pytest.raises(sqlmine.Error, match=message):
            job()


def test_hit_rates_are_one_json_object(shop, tmp_path):
    shop.evaluate("shop", [["a", "b"], ["c"]], top=1).write(path := tmp_path / "hits.json")
    figures = {"baskets": 1, "hit_rate": 1, "bestseller_hit_rate": 0, "coverage": 1}
    assert json.loads(path.read_text()) == figures


def test_rules_of_format_1_are_used(tmp_path):
    fixture = Path(__file__).parents[1] / "store" / "fixtures" / "version1.duckdb.gz"
    (path := tmp_path / "old.duckdb").write_bytes(gzip.decompress(fixture.read_bytes()))
    with sqlmine.connect(path) as db:
        offers = [(r["item"], r["because"]) for r in db.recommend("shop", have="e")]
        assert offers == [("a", ["e"]), ("c", []), ("b", [])]
        assert sorted(r["count_now"] for r in db.compare("shop", [["a", "e"]])) == [0, 0, 1, 1]
        assert db.evaluate("shop", [["a", "e"]]).hit_rate == 1
        with pytest.raises(sqlmine.Error, match="earlier sqlmine"):
            db.refresh("shop")


def test_the_macro_takes_codes(db):
    db.install()
    db.sql(
        "CREATE TABLE coded AS SELECT ['Tea'] AS antecedent, ['Jam'] AS consequent, 0.5 AS "
        "confidence, 2 AS lift, [7] AS antecedent_code, [8] AS consequent_code"
    )
    for have, offered in [("[7]", ["Jam"]), ("['Tea']", ["Jam"]), ("['Tea', '8']", [])]:
        assert items(db.sql(f"FROM apriori_recommend('coded', {have})")) == offered


@pytest.mark.parametrize("taxonomy", [None, "SELECT 10 AS item, 'hot' AS parent"])
def test_a_code_in_a_source_is_not_taken_for_another_items_name(db, taxonomy):
    lines = [(1, 1, "10"), (1, 10, "Tea"), (2, 1, "10"), (2, 10, "Tea"), (3, 7, "Jam")]
    frame = pd.DataFrame(lines, columns=["basket", "item", "name"])
    rules = db.rules(frame, item_name="name", min_count=1, taxonomy=taxonomy)

    assert {(row["count"], row["count_now"]) for row in rules.compare(frame)} == {(2, 2)}
    assert [row["item"] for row in rules.recommend(frame, top=1)] == ["Jam", "Jam", "10"]


def test_a_group_that_was_left_out_takes_everyones_bestsellers(db, caplog):
    lines = [("large", n, "tea") for n in range(40)] + [("tiny", 40, "odd")]
    frame = pd.DataFrame(lines, columns=["item", "basket", "product"])
    options = {"basket": "basket", "item": "product", "by": "item"}

    offers = db.rules(frame, **options).recommend(have=["new"], top=1).rows()

    assert [(row["item_1"], row["item"]) for row in offers] == [("large", "tea"), ("tiny", "tea")]
    db.rules(frame, min_baskets=50, **options)
    assert "Lower --min-baskets" in caplog.text


def test_the_macro_refuses_substitutes(db):
    db.install()
    db.related([["tea"], ["coffee"]] * 20, negative=True, save="apart")

    with pytest.raises(sqlmine.Error, match="substitutes"):
        db.sql("FROM apriori_recommend('apart_rules', ['tea'])").rows()
