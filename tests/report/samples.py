from pathlib import Path

import sqlmine

IRIS = Path(sqlmine.__file__).parent / "samples" / "iris.csv"
BASKETS = [["milk", "eggs"]] * 9 + [["tea", "jam"]] * 10 + [["milk"], ["tea", "milk"], ["jam"]] * 2
