"""The pages, as Chromium shows them."""

import numpy as np
import pytest

from sqlmine import KNN, NaiveBayes, Parzen
from tests.report.layout import faults
from tests.report.samples import BASKETS, DESK, LATER, LINES, PHONE, RANGES, shop_lines

pytest.importorskip("plotly")

MARKUP = ["</script><b>x", "<a href='#'>a</a>", "R&amp;D $x$ %{y}", "007"]
MANY = [[f"i{n}" for n in range(8) if (row + 1) % (n + 3)] for row in range(60)]


def column(page, number):
    return page.locator(f".table tbody td:nth-child({number})").all_inner_texts()


def point_at(page, mark):
    mark.scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")  # since a scroll hides the tooltip
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_selector("#tip")


def products():
    """Labelled rows, in which everything has a long name."""
    names = np.array([name for names in RANGES[:3] for name in names])
    kinds = np.repeat(np.arange(len(names)), 12)
    x, y = kinds + np.random.default_rng(0).normal(size=(2, len(kinds)))
    return {
        "product that the customer went on to order": names[kinds],
        "average_amount_spent_per_visit_in_the_last_twelve_months": 1e5 * x,
        "Days since the customer last opened one of our newsletters": y / 1e3,
        "bought before": np.roll(names[kinds], 5),
        "note": names[kinds],
    }


LABEL = next(iter(products()))
JOBS = {
    "money": lambda db: db.rules(shop_lines(), **LINES, value="amount", save="r"),
    "groups": lambda db: db.rules(shop_lines(), **LINES, by="shop", min_count=2, save="r"),
    "partners": lambda db: db.related(shop_lines(), **LINES, save="r"),
    "substitutes": lambda db: db.related(shop_lines(), **LINES, negative=True, save="r"),
    "next": lambda db: db.rules(shop_lines(), **LINES, **LATER, save="r"),
    "itemsets": lambda db: db.itemsets(shop_lines(), **LINES, by="shop", save="r"),
    "bayes": lambda db: db.fit(NaiveBayes(text=["note"]), products(), label=LABEL, save="r"),
    "parzen": lambda db: db.fit(Parzen(h=90), products(), label=LABEL, save="r"),
}


@pytest.mark.parametrize("job", JOBS)
def test_no_label_overlaps_or_is_clipped(db, visit, job):
    JOBS[job](db)
    for width in (PHONE, DESK):
        page = visit("r", width)
        assert RANGES[0][0] in page.inner_text("main")
        assert faults(page) == []


def test_the_measuring_finds_what_overlaps_or_is_clipped(db, visit):
    db.itemsets(shop_lines(), **LINES, save="r")
    page = visit("r", PHONE)
    page.add_style_tag(content=".bars dt { white-space: nowrap; } .bars > div { height: 9px; }")
    assert {fault.split(":")[0] for fault in faults(page)} >= {"clipped", "overlap"}


def test_on_a_phone_a_tooltip_is_whole_and_a_swipe_scrolls(db, visit):
    JOBS["money"](db)
    page = visit("r", PHONE)
    point_at(page, page.locator(".point").last)
    assert any(name in page.inner_text("#tip") for names in RANGES for name in names)
    assert [fault for fault in faults(page) if "overlap" not in fault] == []
    assert page.locator(".modebar-btn").count() == 0
    assert page.is_visible(".table .sideways")

    box, before = page.locator(".figure").bounding_box(), page.evaluate("scrollY")
    ticks = page.locator(".ytick").all_text_contents()
    touch = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), *(("touchMove", 20 * n) for n in range(1, 6))]:
        place = {"x": box["x"] + 200 - rise / 4, "y": box["y"] + 200 - rise}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function(f"() => scrollY > {before}", timeout=5000)
    assert page.locator(".ytick").all_text_contents() == ticks


def test_a_legend_lies_clear_of_the_toolbar_and_hides_its_series(db, visit):
    JOBS["groups"](db)
    page = visit("r")
    legend, toolbar = (page.locator(each).bounding_box() for each in (".chart .legend", ".modebar"))
    assert legend["y"] + legend["height"] <= toolbar["y"]
    page.click(".chart button:has-text('Airport')")
    assert page.locator(".scatterlayer .trace").count() == 3


def test_each_line_of_the_network_joins_its_rule(db, visit):
    db.rules(BASKETS, min_count=2, min_confidence=0.1, save="shop")
    joined = visit("shop").evaluate(
        """() => [...document.querySelectorAll(".network path")].map((path) => {
          path.scrollIntoView({ block: "center" });
          const { left, top } = path.ownerSVGElement.getBoundingClientRect();
          const [start, end] = [0, path.getTotalLength()].map((at) => path.getPointAtLength(at));
          const beside = ({ x, y }, by) => document.elementFromPoint(left + x + by, top + y);
          return [beside(start, -9).innerText, beside(end, 9).innerText];
        })"""
    )
    assert joined == [["eggs", "milk"], ["jam", "tea"], ["tea", "milk"]]


