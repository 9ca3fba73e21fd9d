"""The pages, as Chromium shows them."""

import pytest

from sqlmine import NaiveBayes, Parzen
from tests.report.samples import BASKETS, IRIS

pytest.importorskip("plotly")

MARKUP = ["</script><b>x", "<a href='#'>a</a>", "R&amp;D $x$ %{y}", "007"]


def column(page, number):
    return page.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()


def test_the_table_of_rules_is_searched_and_sorted(db, visit):
    rules = db.rules(BASKETS, min_count=1, min_confidence=0.01, save="shop").rows()
    page = visit("shop")
    assert page.locator(".figure").count() == 3
    counts = sorted(rule["count"] for rule in rules)
    page.click("th:has-text('count')")
    assert [*map(int, column(page, 3))] == counts[::-1]
    page.click("th:has-text('count')")
    assert [*map(int, column(page, 3))] == counts
    page.click("th:has-text('antecedent')")
    assert column(page, 1) == sorted(rule["antecedent"][0] for rule in rules)
    page.fill("input", "MILK egg")
    assert column(page, 1) == ["eggs", "milk"]
    assert page.inner_text("output") == f"2 of {len(rules)}"


def test_a_classifier_is_drawn(db, visit):
    method = Parzen(h=0.5, kernel="quartic")
    accuracy = db.fit(method, IRIS, label="species", save="flowers").evaluate().accuracy
    page = visit("flowers")
    assert page.locator(".figure").count() == 3
    assert page.locator("dd").first.inner_text() == f"{accuracy:.1%}"
    widths = page.locator(".figure").last.locator(".xtick").all_text_contents()
    assert widths == ["0.05", "0.1", "0.2", "0.5", "1", "2"]


def test_item_names_stay_text(db, visit):
    db.rules([MARKUP, MARKUP, MARKUP[:1]], min_count=1, max_length=2, save="odd")
    page = visit("odd")
    assert set(column(page, 1)) == set(MARKUP)
    assert set(page.locator(".annotation-text").all_text_contents()) == set(MARKUP)
    bars = page.locator(".figure").first
    assert set(bars.locator(".ytick").all_text_contents()) == set(MARKUP)
    assert page.locator("main a[href], main b").count() == 0


def test_class_and_column_names_stay_text(db, visit):
    names = ", ".join("'" + name.replace("'", "''") + "'" for name in MARKUP)
    rows = f"""SELECT [{names}][i % 4 + 1] AS kind, i % 4 + sin(i) AS "<b>x</b>", cos(i) AS y,
               kind AS word FROM range(40) t(i)"""
    db.fit(NaiveBayes(density="kernel"), rows, label="kind", save="odd")
    page = visit("odd")
    assert set(page.locator(".legendtext").all_text_contents()) == set(MARKUP)
    assert page.locator(".xtitle").first.text_content() == "<b>x</b>"
    assert set(page.locator(".figure").last.locator(".xtick").all_text_contents()) == set(MARKUP)
    assert page.locator("main a[href], main b").count() == 0
