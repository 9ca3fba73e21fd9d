"""What the pages and figures of rules and itemsets hold."""

from collections import Counter

import pytest

from tests.report.samples import BASKETS, LATER, LINES, RANGES, SHOPS, shop_lines

pytest.importorskip("plotly")

SHOP_NAMES = [shop or "(missing)" for shop in SHOPS]


@pytest.fixture
def shop(anywhere):
    anywhere.load(shop_lines(), table="lines")
    return anywhere


def name(rule):
    return f"{' + '.join(rule['antecedent'])} → {' + '.join(rule['consequent'])}"


def test_a_sentence_gives_the_counts_and_never_rounds_up_to_all(anywhere, read):
    baskets = [["crew", "male"]] * 670 + [["crew"]] * 3 + [["male"]] * 130 + [["child"]] * 197
    anywhere.rules(baskets, min_count=100, save="ship")
    assert read("ship")["What stands out"].sentences == [
        "Of the 673 baskets with “crew”, 670 (99.6%) also hold “male”. "
        "That is 1.24 times the usual 80.0%."
    ]


def test_a_page_names_its_source_without_its_folders(db, tmp_path):
    (file := tmp_path / "till.csv").write_text("basket,item\n1,a\n1,b\n")
    db.rules(file, min_count=1, save="shop")
    db.report("shop", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "From the file till.csv. Saved on 20" in page
    assert tmp_path.name not in page


@pytest.mark.parametrize("measure", ["lift", "count", "jaccard", "upside", "value", "p_value"])
def test_a_page_leads_with_the_measure_that_the_rules_were_sorted_by(shop, read, measure):
    options = {"value": "amount", "significant": 0.05, "min_count": 5, "min_confidence": 0.1}
    rules = shop.rules("lines", **LINES, **options, sort=measure, save="r").rows()
    page = read("r")
    table = page["Rules"].table
    by_name = {name(rule): rule for rule in rules}
    listed = [by_name[f"{a} → {b}"] for a, b in zip(table["if"], table["then"], strict=True)]
    assert [rule[measure] for rule in listed] == [rule[measure] for rule in rules]
    first = page["What stands out"].sentences[0]
    assert all(f"“{item}”" in first for item in listed[0]["antecedent"] + listed[0]["consequent"])
    assert f", {listed[0]['count']} (" in first


def test_money_has_bars_and_the_sorted_kind_comes_first(shop, read):
    rules = shop.rules("lines", **LINES, value="amount", sort="upside", min_count=5, save="r")
    page = read("r")
    assert page.titles[1:3] == ["What an offer could add", "Where the money is"]
    for title, measure in zip(page.titles[1:3], ["upside", "value"], strict=True):
        money = {name(rule): rule[measure] for rule in rules}
        bars = page[title].bars
        assert all(amounts == [money[rule]] for rule, amounts in bars.items())
        assert next(iter(bars.values())) == [max(money.values())]
    assert f"Upside: {rules.rows()[0]['upside']:,.2f}." in page["What stands out"].sentences[0]
    assert list(rules.plot().data[0].x) == [rule["upside"] for rule in rules.limit(15)]


def test_groups_stand_side_by_side_from_the_largest(shop, read):
    rules = shop.rules("lines", **LINES, by="shop", min_count=2, save="r")
    page = read("r")
    cards = page["What stands out in each group"].cards
    assert list(cards) == SHOP_NAMES
    assert [card.caption for card in cards.values()] == [
        *("200 baskets", "100 baskets", "60 baskets"),
        "4 baskets, too few to rely on",
    ]
    results = Counter(rule["shop"] for rule in rules)
    assert page["The size of each group"].bars == {
        f"{title} ({results[shop]} rules)": [baskets]
        for title, (shop, baskets) in zip(SHOP_NAMES, SHOPS.items(), strict=True)
    }

    found = {(name(rule), rule["shop"]): rule for rule in rules}
    _, *rows = page["The groups side by side"].grid
    assert len(rows) == 12
    for rule, *cells in rows:
        own = [found.get((rule, shop)) for shop in SHOPS]
        assert cells == [f"{r['confidence']:.0%} ({r['count']})" if r else "–" for r in own]
    sharers = Counter(rule for rule, _ in found)
    assert sharers[rows[0][0]] == max(sharers.values()) > 1

    for traces in (page["How common, and how reliable"].traces, rules.plot().data):
        assert [len(trace["x"]) for trace in traces] == [results[shop] for shop in SHOPS]
        assert len({trace["marker"]["color"] for trace in traces}) == len(SHOPS)
        assert traces[1]["name"] == "(missing) (100 baskets)"
    assert list(dict.fromkeys(page["Rules"].table["shop"])) == SHOP_NAMES


def test_a_group_that_was_left_out_is_not_said_to_have_no_rules(shop, read):
    shop.rules("lines", **LINES, by="shop", save="r")
    assert "Kiosk (too small to mine)" in read("r")["The size of each group"].bars


def test_of_many_groups_the_largest_are_drawn(anywhere, read):
    rows = """SELECT g.id AS size, 100 * g.id + b.id AS basket, i.id AS item
              FROM range(1, 21) g(id), range(20) b(id), range(2) i(id) WHERE b.id < g.id"""
    anywhere.itemsets(rows, **LINES, by="size", min_count=1, save="sets")
    page = read("sets")
    assert list(page["Most frequent items"].cards) == [str(size) for size in range(20, 12, -1)]
    assert "the 8 largest of 20 groups" in page["Most frequent items"].caption
    assert "5 more groups, with 15 baskets" in page["The size of each group"].caption
    assert len(page["Itemsets"].table["items"]) == 60


def test_the_best_sellers_are_shown_with_their_partners(shop, read):
    rules = shop.related("lines", **LINES, save="r").rows()
    sold = Counter(shop_lines()["item"].tolist())
    cards = read("r")["A product's partners"].cards
    assert [sold[product] for product in cards] == sorted(sold.values(), reverse=True)[:8]
    for product, card in cards.items():
        own = [rule for rule in rules if rule["antecedent"] == [product] and rule["rank"] <= 5]
        assert card.caption == f"in {sold[product]} baskets"
        assert list(card.bars) == [rule["consequent"][0] for rule in own]
        for rule, bars in zip(own, card.bars.values(), strict=True):
            assert bars == pytest.approx([rule["confidence"], sold[rule["consequent"][0]] / 364])


def test_substitutes_are_set_against_chance(shop, read):
    rules = shop.related("lines", **LINES, negative=True, save="r").rows()
    page, surest = read("r"), min(rules, key=lambda rule: rule["leverage"])
    assert next(iter(page["Seldom together"].bars.values())) == [
        surest["count"],
        surest["expected"],
    ]
    first = page["What stands out"].sentences[0]
    assert first.endswith(f"Chance would give {surest['expected']:.0f}.")
    assert any(bars[:1] == [0] for bars in page["A product's substitutes"].bars.values())
    assert "How common, and how reliable" not in page.titles


def test_what_comes_next_keeps_both_directions_and_sets_repeats_apart(anywhere, read):
    rows = """SELECT id AS basket, id % 3 AS customer, id AS day,
              CASE WHEN id % 3 = 0 THEN 'bread' WHEN id % 2 = 0 THEN 'tea' ELSE 'jam' END item
              FROM range(33) t(id)"""
    anywhere.rules(rows, **LINES, **LATER, min_count=2, save="r")
    page = read("r")
    assert page["What comes next"].bars == {"jam → tea": [1, 1 / 3], "tea → jam": [1, 1 / 3]}
    assert page["What is bought again"].bars == {"bread → bread": [1, 1 / 3]}
    assert page["What stands out"].sentences[1] == (
        "Of the 10 baskets with “jam”, 10 (100%) are followed by “tea” in the next basket. "
        "That is 3.00 times the usual 33.3%."
    )


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("related", {"by": "shop", "value": "amount"}),
        ("related", {"by": "shop", "negative": True}),
        ("related", LATER),
        ("rules", LATER | {"by": "shop", "measures": "all"}),
        ("rules", {"item_name": "item"}),
        ("itemsets", {"item_name": "item", "sort": "size", "min_count": 5}),
    ],
)
def test_the_table_has_every_row_of_any_kind_of_result(shop, read, job, options):
    result = getattr(shop, job)("lines", **LINES, **options, save="r")
    table = read("r")["Itemsets" if job == "itemsets" else "Rules"].table
    assert len(result) > 0
    assert Counter(table["count"]) == Counter(str(row["count"]) for row in result)
    assert len(table) == len(result.columns) + ("by" in options)
    assert result.plot().data


