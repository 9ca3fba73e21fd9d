"""Made-up columns, and what the oracle expects of tables of them. The classes are a, b and c."""

from collections import Counter

import pandas as pd
import pytest

from sqlmine import KNN
from tests.classify import oracle

COLUMNS = {
    "smooth": lambda chance: chance.gauss(0, 1),
    "tied": lambda chance: chance.randrange(5) / 10,
    "offset": lambda chance: 1_700_000_000.0 + chance.randrange(20),
    "outliers": lambda chance: chance.gauss(0, 1) * (1e6 if chance.random() < 0.02 else 1),
    "far_apart": lambda chance: chance.gauss(0, 1) + chance.choice([0, 1e5]),
    "gaps": lambda chance: None if chance.random() < 0.2 else chance.random(),
    "colour": lambda chance: chance.choice(["red", "green", "blue", None]),
    "constant": lambda chance: 7.5,
}


def frame(names, rows, **more):
    table = pd.DataFrame(rows, columns=names).assign(**more)
    return table.astype({name: "string" for name in names if name in ("colour", "note")})


def expected_shares(method, distance, query, rows, labels):
    near = [(distance(query, row), label) for row, label in zip(rows, labels, strict=True)]
    if isinstance(method, KNN):
        return oracle.shares(oracle.knn(near, method.k, method.weights, method.prior), "abc")
    return oracle.shares(
        oracle.parzen(near, method.kernel, method.h, method.k, method.prior), "abc"
    )


def assert_predictions(predictions, expected):
    for row, shares in zip(predictions, expected, strict=True):
        assert row["predicted"] == oracle.winner(shares, "abc")
        assert [row["p_a"], row["p_b"], row["p_c"]] == pytest.approx(shares or [None] * 3, abs=1e-6)


def cells(evaluation):
    return {(t, p): n for t, row in evaluation.confusion.items() for p, n in row.items() if n}


def left_out(method, distance, rows, labels, groups=None):
    """How many rows of each class get each class, from the rows of all the other groups."""
    counts, groups = Counter(), groups or range(len(rows))
    for row, label, own in zip(rows, labels, groups, strict=True):
        kept = [i for i, group in enumerate(groups) if group != own]
        others = [rows[i] for i in kept], [labels[i] for i in kept]
        counts[label, oracle.winner(expected_shares(method, distance, row, *others), "abc")] += 1
    return counts
