"""What sqlmine chooses when it is given no thresholds, and what it refuses when it is."""

import random
import re
import shlex

import pandas as pd
import pytest

import sqlmine
from tests.association.oracle import Oracle, as_rules


def printed_options(notes):
    """The options of the note, as keywords."""
    [flags] = re.findall(r"exploring with (.*)", notes)
    words = [*shlex.split(flags), "--"]
    return {
        word[2:].replace("-", "_"): True if following.startswith("--") else following
        for word, following in zip(words, words[1:], strict=False)  # noqa: RUF007
        if word.startswith("--")
    }


def habits(seed, baskets=300):
    chance = random.Random(seed)
    found = [[item for item in "abcdefgh" if chance.random() < 0.3] for _ in range(baskets)]
    return [each + ["x"] * ("a" in each and "b" in each) + ["y"] * ("c" in each) for each in found]


@pytest.mark.parametrize("sort", [None, "lift"])
def test_exploring_gives_the_best_rules_and_prints_how(anywhere, sort, caplog):
    found = anywhere.rules(habits(1), sort=sort).rows()

    options = printed_options(caplog.text)
    assert options["min_count"] == "3"
    expected = Oracle(habits(1)).rules(
        min_count=3, min_confidence=0.1, min_lift=1.1, max_consequent=1, non_redundant=True
    )
    assert as_rules(found) == expected
    assert anywhere.rules(habits(1), **{"sort": sort} | options).rows() == found


def test_items_in_every_basket_do_not_hide_a_rule(db, caplog):
    always = [f"c{number}" for number in range(30)]
    source = [always + ["tea", "jam"] * (line % 4 == 0) for line in range(200)]

    found = db.rules(source)

    assert as_rules(found) == {(("jam",), ("tea",)): 50, (("tea",), ("jam",)): 50}
    assert db.rules(source, **printed_options(caplog.text)).rows() == found.rows()


def test_exploring_raises_the_count_where_pairs_are_too_many(db, caplog):
    source = [list(range(200))] * 2 + [[1, 2]] * 20 + [[3]] * 20

    assert len(db.rules(source, max_results=1000)) == 2
    assert printed_options(caplog.text)["min_count"] == "6"


def test_a_terminal_shows_each_set_of_items_once(db):
    found = db.rules([["tea", "jam"]] * 3 + [["bun"]] * 3, save="shop")

    for shown in (found.text(), db.show("shop").text()):
        assert shown.count("tea") == 1
        assert "1 of 2 rows, one rule for each set of items" in shown
    assert len(found.rows()) == 2


def test_groups_too_small_to_judge_are_left_out(db, caplog):
    sizes = {"large": 200, "tiny": 4}
    lines = [
        (shop, number, item)
        for shop, size in sizes.items()
        for number in range(size)
        for item in (["tea", "jam"] if number % 2 else ["bun"])
    ]
    frame = pd.DataFrame(lines, columns=["shop", "basket", "item"])

    assert {row["shop"] for row in db.rules(frame, by="shop", min_count=2)} == {"large", "tiny"}
    found = db.rules(frame, by="shop", min_count=2, min_baskets=5)
    assert {row["shop"] for row in found} == {"large"}
    assert {row["shop"] for row in db.rules(frame, by="shop")} == {"large"}
    assert "Left out 1 group of fewer than 30 baskets" in caplog.text


def test_a_note_names_each_threshold_that_was_not_given(db, caplog):
    db.rules(habits(1), min_count=5)
    db.rules(habits(1), top=3, sort="lift")

    assert caplog.messages == [
        "Also using --min-confidence 0.5",
        "Also using --min-count 3 --min-confidence 0.5",
    ]


def noise(seed):
    """1,500 baskets of 40 independent items, each in 8% of them."""
    return f"""
        SELECT basket, basket % 2 AS half,
               CASE WHEN hash(basket, item, {seed}) % 100 < 8 THEN item END AS item
        FROM range(1500) a(basket), range(40) b(item)"""


@pytest.mark.slow
def test_noise_seldom_passes_as_significant(db):
    variants = [
        {"min_count": 3, "min_confidence": 0.3},
        {"min_count": 3, "min_lift": 2, "min_confidence": 0, "correction": "bh"},
        {"min_count": 3, "min_confidence": 0.2, "by": "half"},
        {"min_count": 2, "min_confidence": 0.2, "consequent": 1},
    ]
    fooled = [len(db.rules(noise(n), significant=0.05, **variants[n % 4])) > 0 for n in range(24)]

    assert sum(fooled) <= 2
    assert len(db.rules(noise(0), significant=0.05, correction="none", **variants[0]))


def test_the_sample_shops_habits_are_significant(db):
    db.demo()

    found = db.rules("orders", basket="order_id", item="product", significant=0.05)

    planted = [("nappies", "baby wipes"), ("burgers", "buns"), ("flour", "sugar"), ("ham", "bread")]
    assert {((a,), (b,)) for a, b in planted} <= as_rules(found).keys()


def nearly_full(items, baskets, share):
    return f"""
        SELECT basket, item FROM range({baskets}) a(basket), range({items}) b(item)
        WHERE hash(basket, item) % 100 < {share}"""


def test_an_explosion_that_is_not_certain_is_foreseen_by_samples(db, monkeypatch):
    monkeypatch.setattr("sqlmine.association.limits._SWOLLEN_LEVEL", 1000)
    monkeypatch.setattr("sqlmine.association.limits._SAMPLED_ROWS", 1000)
    source = nearly_full(24, 2000, 70)

    with pytest.raises(sqlmine.Error, match=r"about [\d,]+ itemsets"):
        db.itemsets(source, min_count=130, max_results=200_000)
    assert 150_000 < len(db.itemsets(source, min_count=200, max_results=400_000)) < 400_000


def test_a_refusal_names_the_small_group_to_blame(db):
    lines = [("Malta", 0, item) for item in range(40)] + [("UK", n, n % 3) for n in range(300)]
    frame = pd.DataFrame(lines, columns=["country", "basket", "item"])

    with pytest.raises(sqlmine.Error, match=r'"Malta", which has 1 basket.*--min-baskets'):
        db.rules(frame, by="country", min_support=0.02)


@pytest.mark.parametrize(
    ("items", "call", "way_out"),
    [
        (30, "itemsets({}, min_count := 2)", "set max_length"),
        (12, "rules({}, min_count := 2, max_results := 500000)", "set max_consequent"),
        (
            300,
            "rules({}, min_count := 2, max_length := 2, max_results := 999)",
            "the basket column",
        ),
    ],
)
def test_a_macro_refuses_an_explosion(db, items, call, way_out):
    db.install()
    db.load(nearly_full(items, 2, 100), table="equal")

    with pytest.raises(sqlmine.Error, match=f"too many.*{way_out}"):
        db.sql("FROM apriori_" + call.format("'equal', basket, item")).rows()
    pairs = db.sql("FROM apriori_itemsets('equal', basket, item, min_count := 2, max_length := 2)")
    assert len(pairs) == items * (items + 1) / 2
