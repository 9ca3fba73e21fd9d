"""Product hierarchies as they are found: with namesakes, repeated rows and empty cells."""

import random

import pandas as pd
import pytest

from sqlmine import Error
from tests.association.oracle import Oracle, as_itemsets


def table(*rows):
    return pd.DataFrame(rows, columns=["item", "type", "category", "division"][: len(rows[0])])


def groups_of(db, taxonomy):
    """The groups that each item, alone in its basket, is counted under."""
    items = sorted(set(taxonomy["item"].dropna()))
    lines = pd.DataFrame({"basket": items, "item": items, "own": items})
    found = {item: set() for item in items}
    for row in db.itemsets(lines, taxonomy=taxonomy, by="own", min_count=1).rows():
        found[row["own"]] |= set(row["items"]) - {row["own"]}
    return found


SHOP = table(
    ("cola", "Other", "Drinks"),
    ("tea", "Hot", "Drinks"),
    ("gum", "Other", "Food"),
    ("jam", "Other", "Food"),
)


def test_one_name_under_two_parents_is_two_groups(anywhere):
    assert groups_of(anywhere, SHOP) == {
        "cola": {"Other* (Drinks)", "Drinks**"},
        "tea": {"Hot*", "Drinks**"},
        "gum": {"Other* (Food)", "Food**"},
        "jam": {"Other* (Food)", "Food**"},
    }


def test_options_name_each_namesake(db):
    baskets = [["cola", "gum"], ["cola", "jam"], ["cola"]]
    options = {"taxonomy": SHOP, "min_count": 1}
    [rule] = db.rules(
        baskets, antecedent="Other* (Drinks)", consequent="Other* (Food)", **options
    ).rows()
    assert (rule["count"], rule["confidence"]) == (2, pytest.approx(2 / 3))
    with pytest.raises(Error, match=r'Give one of "Other\* \(Drinks\)", "Other\* \(Food\)"'):
        db.rules(baskets, containing="Other*", **options)


def test_a_label_shows_as_many_parents_as_it_needs(db):
    taxonomy = table(("a", "p", "Misc", "X"), ("b", "p", "Misc", "Y"), ("c", "p", "Tools", "Y"))
    assert groups_of(db, taxonomy) == {
        "a": {"p* (Misc, X)", "Misc** (X)", "X***"},
        "b": {"p* (Misc, Y)", "Misc** (Y)", "Y***"},
        "c": {"p* (Tools)", "Tools**", "Y***"},
    }


def test_repeated_rows_and_empty_cells(anywhere):
    taxonomy = table(
        ("a", "p", "x"),
        ("a", "p", "x"),
        ("a", "", None),
        ("b", "p", None),
        ("c", None, "x"),
        ("d", None, None),
        ("e", "q", " "),
        (None, "q", "y"),
        ("f", "r", "x"),
        ("g", "r", "y"),
        ("h", "r", None),
    )
    assert groups_of(anywhere, taxonomy) == {
        "a": {"p*", "x**"},
        "b": {"p*", "x**"},
        "c": {"x**"},
        "d": set(),
        "e": {"q*", "y**"},
        "f": {"r* (x)", "x**"},
        "g": {"r* (y)", "y**"},
        "h": {"r*"},
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "p", "x"), ("a", "q", "x")], r'"a" has two parents: "p\*", "q\*"'),
        ([("a", "p", "x"), ("a", "p", "y")], r'"a" has two parents: "x\*\*", "y\*\*"'),
        ([("a", "", "")], "names no parents"),
        ([("a", "p*", "p")], r'would both be "p\*\*"'),
    ],
)
def test_a_hierarchy_that_is_none_is_refused(db, rows, message):
    with pytest.raises(Error, match=message):
        db.itemsets([["a"]], taxonomy=table(*rows), min_count=1)


@pytest.mark.parametrize("seed", range(10))
def test_random_hierarchies_agree_with_brute_force(db, seed):
    chance = random.Random(seed)
    paths = {item: (chance.choice("pq"), chance.choice("xy")) for item in "abcde"}
    parents = {}
    for item, (kind, category) in paths.items():
        has_namesake = len({path for path in paths.values() if path[0] == kind}) > 1
        label = f"{kind}* ({category})" if has_namesake else f"{kind}*"
        parents |= {item: (label, f"{category}**"), label: (f"{category}**",)}
    rows = [(item, *path) for item, path in paths.items()]
    baskets = [chance.sample("abcdef", chance.randrange(1, 5)) for _ in range(30)]

    found = db.itemsets(baskets, taxonomy=table(*rows, *chance.sample(rows, 2)), min_count=2)

    assert as_itemsets(found.rows()) == Oracle(baskets, parents=parents).itemsets(min_count=2)
