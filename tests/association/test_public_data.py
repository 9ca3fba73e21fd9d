"""Published figures, and those of independent tools, on public data sets."""

import csv

import pytest

from tests.association.oracle import as_rules

ONE = {"max_consequent": 1}
GROCERIES = {"min_support": 0.001}
INVOICES = {"basket": "InvoiceNo", "item": "StockCode", "min_support": 0.01}
BAKERY = {"basket": "Transaction", "item": "Item"}
VISITS = {"no_header": True, "basket": ["column1", "column2"], "item": "column3"}
TITANIC = {"layout": "attributes", "min_support": 0.1, "min_confidence": 0.8}
FREQUENCIES = {"basket_weight": "Freq", "exclude_columns": ["rownames"]}


@pytest.mark.parametrize(
    ("file", "options", "expected"),
    [
        ("groceries.csv", GROCERIES, 13_492),
        ("groceries.csv", GROCERIES | {"closed": True}, 13_464),
        ("groceries.csv", GROCERIES | {"maximal": True}, 7_794),
        ("chess.dat", {"min_count": 2500}, 11_493),
        ("retail.dat", {"min_count": 1000}, 135),
        ("retail.dat", {"min_support": 0.0005}, 19_242),
        ("T10I4D100K.dat", {"min_count": 1000}, 385),
        ("connect.dat.gz", {"min_support": 0.9}, 27_127),
        ("mushroom.dat", {"min_count": 1000}, 123_277),
        ("mushroom.dat", {"min_count": 1625}, 53_583),
        ("mushroom.dat", {"min_count": 1625, "closed": True}, 1_197),
        ("mushroom.dat", {"min_count": 1625, "maximal": True}, 158),
        ("bakery.csv", BAKERY | {"min_support": 0.01}, 63),
        ("member_visits.csv", VISITS | {"min_support": 0.001}, 750),
        ("market_basket.csv", {"min_support": 0.003}, 1_443),
    ],
)
def test_itemset_counts(db, data, file, options, expected):
    assert len(db.itemsets(data / "baskets" / file, **options)) == expected


@pytest.mark.parametrize(
    ("file", "options", "expected"),
    [
        ("groceries.csv", GROCERIES | ONE, 5_668),
        ("groceries.csv", GROCERIES, 5_829),
        ("groceries.csv", GROCERIES | ONE | {"min_confidence": 0.8}, 410),
        ("groceries.csv", GROCERIES | ONE | {"min_confidence": 0.8, "non_redundant": True}, 392),
        ("groceries.csv", GROCERIES | {"min_confidence": 0.8}, 413),
        ("groceries.csv", GROCERIES | ONE | {"non_redundant": True}, 5_096),
        ("groceries.csv", GROCERIES | ONE | {"consequent": "whole milk"}, 2_679),
        ("groceries.csv", GROCERIES | ONE | {"significant": 0.01}, 268),
        ("groceries.csv", GROCERIES | ONE | {"significant": 0.01, "correction": "bh"}, 715),
        ("groceries.csv", GROCERIES | ONE | {"significant": 0.01, "correction": "none"}, 5_594),
        ("chess.dat", ONE | {"min_support": 0.6}, 1_878_035),
        ("titanic.csv", TITANIC | ONE, 26),
        ("titanic.csv", TITANIC, 29),
        ("titanic_freq.csv", TITANIC | FREQUENCIES | ONE, 26),
        ("titanic_freq.csv", TITANIC | FREQUENCIES, 29),
        ("online_retail.parquet", INVOICES | ONE, 359),
        ("online_retail.parquet", INVOICES | ONE | {"where": "Quantity > 0"}, 775),
        ("bakery.csv", BAKERY | {"min_support": 0.01}, 12),
        ("member_visits.csv", VISITS | {"min_support": 0.001, "min_confidence": 0.1}, 131),
        ("market_basket.csv", {"min_support": 0.003, "min_confidence": 0.2}, 1_364),
    ],
)
def test_rule_counts(db, data, file, options, expected):
    assert len(db.rules(data / "baskets" / file, **options)) == expected


def test_rules_across_a_taxonomy(db, data):
    db.load(data / "baskets/groceries_taxonomy.csv", table="groups")
    options = {"min_support": 0.005, "min_confidence": 0.8, **ONE}

    found = db.rules(
        data / "baskets/groceries.csv", taxonomy="SELECT labels, level2 FROM groups", **options
    )

    assert len(found) == 838


def test_measures_match_r_arules(db, data):
    renamed = {"addedValue": "added_value", "oddsRatio": "odds_ratio", "yuleQ": "yule_q"}
    renamed |= {"chiSquared": "chi_squared", "fishersExactTest": "p_value"}
    options = {"min_support": 0.006, "min_confidence": 0.25, "measures": "all", **ONE}
    options |= {"significant": 0.999999, "correction": "none"}

    rows = db.rules(data / "baskets/groceries.csv", **options).rows()

    ours = dict(zip(as_rules(rows), rows, strict=True))
    with (data / "expected/groceries_measures.csv").open() as file:
        expected = list(csv.DictReader(file))
    assert len(ours) == len(expected) == 463
    for rule in expected:
        sides = (
            rule.pop(side).replace(",", "|").split("|") for side in ("antecedent", "consequent")
        )
        row = ours[tuple(tuple(sorted(map(str.strip, side))) for side in sides)]
        for name, value in rule.items():
            assert row[renamed.get(name, name)] == pytest.approx(float(value), rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("file", "options"),
    [
        *((f"{name}.dat", {}) for name in ("retail", "chess", "mushroom", "T10I4D100K")),
        ("connect.dat.gz", {}),
        (
            "online_retail.parquet",
            {"basket": "InvoiceNo", "item": "StockCode", "where": "Country = 'Japan'"},
        ),
    ],
)
def test_a_first_run_with_no_thresholds(db, data, caplog, file, options):
    rows = db.rules(data / "baskets" / file, **options).rows()

    assert 0 < len(rows) <= 1000
    assert min(row["lift"] for row in rows) >= 1.1
    assert (
        "--top 1000 --sort leverage --min-confidence 0.1 --min-lift 1.1 --max-consequent 1"
        in caplog.text
    )
