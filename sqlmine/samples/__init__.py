"""The sample tables of `demo`.

`orders` is made up, by `shop.py`. `iris.csv` is R. A. Fisher's data (Annals of Eugenics, 1936), in
the version that scikit-learn ships.
"""

import csv
from pathlib import Path

from sqlmine.samples import shop

IRIS = Path(__file__).with_name("iris.csv")

EARLIER_COLUMNS = {"orders": list(shop.COLUMNS[:4])}
"""The columns that a sample has in databases that an earlier version made."""


def write_orders(path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(shop.COLUMNS)
        writer.writerows(shop.order_lines())
