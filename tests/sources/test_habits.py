"""How one file wrote its numbers and dates settles what the next leaves open."""

from datetime import date

import pytest

from sqlmine.options.reading import ReadOptions
from sqlmine.sources import Habits, Request, read

GERMAN, AMERICAN = Habits(",", "day_first"), Habits(".", "month_first")


@pytest.mark.parametrize(
    ("content", "options", "habits"),
    [
        ("v;d\n1,5;31.01.2024\n", {}, GERMAN),
        ("v;d\n1.5;01/31/2024\n", {}, AMERICAN),
        ("v;d\n1;2024-01-31\n", {}, Habits()),
        ("v;d\n1,5;1.5\n", {}, Habits()),
        ("v;d\n1;a\n", {"decimal": ","}, Habits(",")),
    ],
)
def test_a_file_shows_its_habits(content, options, habits, db, file):
    assert read(db.store, file(content), Request(ReadOptions(**options))).habits == habits


@pytest.mark.parametrize(
    ("values", "options", "habits", "expected"),
    [
        ("1.250;01.02.2024", {}, GERMAN, (1250, date(2024, 2, 1))),
        ("1,250;01.02.2024", {}, AMERICAN, (1250, date(2024, 1, 2))),
        ("1.25;01/31/2024", {}, GERMAN, (1.25, date(2024, 1, 31))),
        ("1.250;2.5", {}, GERMAN, (1.25, 2.5)),
        ("1.250;1", {"decimal": "."}, GERMAN, (1.25, 1)),
    ],
)
def test_habits_settle_only_what_is_open(values, options, habits, expected, db, file):
    data = read(db.store, file(f"v;d\n{values}\n"), Request(ReadOptions(**options), habits=habits))
    assert db.engine.rows(data.relation.query) == [expected]
