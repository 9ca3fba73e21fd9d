"""What the pictures hold, read from their data."""

import base64
import json
import re
import sys

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import sqlmine
from sqlmine import KNN, NaiveBayes, Parzen
from tests.report.samples import BASKETS, IRIS

pytest.importorskip("plotly")

SEPALS = ["sepal_length", "sepal_width"]


@pytest.fixture
def drawn(anywhere, tmp_path):
    """A saved result's page: its text, and the traces of each figure."""

    def read(name, **options):
        anywhere.report(name, tmp_path / "page.html", **options)
        page = (tmp_path / "page.html").read_text(encoding="utf-8")
        text, figures = re.match(r'(?s)(.*?)<script id="figures".*?>(.*?)</script>', page).groups()
        return text, [figure["data"] for figure in json.loads(figures, object_hook=unpacked)]

    return read


def unpacked(value):
    return (
        np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
        if "bdata" in value
        else value
    )


def sepals_and_grid(regions):
    table = np.genfromtxt(IRIS, delimiter=",", names=True, dtype=None, encoding="utf-8")
    grid = np.stack(np.meshgrid(regions["x"], regions["y"]), axis=-1).reshape(-1, 2)
    return np.column_stack([table[name] for name in SEPALS]), table["species"], grid


@pytest.mark.parametrize(
    ("method", "titles"),
    [
        (KNN(k=5), ["Error against k", "Classes"]),
        (Parzen(k=5, kernel="quartic"), ["Error against k", "Classes"]),
        (NaiveBayes(), ["Classes", "petal_length", "petal_width", *SEPALS]),
    ],
)
def test_the_sections_of_a_classifier(anywhere, drawn, method, titles):
    accuracy = anywhere.fit(method, IRIS, label="species", save="m").evaluate().accuracy
    text, _ = drawn("m")
    assert re.findall("<h2>(.*)</h2>", text) == ["Decision map", "Confusion matrix", *titles]
    assert f"<dd>{accuracy:.1%}</dd>" in text
    assert "decay" not in text


def test_of_many_classes_and_features_the_leading_ones_are_drawn(anywhere, drawn):
    kinds = np.repeat(np.arange(32), np.arange(2, 34))
    noise = np.random.default_rng(0).normal(size=(9, len(kinds)))
    columns = {f"x{n}": kinds + noise[n] * 2**n for n in range(9)}
    anywhere.fit(NaiveBayes(), columns | {"kind": kinds}, label="kind", save="m")
    text, [_, [matrix], curves, *_] = drawn("m")
    assert matrix["hovertext"][0][0].startswith("2 taken for 2:")
    assert len(matrix["z"]) == 30
    assert [curve["name"] for curve in curves] == [str(kind) for kind in range(24, 32)]
    assert "8 of 9 are drawn" in text
    assert "<h2>x0</h2>" in text


def test_the_map_is_blank_exactly_where_the_window_is_empty(anywhere, drawn):
    method = Parzen(h=0.3, kernel="rectangular", scale="none")
    anywhere.fit(method, IRIS, label="species", save="m")
    text, [[regions, *marks], *_] = drawn("m", features=SEPALS)
    points, _, grid = sepals_and_grid(regions)
    nearest = np.linalg.norm(grid[:, None] - points, axis=2).min(axis=1)
    assert (np.isnan(regions["z"]) == (nearest > 0.3)).all()
    assert "window is empty" in text
    shown = [[x, y] for each in marks for x, y in zip(each["x"], each["y"], strict=True)]
    assert sorted(shown) == sorted(points.tolist())


def test_the_bayes_map_agrees_with_scikit_learn(anywhere, drawn):
    anywhere.fit(NaiveBayes(), IRIS, label="species", save="m")
    _, [[regions, *_], *_] = drawn("m", features=SEPALS)
    points, species, grid = sepals_and_grid(regions)
    assert (grid.min(axis=0) < points.min(axis=0)).all()
    oracle = GaussianNB(var_smoothing=0).fit(points, species)
    assert (regions["z"] == oracle.predict_proba(grid).argmax(axis=1)).all()


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_each_density_has_an_area_of_one(anywhere, drawn, density):
    anywhere.fit(NaiveBayes(density=density), IRIS, label="species", save="m")
    curves = [curve for figure in drawn("m")[1][2:] for curve in figure]
    assert [np.trapezoid(c["y"], c["x"]) for c in curves] == pytest.approx([1] * 12, abs=0.01)


def test_many_training_rows_are_sampled_with_every_class(anywhere, drawn):
    rows = """SELECT CASE WHEN id = 7 THEN 'rare' ELSE 'usual' END AS kind,
              sin(id) AS x, cos(3 * id) AS y FROM range(6000) t(id)"""
    anywhere.fit(KNN(k=1), rows, label="kind", save="m")
    text, [[_, rare, usual], *_] = drawn("m")
    assert (len(rare["x"]), len(usual["x"])) == (1, 2000)
    assert "2,001 of the 6,000 training rows" in text


def test_many_rules_are_cut_to_the_strongest(anywhere, drawn):
    baskets = [[f"i{n}" for n in range(8) if (row + 1) % (n + 3)] for row in range(60)]
    rules = anywhere.rules(baskets, min_count=1, min_confidence=0.01, save="many").rows()
    text, [_, [dots], _] = drawn("many")
    assert f"The 2,000 of {len(rules):,} rules with the highest leverage" in text
    assert sorted(dots["y"]) == sorted(rule["confidence"] for rule in rules[:2000])