def test_long_names_are_never_cut(shop, read):
    sets = shop.itemsets("lines", **LINES, min_count=5, max_length=1, save="r")
    items = {item for items in RANGES for item in items}
    assert set(read("r")["Most frequent items"].bars) == items
    ticks = sets.plot().layout.yaxis.ticktext
    assert {"".join(tick.replace("<br>", " ").split()) for tick in ticks} == {
        "".join(item.split()) for item in items
    }


def test_itemsets_show_items_and_combinations(anywhere, read):
    anywhere.itemsets(BASKETS, min_count=2, save="sets")
    page = read("sets")
    assert page["Most frequent items"].figures[:2] == ["52.0% (13)", "48.0% (12)"]
    assert page["Most frequent combinations"].bars == {
        "jam + tea": [10 / 25],
        "eggs + milk": [9 / 25],
        "milk + tea": [2 / 25],
    }


def test_many_dots_are_cut_to_the_strongest(anywhere, read):
    baskets = [[f"i{n}" for n in range(8) if (row + 1) % (n + 3)] for row in range(60)]
    rules = anywhere.rules(baskets, min_count=1, min_confidence=0.01, save="many").rows()
    section = read("many")["How common, and how reliable"]
    assert f"2,000 of the {len(rules):,} rules: those with the highest leverage" in section.caption
    assert sorted(section.traces[0]["x"]) == sorted(rule["support"] for rule in rules[:2000])