def test_the_table_is_searched_and_sorted(db, visit):
    baskets = [*BASKETS, ["oat milk", "milk chocolate, oat", "50's tin"]]
    rules = db.rules(baskets, min_count=1, min_confidence=0.01, max_length=2, save="shop").rows()
    page = visit("shop")
    counts = sorted(rule["count"] for rule in rules)
    page.click("th:has-text('count')")
    assert [*map(int, column(page, 3))] == counts[::-1]
    assert not page.is_visible(".sideways")
    page.click("th:has-text('count')")
    assert [*map(int, column(page, 3))] == counts
    page.click("th button:text-is('if')")
    assert column(page, 1) == sorted(rule["antecedent"][0] for rule in rules)

    page.fill("input", "MILK egg")
    assert column(page, 1) == ["eggs", "milk"]
    assert page.inner_text("output") == f"2 of {len(rules)} rules"
    for search in ['"oat milk" 50\'s', "“Oat  Milk” tin", "tin 'oat milk'", 'tin "oat mi']:
        page.fill("input", search)
        assert column(page, 1) == ["50's tin", "oat milk"]


def test_a_search_and_a_sort_cover_every_rule_and_go_back_to_the_top(db, visit):
    rules = db.rules(MANY, min_count=1, min_confidence=0.01, save="many").rows()
    matches = [rule for rule in rules if "i7" in rule["antecedent"] + rule["consequent"]]
    page = visit("many")
    page.fill("input", "i7")
    assert page.inner_text("output") == f"{len(matches):,} of {len(rules):,} rules"
    page.click(".more")
    assert page.locator(".table tbody tr").count() == 200
    for order in (True, False):
        page.click("th:has-text('lift')")
        lifts = sorted((rule["lift"] for rule in matches), reverse=order)
        assert column(page, 6) == [f"{lift:.2f}" for lift in lifts[:100]]
        assert page.evaluate("document.querySelector('.table .scrolls').scrollTop") == 0


def test_a_table_that_is_cut_says_so_and_keeps_the_best_by_each_measure(db, visit, monkeypatch):
    monkeypatch.setattr("sqlmine.report.listing.MOST_ROWS", 50)
    rules = db.rules(MANY, min_count=1, min_confidence=0.01, save="many").rows()
    page = visit("many")
    page.click("th:has-text('count')")
    assert [*map(int, column(page, 3))] == sorted(rule["count"] for rule in rules)[::-1][:100]
    page.fill("input", "i7")
    assert page.inner_text("output").endswith("more may match")
    assert f"of the {len(rules):,} rules" in page.inner_text(".warning")


def test_a_group_or_a_product_is_chosen_from_a_menu(db, visit):
    rules = db.related(shop_lines(), **LINES, by="shop", save="r").rows()
    page = visit("r")
    page.select_option("select[aria-label=shop]", label="(missing)")
    page.select_option("select[aria-label=product]", label="TEA POT")
    own = [rule for rule in rules if rule["shop"] is None and rule["antecedent"] == ["TEA POT"]]
    assert column(page, 4) == [rule["consequent"][0] for rule in own]
    assert set(column(page, 2)) == {"100"}


def test_item_names_stay_text(db, visit):
    db.rules([MARKUP, MARKUP, MARKUP[:1]], min_count=1, max_length=2, save="odd")
    page = visit("odd")
    for names in (".table td:first-child", ".network li", ".bars dt", ".sentences b"):
        assert set(page.locator(names).all_text_contents()) == set(MARKUP)
    point_at(page, page.locator(".point").last)
    assert set(page.inner_text("#tip").splitlines()[0].split(" → ")) < set(MARKUP)
    assert page.locator("a[href]").count() == 0


@pytest.mark.parametrize("method", [NaiveBayes(density="kernel"), KNN(k=3)])
def test_class_and_column_names_stay_text(db, visit, method):
    names = ", ".join("'" + name.replace("'", "''") + "'" for name in MARKUP)
    rows = f"""SELECT [{names}][i % 4 + 1] AS kind, i % 4 + sin(i) AS "<b>x</b>", cos(i) AS y,
               kind AS word FROM range(40) t(i)"""
    db.fit(method, rows, label="kind", save="odd")
    page = visit("odd")
    drawn = page.locator("section:has-text('Decision map')")
    assert set(drawn.locator(".legend button").all_text_contents()) == set(MARKUP)
    assert drawn.locator(".xtitle").text_content() == "<b>x</b>"
    assert set(page.locator(".grid tbody th").all_text_contents()) == set(MARKUP)
    assert page.locator("a[href], main :not(li) > b").count() == 0
