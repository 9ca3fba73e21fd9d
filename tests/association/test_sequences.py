"""What is bought next, against brute force."""

import random
from collections import Counter

import pytest

from sqlmine.association.catalogue import Catalogue
from sqlmine.association.layouts import read_lines
from sqlmine.options.baskets import LineOptions
from tests.association.histories import (
    COLUMNS,
    GROUPS,
    SPANS,
    TAXONOMY,
    as_frame,
    pairs,
    random_orders,
)
from tests.association.oracle import subsets
from tests.association.test_properties import sometimes
from tests.conftest import EXAMPLES

SEEDS = range(max(EXAMPLES // 2, 1))


def random_case(seed):
    chance = random.Random(seed)
    orders = random_orders(chance)
    options = sometimes(chance, 0.35, by=["shop"], basket_weight=["times"], taxonomy=[TAXONOMY])
    options["within"] = list(SPANS)[seed % len(SPANS)]
    expected = list(pairs(orders, options["within"], GROUPS if "taxonomy" in options else None))
    return as_frame(orders, chance), COLUMNS | options, expected


@pytest.mark.parametrize("has_value", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_each_basket_is_paired_with_what_follows(anywhere, seed, has_value):
    frame, given, expected = random_case(seed)
    options = LineOptions(**given, value="paid" if has_value else None)
    store, engine = anywhere.store, anywhere.engine
    with engine.job():
        catalogue = Catalogue.of(store, read_lines(store, frame, options), options)
        rows = engine.rows(
            f"SELECT basket_1, {'segment' if options.by else 'NULL'}, "
            f"{'weight' if options.basket_weight else 1}, {'value' if has_value else 1}, "
            f"i.label, i.is_later "
            f"FROM {catalogue.lines} l LEFT JOIN {catalogue.items} i ON i.item = l.item"
        )
        tallied = engine.rows(f"SELECT label, is_later, lines FROM {catalogue.items}")

    found = {}
    for key, shop, weight, value, label, is_later in rows:
        sides = found.setdefault((key, shop, weight), (Counter(), Counter()))
        if label is not None:
            sides[is_later][label] += value
    assert len(found) == len(expected)
    for order, now, later in expected:
        shop, weight = order.shop if options.by else None, options.basket_weight and order.times
        found_now, found_later = found[order.key, shop, weight or 1]
        assert (found_now.keys(), found_later.keys()) == (now.keys(), later.keys())
        if has_value:
            assert (found_now, found_later) == (now, later)
        else:
            assert all(n == 1 for item, n in found_later.items() if not item.endswith("*"))
    lines = Counter((label, is_later) for *_, label, is_later in rows)
    assert all(count == lines[label, is_later] for label, is_later, count in tallied)


def sides_of(items):
    """The subsets that hold no item with its own group."""
    return [side for side in subsets(items) if not any(GROUPS.get(item) in side for item in side)]


@pytest.mark.parametrize("seed", SEEDS)
def test_rules_of_what_is_bought_next_agree_with_brute_force(anywhere, seed):
    frame, options, expected = random_case(seed)
    least, longest = 1 + seed % 3, 2 + seed % 5
    total, before, after, both = Counter(), Counter(), Counter(), Counter()
    for order, now, later in expected:
        shop = order.shop if "by" in options else None
        weight = order.times if "basket_weight" in options else 1
        total[shop] += weight
        before.update({(shop, x): weight for x in sides_of(now)})
        after.update({(shop, y): weight for y in sides_of(later)})
        both.update({(shop, x, y): weight for x in sides_of(now) for y in sides_of(later)})

    rows = anywhere.rules(
        frame, min_count=least, min_confidence=0.25, max_length=longest, **options
    ).rows()

    found = {(r.get("shop"), tuple(r["antecedent"]), tuple(r["consequent"])): r for r in rows}
    assert len(found) == len(rows)
    assert {rule: row["count"] for rule, row in found.items()} == {
        (shop, x, y): count
        for (shop, x, y), count in both.items()
        if count >= least and 4 * count >= before[shop, x] and len(x + y) <= longest
    }
    for (shop, x, y), row in found.items():
        assert row["support"] == pytest.approx(row["count"] / total[shop])
        assert row["confidence"] == pytest.approx(row["count"] / before[shop, x])
        assert row["lift"] == pytest.approx(row["confidence"] * total[shop] / after[shop, y])
