"""Recommending, evaluating, comparing and valuing, on random baskets, against brute force."""

import hashlib
import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

import pandas as pd
import pytest
from scipy.stats import fisher_exact

from tests.conftest import EXAMPLES

SEEDS = range(max(EXAMPLES // 5, 1))
ITEMS = "abcdefg"
PARENTS = {"a": "p*", "b": "p*", "c": "q*", "d": "q*"}
TAXONOMY = pd.DataFrame({"item": list(PARENTS), "group": [up[0] for up in PARENTS.values()]})
COLUMNS = {"basket": "ticket", "item": "product"}


@dataclass
class Basket:
    key: int
    shop: str
    weight: int
    prices: dict[str, int]
    later: dict[str, int] = field(default_factory=dict)


class Case:
    """Options, baskets to mine and baskets to test on, all drawn from one seed."""

    def __init__(self, seed, sequences=False):
        self.chance = chance = random.Random(seed)
        extras = {"by": "shop", "basket_weight": "times", "taxonomy": TAXONOMY}
        # Eight seeds give every combination, and the first has them all.
        left_out = 3 * seed % 8
        self.extras = {n: extras[n] for bit, n in enumerate(extras) if not left_out >> bit & 1}
        self.sequences = sequences
        if sequences:
            self.extras |= {"customer": "client", "time": "day"}
        self.thresholds = {"min_count": 2, "min_confidence": chance.choice([0, 0.4])}
        self.thresholds |= {"max_length": 4, "max_consequent": chance.choice([1, 2])}
        (self.old, self.old_frame), (self.new, self.new_frame) = self.draw(""), self.draw("z")

    def draw(self, unseen):
        chance, baskets, lines = self.chance, [], []
        shares = {item: chance.choice([0.15, 0.4, 0.7]) for item in ITEMS + unseen}
        for key in range(50):
            items = [item for item, share in shares.items() if chance.random() < share]
            prices = {item: chance.randint(1, 9) for item in (shares if key < 2 else items)}
            shop = "ew"[key % 2] if "by" in self.extras else "e"
            weight = chance.choice([0, 1, 3]) if "basket_weight" in self.extras and key > 1 else 1
            baskets.append(Basket(key, shop, weight, prices))
            day = pd.Timestamp("2024-01-01") + pd.Timedelta(days=key)
            for item, price in prices.items() or [(None, 0)]:
                # Two lines of one item, whose money adds up.
                lines += [(key, shop, weight, key % 4, day, item, part) for part in (price - 1, 1)]
        chance.shuffle(lines)
        names = ["ticket", "shop", "times", "client", "day", "product", "price"]
        if self.sequences:
            for basket, following in zip(baskets, baskets[4:], strict=False):
                basket.later = following.prices
            baskets = baskets[:-4]
        return baskets, pd.DataFrame(lines, columns=names)

    def mine(self, db, **further):
        options = COLUMNS | self.extras | self.thresholds | further
        return db.rules(self.old_frame, save="r", **options)

    def money(self, prices):
        """On each item, and on each group."""
        money = Counter(prices)
        for item in prices if "taxonomy" in self.extras else ():
            if item in PARENTS:
                money[PARENTS[item]] += prices[item]
        return money

    def sides(self, basket):
        now = self.money(basket.prices)
        return now, self.money(basket.later) if self.sequences else now

    def holding(self, baskets, shop, antecedent=(), consequent=()):
        def holds(basket):
            now, later = self.sides(basket)
            return all(i in now for i in antecedent) and all(i in later for i in consequent)

        return [basket for basket in baskets if basket.shop == shop and holds(basket)]

    def count(self, *arguments):
        return sum(basket.weight for basket in self.holding(*arguments))

    def offers(self, rules, bestsellers=True):
        """For each shop, best first: (item, because, confidence)."""
        offers = {}
        for shop in {basket.shop for basket in self.old}:
            total = self.count(self.old, shop)
            own = [(r["antecedent"], r["consequent"]) for r in rules if r.get("shop", "e") == shop]
            ranked = []
            for x, y in own + [([], [item]) for item in ITEMS if bestsellers]:
                confidence = Fraction(
                    self.count(self.old, shop, x, y), self.count(self.old, shop, x)
                )
                lift = confidence * total / self.count(self.old, shop, (), y)
                ranked += [(-confidence, len(y), -lift, len(x), i, x) for i in y if "*" not in i]
            offers[shop] = [(i, x, float(-worst)) for worst, *_, i, x in sorted(ranked)]
        return offers

    def best(self, offers, items, top, excluded=()):
        held, best = self.money(dict.fromkeys(items, 1)), {}
        for item, because, confidence in offers:
            is_new = self.sequences or item not in held
            if is_new and item not in excluded and all(each in held for each in because):
                best.setdefault(item, (item, because, confidence))
        return list(best.values())[:top]


@pytest.fixture(params=SEEDS)
def case(request):
    return Case(request.param, sequences=request.param % 3 == 2)


def test_recommendations_agree_with_brute_force(anywhere, case):
    rules = case.mine(anywhere).rows()
    top, plain = case.chance.choice([1, 3, 10]), case.chance.random() < 0.3
    excluded = case.chance.choice([[], ["e"]])

    rows = anywhere.recommend(
        "r", case.new_frame, top=top, no_bestsellers=plain, exclude_items=excluded
    ).rows()

    offers = case.offers(rules, bestsellers=not plain)
    for basket in case.new:
        own = [row for row in rows if row["ticket"] == basket.key]
        given = [(row["item"], row["because"], row["confidence"]) for row in own]
        assert given == case.best(offers[basket.shop], basket.prices, top, excluded)


def test_hit_rates_agree_with_brute_force(anywhere, case):
    rules = case.mine(anywhere).rows()
    offers, bestsellers, sums = case.offers(rules), case.offers([]), Counter()
    for basket in case.new:
        hideable = basket.later if case.sequences else basket.prices
        if len(hideable) < (1 if case.sequences else 2):
            continue
        hidden = min(hideable, key=lambda i: hashlib.md5(f"{basket.key}|{i}".encode()).digest())
        visible = [item for item in basket.prices if case.sequences or item != hidden]
        best, plain = (case.best(each[basket.shop], visible, 2) for each in (offers, bestsellers))
        sums["baskets"] += basket.weight
        sums["hit_rate"] += basket.weight * any(item == hidden for item, *_ in best)
        sums["bestseller_hit_rate"] += basket.weight * any(item == hidden for item, *_ in plain)
        sums["coverage"] += basket.weight * any(because for _, because, _ in best)

    [row] = anywhere.evaluate("r", case.new_frame, top=2).rows()

    baskets = sums.pop("baskets")
    assert row == {"baskets": baskets} | {name: n / baskets for name, n in sums.items()}


def test_comparisons_agree_with_brute_force(anywhere, case):
    rules = case.mine(anywhere).rows()

    rows = anywhere.compare("r", case.new_frame).rows()

    assert len(rows) == len(rules) > 0
    p_values = [row["p_value"] for row in rows if row["p_value"] is not None]
    assert p_values == sorted(p_values)
    for row in case.chance.sample(rows, min(len(rows), 60)):
        shop, x, y = row.get("shop", "e"), row["antecedent"], row["consequent"]
        both, left = case.count(case.new, shop, x, y), case.count(case.new, shop, x)
        right, total = case.count(case.new, shop, (), y), case.count(case.new, shop)
        assert row["count"] == case.count(case.old, shop, x, y)
        assert row["count_now"] == both
        if not left:
            assert row["confidence_now"] is row["lift_now"] is row["p_value"] is None
            continue
        assert row["confidence_now"] == both / left
        assert row["lift_now"] == (pytest.approx(both * total / left / right) if right else None)
        table = [[row["count"], case.count(case.old, shop, x) - row["count"]], [both, left - both]]
        tails = [fisher_exact(table, side).pvalue for side in ("less", "greater")]
        assert row["p_value"] == pytest.approx(min(1, 2 * min(tails)), rel=1e-8)


def test_values_agree_with_brute_force(anywhere, case):
    rows = case.mine(anywhere, value="price").rows()

    assert rows
    for row in case.chance.sample(rows, min(len(rows), 100)):
        shop, x, y = row.get("shop", "e"), row["antecedent"], row["consequent"]
        whole = [(b.weight, *case.sides(b)) for b in case.holding(case.old, shop, x, y)]
        left = sum(weight * now[item] for weight, now, _ in whole for item in x)
        right = sum(weight * later[item] for weight, _, later in whole for item in y)
        missed = case.count(case.old, shop, x) - row["count"]
        assert row["value"] == pytest.approx(left + right)
        assert row["upside"] == pytest.approx(missed * right / row["count"])


def test_a_root_may_have_more_partners_than_one_word_has_bits(anywhere):
    chance = random.Random(0)
    common = [f"c{number}" for number in range(150)]
    rare = [["root", *common[start : start + 2]] for start in range(0, 150, 2)]
    anywhere.rules(rare, min_count=1, min_confidence=0, max_consequent=1, save="r")
    new = [["root", *chance.sample(common, 60)] for _ in range(6)]
    new += [chance.sample(common, 120) for _ in range(20)]

    rows = anywhere.compare("r", new).rows()

    held = list(map(set, new))
    for row in rows:
        assert row["count_now"] == sum({*row["antecedent"], *row["consequent"]} <= b for b in held)
    assert any(row["count_now"] for row in rows if len(row["antecedent"]) == 2)
