"""The made-up shop of `demo`."""

from collections import defaultdict
from hashlib import sha256
from itertools import pairwise

import pytest

from sqlmine import Error
from sqlmine.samples.shop import order_lines

FIRST_FOUR_COLUMNS = "0f19a4621dfff625a830ec18b9f4653d39becc68f1d67329053e6acd10c4fe91"


@pytest.fixture(scope="module")
def lines():
    return list(order_lines())


def test_the_first_four_columns_never_change(lines):
    cells = [tuple(map(str, line[:4])) for line in lines]
    assert sha256(repr(cells).encode()).hexdigest() == FIRST_FOUR_COLUMNS


def test_an_order_has_one_customer_and_a_later_day(lines):
    orders = sorted({(order, customer, day) for order, _, _, _, customer, day, _ in lines})
    assert all(a[0] < b[0] and a[2] <= b[2] for a, b in pairwise(orders))
    assert (orders[-1][2] - orders[0][2]).days == 119


def test_a_product_has_one_price(lines):
    prices = {(line[2], round(float(line[6]) / line[3], 2)) for line in lines}
    assert len(prices) == len(dict(prices))
    assert min(price for _, price in prices) > 0


@pytest.mark.parametrize(
    ("now", "later"), [("charcoal", "soap"), ("flour", "coffee"), ("crisps", "orange juice")]
)
def test_customers_have_habits_for_next_time(lines, now, later):
    histories = defaultdict(lambda: defaultdict(set))
    for order, _, product, _, customer, *_ in lines:
        histories[customer][order].add(product)
    steps = [step for orders in histories.values() for step in pairwise(orders.values())]
    after_it = [later in second for first, second in steps if now in first]
    anyway = sum(later in second for _, second in steps) / len(steps)
    assert sum(after_it) / len(after_it) > 3 * anyway


def test_the_demo_keeps_and_uses_a_shop_of_four_columns(db):
    db.demo()
    db.sql(
        "CREATE OR REPLACE TABLE orders AS SELECT order_id, store, product, quantity FROM orders"
    )
    shop, _ = db.demo().values()
    assert len(shop.rows()) == 10
    assert len(db.sql("FROM orders").columns) == 4

    db.sql("UPDATE orders SET product = 'mine' WHERE order_id = 1")
    with pytest.raises(Error, match='You have a table "orders"'):
        db.demo()
