"""Customers' random baskets, and what each bought next, by brute force."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

import pandas as pd

ITEMS = "abcde"
TAXONOMY = pd.DataFrame({"item": list("abc"), "group": list("ppq")})
GROUPS = {"a": "p*", "b": "p*", "c": "q*"}
COLUMNS = {"basket": "order", "item": "product", "customer": "who", "time": "when"}
SPANS = {
    None: None,
    "12h": timedelta(hours=12),
    "3d": timedelta(days=3),
    "1w": timedelta(weeks=1),
}


@dataclass
class Order:
    key: int
    who: str
    when: datetime
    shop: str | None
    times: int
    lines: list[tuple[str | None, int]]


def random_orders(chance):
    """Times are often equal, or exactly a span apart. Some baskets are empty, some repeat items."""
    start = datetime(2024, 2, 20)
    orders = []
    for key in chance.sample(range(1000), chance.choice([8, 30, 90])):
        products = chance.choices(ITEMS, k=chance.randrange(5)) or [None]
        orders.append(
            Order(
                key,
                who=chance.choice(["ann", "bo", "cy", f"once {key}"]),
                when=start + timedelta(hours=12 * chance.randrange(30)),
                shop=chance.choice(["east", "west", None]),
                times=chance.choice([1, 1, 2, 5]),
                lines=[(product, chance.randrange(1, 20)) for product in products],
            )
        )
    first = Order(1000, "ann", start, "east", 1, [(item, 1) for item in ITEMS])
    return [*orders, first, Order(1001, "ann", start + timedelta(days=15), "east", 1, [("a", 1)])]


def as_frame(orders, chance):
    rows = [
        (order.key, order.who, order.when, order.shop, order.times, product, paid)
        for order in orders
        for product, paid in order.lines
    ]
    chance.shuffle(rows)
    return pd.DataFrame(rows, columns=["order", "who", "when", "shop", "times", "product", "paid"])


def pairs(orders, within=None, groups=None):
    """For each order that counts: the order, and the money by item, now and later."""
    span, end = SPANS[within], max(order.when for order in orders)
    ordered = sorted(orders, key=lambda order: (order.when, order.key))
    for place, order in enumerate(ordered):
        later = [other for other in ordered[place + 1 :] if other.who == order.who]
        if span is None and later:
            yield order, _money([order], groups), _money(later[:1], groups)
        elif span is not None and order.when + span <= end:
            soon = [other for other in later if other.when <= order.when + span]
            yield order, _money([order], groups), _money(soon, groups)


def _money(orders, groups):
    money = Counter()
    for order in orders:
        for product, paid in order.lines:
            for item in filter(None, [product, (groups or {}).get(product)]):
                money[item] += paid
    return money