def test_an_empty_result_says_so(anywhere, read):
    rules = anywhere.rules(BASKETS, min_count=20, save="none")
    assert read("none").titles == ["No rules"]
    assert rules.plot().layout.title.text == "0 rules."


def test_results_plot_themselves(db):
    rules = db.rules(BASKETS, min_count=1)
    [dots] = rules.plot().data
    assert sorted(zip(dots.x, dots.y, dots.marker.color, strict=True)) == sorted(
        (rule["support"], rule["confidence"], rule["lift"]) for rule in rules
    )
    assert db.itemsets(BASKETS, min_count=13).plot().data[0].x == (13 / 25,)


def test_a_comparison_plots_then_against_now(anywhere):
    rules = anywhere.rules(BASKETS, min_count=9, min_confidence=0.8)
    drawn = rules.compare([["tea", "jam"]] + [["tea"]] * 9).plot()
    _, then, now = drawn.data
    assert drawn.layout.yaxis.ticktext == ("tea → jam", "jam → tea", "eggs → milk")
    assert (then.name, then.x) == ("then", (10 / 12, 10 / 12, 1))
    assert (now.name, now.x) == ("now", (0.1, 1, None))


def test_a_comparison_by_group_names_the_groups(shop):
    changes = shop.rules("lines", **LINES, min_count=5).compare("lines", by="shop")
    ticks = changes.plot().layout.yaxis.ticktext
    assert len(ticks) == 15
    for tick, row in zip(ticks, changes, strict=False):
        assert tick.replace("<br>", " ").endswith(f"shop: {row['shop'] or '(missing)'}")
