"""`related`: partners and substitutes, against brute force."""

import random
from collections import Counter
from itertools import permutations
from math import sqrt

import pandas as pd
import pytest

import sqlmine
from tests.association.test_properties import SEEDS, as_if_large


def shop(seed):
    """Weighted baskets in two shops. Items 0 and 1, and 2 and 3, keep apart."""
    chance = random.Random(seed)
    baskets = []
    for _ in range(300):
        items = {item for item in range(4, 14) if chance.random() < 1 / (item - 2)}
        items |= {
            chance.choice([0, 1]),
            *chance.choice([[2], [3], [3], [2], [], [2, 3]][: 5 + (chance.random() < 0.2)]),
        }
        baskets.append((chance.choice("ew"), chance.choice([1, 1, 3]), items))
    lines = [(n, *basket[:2], item) for n, basket in enumerate(baskets) for item in basket[2]]
    return baskets, pd.DataFrame(lines, columns=["basket", "shop", "times", "item"])


def counted(baskets, group):
    singles, pairs, total = Counter(), Counter(), 0
    for own, weight, items in baskets:
        if own == group:
            total += weight
            singles.update(dict.fromkeys(items, weight))
            pairs.update(dict.fromkeys(permutations(items, 2), weight))
    return singles, pairs, total


def partners_of(rows, group, item):
    own = [row for row in rows if (row["shop"], row["antecedent"]) == (group, [item])]
    assert [row["rank"] for row in own] == list(range(1, len(own) + 1))
    return own


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_every_item_gets_its_best_partners(anywhere, seed, monkeypatch):
    as_if_large(monkeypatch, random.Random(seed))
    baskets, lines = shop(seed)

    rows = anywhere.related(lines, by="shop", basket_weight="times", top=4).rows()

    for group in "ew":
        singles, pairs, total = counted(baskets, group)
        for item in singles:
            best = sorted((-n, singles[b]) for (a, b), n in pairs.items() if a == item)[:4]
            own = partners_of(rows, group, item)
            assert [(-row["count"], singles[row["consequent"][0]]) for row in own] == best
            for row in own:
                [partner] = row["consequent"]
                lift = pairs[item, partner] * total / singles[item] / singles[partner]
                assert row["lift"] == pytest.approx(lift)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_substitutes_include_those_never_together(anywhere, seed):
    baskets, lines = shop(seed)

    rows = anywhere.related(lines, by="shop", basket_weight="times", negative=True).rows()

    for group in "ew":
        singles, pairs, n = counted(baskets, group)
        for item, x in singles.items():
            wanted = {}
            for other, y in singles.items():
                mean, variance = x * y / n, x * y * (n - x) * (n - y) / (n * n * (n - 1))
                shortfall = (mean - pairs[item, other]) / sqrt(variance)
                if other != item and shortfall >= 3 and pairs[item, other] <= mean / 2:
                    wanted[-shortfall, other] = ([other], pairs[item, other], pytest.approx(mean))
            own = partners_of(rows, group, item)
            found = [(row["consequent"], row["count"], row["expected"]) for row in own]
            assert found == [wanted[key] for key in sorted(wanted)]
        assert partners_of(rows, group, 0)[0]["count"] == 0


@pytest.mark.parametrize(("each", "rules"), [(24, 2), (23, 0)])
def test_substitutes_fall_short_by_three_deviations(db, each, rules):
    """Of 100 baskets, 24 each fall short by 3.14, and 23 each by 2.97."""
    source = [["tea"]] * each + [["coffee"]] * each + [[]] * (100 - 2 * each)

    assert len(db.related(source, negative=True)) == rules


def test_partners_are_saved_rules(db):
    source = [["tea", "jam"]] * 30 + [["tea"]] * 30 + [["rare", "odd"], ["bun"]]
    found = db.related(source, save="partners")

    assert db.show("partners").rows() == found.rows()
    assert db.sql("SELECT max(rank) AS rank FROM partners_rules").rows() == [{"rank": 1}]
    assert db.recommend("partners", have=["jam"]).rows()[0]["item"] == "tea"
    db.related(source, negative=True, save="apart")
    with pytest.raises(sqlmine.Error, match="substitutes"):
        db.recommend("apart", have=["jam"])


def test_partners_next_time(db):
    lines = [(2 * n + later, n, later, item) for n in range(3) for later, item in enumerate("ab")]
    frame = pd.DataFrame(lines, columns=["basket", "who", "day", "item"])

    [rule] = db.related(frame, customer="who", time="day").rows()

    assert (rule["antecedent"], rule["consequent"], rule["count"]) == (["a"], ["b"], 3)


def test_the_list_shows_only_the_options_that_were_given(db):
    db.related([["tea", "jam"]] * 3, save="plain")
    db.related([["tea", "jam"]] * 3, top=3, save="short")

    assert [row["settings"] for row in db.list()] == ["", "top=3"]
