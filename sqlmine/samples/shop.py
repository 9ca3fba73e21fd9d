"""A made-up shop. One seeded generator fills the orders, and another says who placed them."""

import random
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

COLUMNS = ("order_id", "store", "product", "quantity", "customer_id", "ordered_at", "amount")

_ORDERS = 3000
_ORDERS_A_DAY = 25
_FIRST_DAY = date(2025, 1, 1)
_STORES = ("centre", "harbour", "station")
_RETURNED = 0.03
_TWO_ERRANDS = 0.3

# What a customer came for: how often, and the chance of each product then.
_ERRANDS = {
    "pasta night": (14, {"spaghetti": 0.9, "tomato sauce": 0.8, "parmesan": 0.5, "red wine": 0.25}),
    "breakfast": (22, {"cereal": 0.7, "milk": 0.9, "bananas": 0.4, "orange juice": 0.3}),
    "sandwiches": (20, {"bread": 0.9, "butter": 0.55, "ham": 0.45, "cheese": 0.5}),
    "baking": (9, {"flour": 0.85, "sugar": 0.7, "eggs": 0.8, "butter": 0.6, "milk": 0.4}),
    "party": (10, {"beer": 0.8, "crisps": 0.75, "salsa": 0.45, "peanuts": 0.3}),
    "barbecue": (6, {"burgers": 0.9, "buns": 0.85, "ketchup": 0.5, "charcoal": 0.4, "beer": 0.4}),
    "coffee break": (14, {"coffee": 0.85, "milk": 0.45, "biscuits": 0.5}),
    "baby": (5, {"nappies": 0.9, "baby wipes": 0.75, "beer": 0.2}),
}
_EXTRAS = {"apples": 0.12, "bananas": 0.1, "bread": 0.1, "eggs": 0.08, "milk": 0.12, "soap": 0.05}

_PRICES = {
    "apples": 1.80,
    "baby wipes": 2.20,
    "bananas": 1.10,
    "beer": 6.50,
    "biscuits": 1.60,
    "bread": 1.90,
    "buns": 1.50,
    "burgers": 5.20,
    "butter": 2.40,
    "cereal": 3.10,
    "charcoal": 7.50,
    "cheese": 4.30,
    "coffee": 5.90,
    "crisps": 1.70,
    "eggs": 2.60,
    "flour": 1.20,
    "ham": 3.40,
    "ketchup": 2.30,
    "milk": 1.15,
    "nappies": 9.80,
    "orange juice": 2.70,
    "parmesan": 4.90,
    "peanuts": 1.95,
    "red wine": 8.90,
    "salsa": 2.10,
    "soap": 1.40,
    "spaghetti": 1.30,
    "sugar": 1.25,
    "tomato sauce": 1.75,
}

_CUSTOMERS = 240
# How often an order is placed by someone whose favourite errand it is.
_BY_A_REGULAR = 0.3
# After this product, a customer's next order holds that one, with this chance.
_NEXT_TIME = {"charcoal": ("soap", 0.7), "flour": ("coffee", 0.6), "crisps": ("orange juice", 0.45)}


@dataclass(frozen=True)
class _Order:
    store: str
    errand: str
    quantities: dict[str, int]


@dataclass(frozen=True)
class _Customer:
    number: int
    store: str
    errand: str


def order_lines() -> Iterator[tuple[int, str, str, int, int, date, str]]:
    """Rows of `COLUMNS`. A few orders are returns, with negative quantities and amounts."""
    orders = list(_orders(random.Random(1)))
    customers = _customers_of(orders, random.Random(2))
    for place, (order, customer) in enumerate(zip(orders, customers, strict=True)):
        day = _FIRST_DAY + timedelta(days=place // _ORDERS_A_DAY)
        for product, quantity in order.quantities.items():
            amount = f"{quantity * _PRICES[product]:.2f}"
            yield place + 1, order.store, product, quantity, customer.number, day, amount


def _orders(chance: random.Random) -> Iterator[_Order]:
    for _ in range(_ORDERS):
        store = chance.choice(_STORES)
        sign = -1 if chance.random() < _RETURNED else 1
        errands = _errands(chance, 2 if chance.random() < _TWO_ERRANDS else 1)
        recipes = [*(_ERRANDS[errand][1] for errand in errands), _EXTRAS]
        wishes = [wish for recipe in recipes for wish in recipe.items()]
        products = {product for product, share in wishes if chance.random() < share} or {"apples"}
        quantities = {
            product: sign * chance.choice([1, 1, 1, 2, 3]) for product in sorted(products)
        }
        yield _Order(store, errands[0], quantities)


def _errands(chance: random.Random, count: int) -> list[str]:
    return chance.choices(list(_ERRANDS), [weight for weight, _ in _ERRANDS.values()], k=count)


def _customers_of(orders: Sequence[_Order], chance: random.Random) -> Iterator[_Customer]:
    """Who placed each order. One who will buy a product next time waits for an order with it."""
    free = [
        _Customer(number, chance.choice(_STORES), errand)
        for number, errand in enumerate(_errands(chance, _CUSTOMERS), 1)
    ]
    waiting: dict[str, deque[_Customer]] = {product: deque() for product, _ in _NEXT_TIME.values()}
    for order in orders:
        if awaited := [product for product in order.quantities if waiting.get(product)]:
            customer = waiting[awaited[0]].popleft()
        else:
            customer = _likely_customer(order, free, chance)
            free.remove(customer)
        yield customer

        habits = [_NEXT_TIME[product] for product in order.quantities if product in _NEXT_TIME]
        if wanted := [product for product, share in habits if chance.random() < share]:
            waiting[wanted[0]].append(customer)
        else:
            free.append(customer)


def _likely_customer(order: _Order, free: Sequence[_Customer], chance: random.Random) -> _Customer:
    nearby = [customer for customer in free if customer.store == order.store]
    regulars = [customer for customer in nearby if customer.errand == order.errand]
    return chance.choice(regulars if regulars and chance.random() < _BY_A_REGULAR else nearby)
