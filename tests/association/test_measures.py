"""Each measure's value, from the textbook definitions in probabilities."""

from math import sqrt

import pandas as pd
import pytest

from tests.association.oracle import as_rules


def expected(both, only_x, only_y, neither):
    n = both + only_x + only_y + neither
    xy, x, y = both / n, (both + only_x) / n, (both + only_y) / n
    cells = [
        (both, x * y),
        (only_x, x * (1 - y)),
        (only_y, (1 - x) * y),
        (neither, (1 - x) * (1 - y)),
    ]
    odds = both * neither / (only_x * only_y)
    without_x = only_y / (only_y + neither)
    return {
        "support": xy,
        "confidence": xy / x,
        "lift": xy / x / y,
        "leverage": xy - x * y,
        "conviction": (1 - y) / (1 - xy / x),
        "coverage": x,
        "jaccard": both / (n - neither),
        "cosine": sqrt(xy / x * xy / y),
        "kulczynski": (xy / x + xy / y) / 2,
        "imbalance": abs(only_x - only_y) / (n - neither),
        "certainty": (xy / x - y) / (1 - y),
        "added_value": xy / x - y,
        "phi": (xy - x * y) / sqrt(x * y * (1 - x) * (1 - y)),
        "odds_ratio": odds,
        "yule_q": (odds - 1) / (odds + 1),
        "chi_squared": sum((seen - n * share) ** 2 / (n * share) for seen, share in cells),
        "zhang": (xy / x - without_x) / max(xy / x, without_x),
    }


@pytest.mark.parametrize("cells", [(7, 2, 3, 11), (2, 7, 11, 3)])
def test_every_measure(anywhere, cells):
    kinds = [["x", "y"], ["x"], ["y"], []]
    source = [basket for basket, times in zip(kinds, cells, strict=True) for _ in range(times)]

    options = {"min_count": 1, "min_confidence": 0, "antecedent": "x", "measures": "all"}
    [rule] = anywhere.rules(source, **options).rows()

    assert (rule.pop("antecedent"), rule.pop("consequent")) == (["x"], ["y"])
    assert rule == pytest.approx({"count": cells[0], **expected(*cells)})


def test_codes_stay_beside_names_and_views_have_the_counts(anywhere):
    names = {30: "apple", 20: "bun", 10: "cake"}
    lines = [(basket, code, names[code]) for basket in (1, 2) for code in names] + [(3, 10, "cake")]
    frame = pd.DataFrame(lines, columns=["basket", "item", "name"])
    options = {"item_name": "name", "min_count": 2, "min_length": 3}

    [itemset] = anywhere.itemsets(frame, **options).rows()
    rules = anywhere.rules(frame, consequent=[10], save="shop", **options)

    assert (itemset["items"], itemset["items_code"]) == (["apple", "bun", "cake"], [30, 20, 10])
    assert as_rules(rules) == {(("apple", "bun"), ("cake",)): 2}
    columns = "antecedent_code, consequent_code, antecedent_count, consequent_count, baskets"
    [saved] = anywhere.sql(f"SELECT {columns} FROM shop_rules").rows()
    assert list(saved.values()) == [[30, 20], [10], 2, 3, 3]
    assert anywhere.show("shop").rows() == rules.rows()
