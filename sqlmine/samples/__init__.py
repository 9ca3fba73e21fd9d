"""The sample tables of `demo`.

`orders` is made up, by the generator below. `iris.csv` is R. A. Fisher's data (Annals of Eugenics,
1936), in the version that scikit-learn ships.
"""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

IRIS = Path(__file__).with_name("iris.csv")

_ORDERS = 3000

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


def write_orders(path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["order_id", "store", "product", "quantity"])
        writer.writerows(_order_lines())


def _order_lines() -> Iterator[tuple[int, str, str, int]]:
    """A few orders are returns, with negative quantities."""
    chance = random.Random(1)
    weights, recipes = zip(*_ERRANDS.values(), strict=True)
    for order in range(1, _ORDERS + 1):
        store = chance.choice(["centre", "harbour", "station"])
        sign = -1 if chance.random() < 0.03 else 1
        errands = chance.choices(recipes, weights, k=1 + (chance.random() < 0.3))
        wishes = [wish for recipe in [*errands, _EXTRAS] for wish in recipe.items()]
        products = {product for product, share in wishes if chance.random() < share}
        for product in sorted(products or {"apples"}):
            yield order, store, product, sign * chance.choice([1, 1, 1, 2, 3])
