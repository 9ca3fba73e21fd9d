"""Made-up columns, and checks of a model's answers."""

import pandas as pd
import pytest

from tests.classify.bayes import oracle

WORDS = ["free", "Prize", "lunch", "прив", "today", "win", "42", *(f"rare{n}" for n in range(30))]
COLUMNS = {
    "smooth": lambda chance: chance.gauss(0, 1),
    "tied": lambda chance: chance.randrange(5) / 10,
    "offset": lambda chance: 1_700_000_000.0 + chance.randrange(20),
    "far_apart": lambda chance: chance.gauss(0, 1) + chance.choice([0, 1e5]),
    "gaps": lambda chance: None if chance.random() < 0.2 else chance.random(),
    "colour": lambda chance: chance.choice(["red", "green", "blue", None]),
    "town": lambda chance: f"town {chance.randrange(25)}",
    "constant": lambda chance: 7.5,
    "flag": lambda chance: chance.choice([0.0, 1.0]),
    "note": lambda chance: " ".join(chance.choices(WORDS, k=chance.randrange(1, 6))) + "!",
}
TEXTS = ("colour", "town", "note")


def made_up(chance, names, size):
    return [tuple(COLUMNS[name](chance) for name in names) for _ in range(size)]


def frame(names, rows, **more):
    table = pd.DataFrame(rows, columns=names).assign(**more)
    return table.astype({name: "string" if name in TEXTS else float for name in names})


def likelihoods(names, rows, alpha=1):
    return [
        oracle.counted(alpha, is_text=name == "note")
        if name in (*TEXTS, "flag")
        else oracle.normal(oracle.floor_of(values))
        for name, values in zip(names, zip(*rows, strict=True), strict=True)
    ]


def assert_predictions(predictions, expected, classes="abc", costs=None):
    for row, shares in zip(predictions, expected, strict=True):
        chosen = oracle.decision(shares, costs)
        assert row["predicted"] == classes[chosen]
        assert row["probability"] == pytest.approx(shares[chosen], abs=1e-6)
        assert [row[f"p_{label}"] for label in classes] == pytest.approx(shares, abs=1e-6)


def held_out(model):
    """The decision and the probabilities for each training row, in order."""
    columns = ", ".join(f"p{number}" for number in range(len(model.classes)))
    with model.engine.job():
        outcomes = model._classifier.held_out()
        return model.engine.rows(outcomes.select(f"class, {columns}", "ORDER BY number").query)


def assert_held_out(model, expected, costs=None):
    for (chosen, *found), shares in zip(held_out(model), expected, strict=True):
        assert found == pytest.approx(shares, abs=1e-4)  # an offset rounds the means
        assert chosen == oracle.decision(shares, costs)
