from pathlib import Path
from random import Random

import numpy as np

import sqlmine

PHONE, DESK = 390, 1280
IRIS = Path(sqlmine.__file__).parent / "samples" / "iris.csv"
SEPALS = ["sepal_length", "sepal_width"]
BASKETS = [["milk", "eggs"]] * 9 + [["tea", "jam"]] * 10 + [["milk"], ["tea", "milk"], ["jam"]] * 2
LINES = {"basket": "basket", "item": "item"}
LATER = {"customer": "customer", "time": "day"}

# The names of one range differ only at their ends.
RANGES = [
    [f"{stem} {variant}" for variant in variants]
    for stem, variants in {
        "ORGANIC HILL FARM SEMI-SKIMMED MILK, GLASS BOTTLE": ["1 LITRE", "2 LITRES", "568 ML"],
        "SET OF 12 HAND-PAINTED WOODLAND NAPKIN RINGS": ["FOX", "BADGER", "HEDGEHOG"],
        "EXTRA LARGE SEASIDE STRIPE PICNIC BLANKET WITH STRAP": ["NAVY", "CORAL", "SAGE"],
        "Edelstahlthermoskannenersatzdichtungsringsortiment_0042_XL": ["rot", "blau"],
        "TEA": ["BAGS", "POT"],
    }.items()
]
SHOPS = {"Upper Wensleydale Garden Centre and Farm Shop": 200, None: 100, "Airport": 60, "Kiosk": 4}


def shop_lines():
    """Baskets mostly keep to one range, and the first two ranges never meet."""
    random, lines = Random(0), []
    shops = [shop for shop, baskets in SHOPS.items() for _ in range(baskets)]
    for basket, shop in enumerate(shops):
        items = [item for item in random.choice(RANGES) if random.random() < 0.8]
        items += random.sample(RANGES[2] + RANGES[4], 1)
        visit = {"basket": basket, "shop": shop, "customer": basket % 40, "day": basket // 40}
        lines += [visit | {"item": item, "amount": 1000.5 * len(item)} for item in sorted({*items})]
    return {name: np.array([line[name] for line in lines]) for name in lines[0]}
