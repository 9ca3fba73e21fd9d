"""Random baskets and random combinations of options, against brute force."""

import os
import random

import pandas as pd
import pytest

from tests.association.oracle import Oracle, as_itemsets, as_rules

ITEMS = "abcdefg"
TAXONOMY = pd.DataFrame({"item": list("abcde"), "group": list("ppqqr"), "top": list("xxxxy")})
PARENTS = {item: (f"{group}*", f"{top}**") for item, group, top in TAXONOMY.values} | {
    f"{group}*": (f"{top}**",) for _, group, top in TAXONOMY.values
}
SEEDS = range(int(os.environ.get("SQLMINE_EXAMPLES", "40")))


def random_baskets(chance):
    shares = {item: chance.choice([0.1, 0.3, 0.6, 0.9, 1]) for item in ITEMS}
    count = chance.choice([3, 12, 70, 200])
    baskets = [[i for i in ITEMS if chance.random() < shares[i]] for _ in range(count)]
    for basket in baskets:
        basket += ["b"] if "a" in basket and chance.random() < 0.8 else []
    return [list(ITEMS), *baskets]


def sometimes(chance, share, **choices):
    return {
        name: chance.choice(values) for name, values in choices.items() if chance.random() < share
    }


def random_options(chance, kind):
    options = sometimes(
        chance, 0.25, top=[1, 5, 30], max_length=[2, 3], containing=[["c"], ["b", "c"]]
    )
    if kind == "itemsets":
        options |= chance.choice([{}, {}, {"closed": True}, {"maximal": True}])
    else:
        options["min_confidence"] = chance.choice([0, 0.3, 0.5, 0.8, 1])
        options |= sometimes(chance, 0.25, min_lift=[1, 1.1], max_consequent=[1, 2])
        options |= sometimes(chance, 0.2, antecedent=[["a", "b"], ["a", "b", "d", "e"]])
        options |= sometimes(chance, 0.2, consequent=[["c"], ["b", "c", "f"]], non_redundant=[True])
        if chance.random() < 0.25:
            options["significant"] = chance.choice([0.05, 0.6])
            options["correction"] = chance.choice(["bonferroni", "bh", "none"])
    if "top" in options and not {"maximal", "significant"} & set(options) and chance.random() < 0.5:
        return options
    return options | chance.choice([{"min_count": 1}, {"min_count": 3}, {"min_support": 0.25}])


@pytest.mark.parametrize("kind", ["itemsets", "rules"])
@pytest.mark.parametrize("counting", ["sparse", "dense"])
@pytest.mark.parametrize("seed", SEEDS)
def test_any_combination_of_options_agrees_with_brute_force(anywhere, kind, counting, seed):
    chance = random.Random(f"{kind} {counting} {seed}")
    options = random_options(chance, kind)
    extras = sometimes(chance, 0.25, by=["shop"], basket_weight=["times"], exclude_items=[["g"]])
    extras |= sometimes(chance, 0.2, taxonomy=[TAXONOMY])
    oracles, lines = {}, []
    for shop in ["east", "west", None] if "by" in extras else ["east"]:
        baskets = random_baskets(chance)
        weights = [1, *(chance.choice([0, 1, 2, 5, 12]) for _ in baskets[1:])]
        oracles[shop] = Oracle(
            baskets,
            weights if "basket_weight" in extras else None,
            PARENTS if "taxonomy" in extras else None,
            extras.get("exclude_items", ()),
        )
        for number, (basket, weight) in enumerate(zip(baskets, weights, strict=True)):
            lines += [(shop, number, weight, item) for item in basket or [None]]
    chance.shuffle(lines)
    frame = pd.DataFrame(lines, columns=["shop", "order", "times", "product"])

    mine = getattr(anywhere, kind)
    rows = mine(
        frame, basket="order", item="product", counting=counting, **options, **extras
    ).rows()

    as_found = as_rules if kind == "rules" else as_itemsets
    for shop, oracle in oracles.items():
        own = [row for row in rows if row.get("shop", "east") == shop]
        assert as_found(own) == getattr(oracle, kind)(**options)
        for row in own:
            assert row["support"] == pytest.approx(row["count"] / oracle.total)
            if kind == "rules":
                sides = tuple(row["antecedent"]), tuple(row["consequent"])
                assert row["confidence"] == pytest.approx(oracle.confidence(*sides))
                assert row["lift"] == pytest.approx(oracle.lift(*sides))
                if "significant" in options:
                    assert row["p_value"] == pytest.approx(float(oracle.p_value(*sides)), rel=1e-8)


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_recommendations_agree_with_brute_force(anywhere, seed):
    chance = random.Random(seed)
    baskets = random_baskets(chance)
    # With so many items, some share a bit of the signature that baskets are matched by.
    rare = [f"r{number}" for number in range(120)]
    baskets += [chance.sample(rare, 3) for _ in range(40 * (seed % 2))] * 2
    options = {"min_count": 2, "min_confidence": 0.3, "max_consequent": 1}
    anywhere.rules(baskets, save="shop", **options)
    oracle = Oracle(baskets)
    rules = oracle.rules(**options)

    rows = anywhere.recommend("shop", baskets, top=3).rows()

    for number, basket in enumerate(baskets, 1):
        offers = sorted(
            (-oracle.confidence(x, y), -oracle.lift(x, y), len(x), y[0], list(x))
            for x, y in rules
            if set(x) <= set(basket) and y[0] not in basket
        )
        best = {}
        for *_, item, because in offers:
            best.setdefault(item, because)
        given = [(row["item"], row["because"]) for row in rows if row["basket"] == number]
        assert given == list(best.items())[:3]