def test_itemsets_show_items_and_combinations(anywhere, drawn):
    anywhere.itemsets(BASKETS, min_count=2, save="sets")
    _, [[items], [pairs]] = drawn("sets")
    assert items["x"] == [n / 25 for n in (13, 12, 12, 9)]
    assert pairs["x"] == [n / 25 for n in (10, 9, 2)]


def test_rules_of_groups_name_their_group(anywhere, drawn):
    rows = "SELECT id % 6 AS b, id % 4 AS i, id % 2 AS shop FROM range(24) t(id)"
    anywhere.rules(rows, basket="b", item="i", by="shop", min_count=1, save="each")
    text, _ = drawn("each")
    settings = re.findall("<li>([a-z ]+) <b>", text)
    assert sorted(settings) == ["basket", "by", "item", "min confidence", "min count"]
    assert "(shop: 0), 100% also hold" in text
    assert "(shop: 1), 100% also hold" in text


def test_an_empty_result_says_so(anywhere, drawn):
    anywhere.rules(BASKETS, min_count=20, save="none")
    text, figures = drawn("none")
    assert "No rules" in text
    assert figures == []


def test_a_model_of_words_has_no_map(anywhere, drawn):
    rows = "SELECT * FROM (VALUES ('a', 'win win now'), ('b', 'lunch now')) t(kind, body)"
    anywhere.fit(NaiveBayes(text=["body"]), rows, label="kind", save="m")
    text, [_, [first, _]] = drawn("m")
    assert "Decision map" not in text
    assert first["y"] == pytest.approx([3 / 6, 1 / 6, 2 / 6])


def test_results_plot_themselves(db):
    rules = db.rules(BASKETS, min_count=1)
    [dots] = rules.plot().data
    assert sorted(zip(dots.x, dots.y, dots.marker.color, strict=True)) == sorted(
        (rule["support"], rule["confidence"], rule["lift"]) for rule in rules
    )
    assert db.itemsets(BASKETS, min_count=13).plot().data[0].x == (13 / 25,)

    curve = db.tune(KNN(), IRIS, label="species", k="1:5", weights=["uniform", "rank"])
    *lines, best = curve.plot().data
    assert [y for line in lines for y in line.y] == [row["error_rate"] for row in curve]
    assert (*best.x, *best.y) == (curve.best["k"], curve.best["error_rate"])

    evaluation = db.fit(KNN(k=1), IRIS, label="species").evaluate()
    cells = [[int(n or 0) for n in row] for row in evaluation.plot().data[0].text]
    assert cells == [list(row.values()) for row in evaluation.confusion.values()]


@pytest.mark.parametrize(
    ("name", "file", "features", "message"),
    [
        ("m", "page.csv", [], "must end in .html"),
        ("m", "page.html", ["sepal_width"], "two different columns"),
        ("m", "page.html", ["sepal_width", "petal"], 'no column "petal"'),
        ("shop", "page.html", SEPALS, "is for a classifier"),
        ("shops", "page.html", [], "no saved result"),
    ],
)
def test_a_refusal_leaves_the_file_alone(db, tmp_path, name, file, features, message):
    if name == "m":
        db.fit(KNN(k=1), IRIS, label="species", save="m")
    else:
        db.rules(BASKETS, min_count=9, save="shop")
    (tmp_path / file).write_text("mine")
    with pytest.raises(sqlmine.Error, match=message):
        db.report(name, tmp_path / file, features=features)
    assert (tmp_path / file).read_text() == "mine"


def test_without_the_extra_the_error_says_how_to_get_it(db, monkeypatch):
    for name in [name for name in sys.modules if re.match(r"sqlmine\.(pictures|report)", name)]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "plotly", None)
    with pytest.raises(sqlmine.Error, match=r"pip install 'sqlmine\[report\]'"):
        db.rules(BASKETS).plot()


def test_the_command_writes_a_page(cli, tmp_path):
    with sqlmine.connect(tmp_path / "sqlmine.duckdb") as db:
        db.fit(NaiveBayes(), IRIS, label="species", save="m")
    done = cli("report", "m", "--output", "m.html", "--feature", SEPALS[0], "--feature", SEPALS[1])
    assert done.stdout == ""
    assert "Decision map" in (tmp_path / "m.html").read_text(encoding="utf-8")


def test_a_page_says_what_kind_of_rules_it_shows(db, tmp_path):
    db.demo()
    shop = {"basket": "order_id", "item": "product"}
    later = {"customer": "customer_id", "time": "ordered_at", "item_name": "product"}
    db.rules("orders", **shop, **later, min_count=50, save="next")
    apart = db.related("orders", **shop, negative=True, save="apart").rows()

    for name in ("next", "apart"):
        db.report(name, tmp_path / f"{name}.html")

    assert "followed by a next basket with “coffee”" in (tmp_path / "next.html").read_text()
    surest = min(apart, key=lambda row: row["leverage"])
    first = (tmp_path / "apart.html").read_text().split("Of the baskets with")[1]
    assert f"in {surest['count']} baskets" in first
