"""Random baskets and random combinations of options, against brute force."""

import random

import pandas as pd
import pytest

from tests.association.oracle import Oracle, as_itemsets, as_rules
from tests.conftest import EXAMPLES

ITEMS = "abcdefg"
TAXONOMY = pd.DataFrame({"item": list("abcde"), "group": list("ppqqr"), "top": list("xxxxy")})
PARENTS = {item: (f"{group}*", f"{top}**") for item, group, top in TAXONOMY.values} | {
    f"{group}*": (f"{top}**",) for _, group, top in TAXONOMY.values
}
THRESHOLDS_OF_SIZE = [
    "pairs._PAIRS_KEPT",
    "pairs._PAIRS_WORTH_SIEVING",
    "limits._SWOLLEN_LEVEL",
    "limits._SWELLING",
    "results._WORTH_NARROWING",
]
SEEDS = range(EXAMPLES)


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
    options |= sometimes(chance, 0.15, min_length=[2])
    if "top" in options and chance.random() < 0.5:
        options["sort"] = chance.choice(["lift", "leverage"]) if kind == "rules" else "size"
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
    needs_a_count = {"maximal", "significant", "sort"} & set(options)
    if "top" in options and not needs_a_count and chance.random() < 0.5:
        return options
    return options | chance.choice([{"min_count": 1}, {"min_count": 3}, {"min_support": 0.25}])


def as_if_large(patch, chance):
    """Send a small input down the paths that only large ones take."""
    if chance.random() < 0.5:
        patch.setattr("sqlmine.engine.DuckEngine.widest_bitmap", chance.choice([8, 16]))
    if chance.random() < 0.5:
        narrow = classmethod(lambda cls, total, items: cls(total, 1))
        patch.setattr("sqlmine.association.packing.Packing.of", narrow)
    if chance.random() < 0.5:
        patch.setattr("sqlmine.engine.duck._ROWS_OF_A_PART", 1)
    for name in chance.sample(THRESHOLDS_OF_SIZE, 3):
        patch.setattr(f"sqlmine.association.{name}", 0)


@pytest.mark.parametrize("kind", ["itemsets", "rules"])
@pytest.mark.parametrize("seed", SEEDS)
def test_any_combination_of_options_agrees_with_brute_force(anywhere, kind, seed, monkeypatch):
    chance = random.Random(f"{kind} {seed}")
    counting = chance.choice(["sparse", "dense"])
    as_if_large(monkeypatch, chance)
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
    if kind == "rules":
        groups = len(set(TAXONOMY["group"]) | set(TAXONOMY["top"])) if "taxonomy" in extras else 0
        options |= {"items": len(ITEMS) + groups, "groups": len(oracles)}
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
