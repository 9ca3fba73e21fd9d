"""What the pages and figures of classifiers hold."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from sqlmine import KNN, Error, NaiveBayes, Parzen
from tests.report.pages import Page
from tests.report.samples import IRIS, SEPALS

pytest.importorskip("plotly")

FEATURES = ["petal_length", "petal_width", *SEPALS]


def sepals_and_grid(regions):
    table = np.genfromtxt(IRIS, delimiter=",", names=True, dtype=None, encoding="utf-8")
    grid = np.stack(np.meshgrid(regions["x"], regions["y"]), axis=-1).reshape(-1, 2)
    return np.column_stack([table[name] for name in SEPALS]), table["species"], grid


def payments(signal):
    """One row in ten is fraud, and lies `signal` further along x."""
    is_fraud = np.arange(200) % 10 == 0
    x, y = np.random.default_rng(0).normal(size=(2, 200))
    return {"x": x + signal * is_fraud, "y": y, "kind": np.where(is_fraud, "fraud", "sound")}


def test_the_baseline_stands_beside_the_accuracy(anywhere, read):
    anywhere.fit(KNN(k=99), payments(0), label="kind", save="m")
    page = read("m")
    assert list(page.facts.items())[:3] == [
        ("accuracy", "90.0%"),
        ("baseline", "90.0%"),
        ("balanced accuracy", "50.0%"),
    ]
    accuracy, _, hardest = page["How good is it?"].sentences
    assert "“sound” would get 90.0% (the baseline), so by this measure the model is no" in accuracy
    assert hardest.endswith("it finds 0 of the 20 rows (0.0%). It never gives that answer.")


def test_the_accuracy_is_the_one_that_fit_printed(anywhere, read):
    [summary] = anywhere.fit(KNN(), IRIS, label="species", save="m").summary()
    page = read("m")
    assert page.facts["accuracy"] == f"{summary['accuracy']:.1%}"
    assert "allow for the luck in choosing" in page["How good is it?"].caption


def test_the_curves_and_the_calibration_agree_with_scikit_learn(anywhere, read):
    rows = payments(2)
    anywhere.fit(KNN(k=7, scale="none"), rows, label="kind", save="m")
    page, is_fraud = read("m"), rows["kind"] == "fraud"
    points, oracle = np.column_stack([rows["x"], rows["y"]]), KNeighborsClassifier(7)
    chance = cross_val_predict(oracle, points, is_fraud, cv=LeaveOneOut(), method="predict_proba")
    chance = chance[:, 1]

    section = page["How well it ranks rows (ROC)"]
    curve, _ = section.traces
    alarms, found, _ = roc_curve(is_fraud, chance, drop_intermediate=False)
    assert curve["name"] == "fraud"
    assert [*curve["x"], *curve["y"]] == pytest.approx([*alarms, *found])
    assert f"is {roc_auc_score(is_fraud, chance):.3f}," in section.caption

    steps, guessing = page["Finding the rarer class"].traces
    area = np.diff(steps["x"]) @ steps["y"][1:]
    assert area == pytest.approx(average_precision_score(is_fraud, chance))
    assert guessing["y"] == [0.1, 0.1]

    dots, _ = page["Can its probabilities be believed?"].traces
    assert dots["x"] == pytest.approx(np.unique(chance))
    assert dots["y"] == pytest.approx([is_fraud[chance == p].mean() for p in np.unique(chance)])


def test_several_classes_each_have_a_curve(anywhere, read):
    anywhere.fit(NaiveBayes(), IRIS, label="species", save="m")
    page = read("m")
    names = [curve["name"] for curve in page["How well it ranks rows (ROC)"].traces]
    assert names == ["setosa", "versicolor", "virginica", "guessing"]
    assert "Finding the rarer class" not in page.titles


def test_the_confusion_matrix_is_the_evaluation(anywhere, read):
    evaluation = anywhere.fit(KNN(k=5), IRIS, label="species", save="m").evaluate()
    page = read("m")
    _, *rows = page["Which classes are confused"].grid
    expected = [list(row.values()) for row in evaluation.confusion.values()]
    assert [[int(n or 0) for n in row[1:]] for row in rows] == expected
    assert [[int(n or 0) for n in row] for row in evaluation.plot().data[0].text] == expected
    assert "decay" not in page.header


@pytest.mark.parametrize(
    ("method", "parameter"),
    [
        (Parzen(h=0.45, kernel="epanechnikov"), "h"),
        (Parzen(h=30), "h"),
        (Parzen(h=0.001, kernel="quartic"), "h"),
        (Parzen(k=70, kernel="triangular"), "k"),
        (KNN(k=100, scale="minmax", metric="manhattan"), "k"),
        (KNN(k=1, weights="rank", decay=0.95), "k"),
    ],
)
def test_the_ringed_setting_does_as_well_as_the_page_says(anywhere, read, method, parameter):
    def error_rate(method, **options):
        return 1 - anywhere.fit(method, IRIS, label="species", **options).evaluate().accuracy

    own = error_rate(method, save="m")
    section = read("m")[f"Would another {parameter} do better?"]
    line, ring = section.traces
    curve = dict(zip(line["x"], line["y"], strict=True))
    assert curve[getattr(method, parameter)] == pytest.approx(own)
    advised = error_rate(replace(method, **{parameter: ring["x"][0]}))
    assert advised == pytest.approx(min(curve.values()))
    assert advised < own
    assert re.findall(r"[\d.]+%", section.caption) == [f"{own:.1%}", f"{advised:.1%}"]


@pytest.mark.parametrize(
    ("method", "options", "loss"),
    [
        (KNN(k=1), {"costs": {"fraud": 9}}, lambda tested: tested.cost),
        (KNN(k=1, prior="uniform"), {}, lambda tested: 1 - tested.balanced_accuracy),
    ],
)
def test_the_curve_shows_what_the_model_aims_at(anywhere, read, method, options, loss):
    def loss_of(method, **save):
        return loss(anywhere.fit(method, payments(2), label="kind", **options, **save).evaluate())

    own = loss_of(method, save="m")
    line, ring = read("m")["Would another k do better?"].traces
    assert line["y"][0] == pytest.approx(own)
    assert ring["y"][0] == min(line["y"]) == pytest.approx(loss_of(replace(method, k=ring["x"][0])))


def test_the_cost_is_set_against_a_fixed_answer(anywhere, read):
    model = anywhere.fit(NaiveBayes(), payments(2), label="kind", costs={"fraud": 5}, save="m")
    page = read("m")
    assert "cost fraud=5" in page.header
    assert page["How good is it?"].sentences[0] == (
        f"Its mistakes on these rows cost {model.evaluate().cost:g}. "
        "The cheapest fixed answer would cost 100."
    )


@pytest.mark.parametrize("method", [KNN(k=3), NaiveBayes()])
def test_a_list_of_numbers_is_no_axis(db, tmp_path, method):
    rows = """SELECT [sin(i), i % 2, 3]::DOUBLE[] AS embedding, cos(i) AS x, i % 2 + sin(i) AS y,
              i // 4 AS visitor, i % 2 AS kind FROM range(40) t(i)"""
    db.fit(method, rows, label="kind", group="visitor", save="m")
    db.report("m", tmp_path / "m.html")
    page = Page(tmp_path / "m.html")
    layout = page["Decision map"].data["layout"]
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["y", "x"]
    assert "from the rows of every other visitor" in page["How good is it?"].caption
    with pytest.raises(Error, match='"embedding" is not'):
        db.report("m", tmp_path / "m.html", features=["x", "embedding"])


def test_a_long_tail_is_drawn_on_its_scale_with_ticks_in_its_units(anywhere, read):
    kind, noise = np.arange(400) % 2, np.random.default_rng(0).normal(size=400)
    income = np.exp(8 + 2 * kind + 1.5 * noise)
    anywhere.fit(NaiveBayes(), {"income": income, "kind": kind}, label="kind", save="m")
    section = read("m")["income"]
    axis = section.data["layout"]["xaxis"]
    logs = np.log([max(float(text.replace(",", "")), 1) for text in axis["ticktext"]])
    richer = section.traces[1]
    peak = np.interp(richer["x"][np.argmax(richer["y"])], axis["tickvals"], logs)
    assert peak == pytest.approx(10, abs=0.3)


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_an_axis_keeps_to_the_values_that_were_seen(anywhere, read, density):
    rows = "SELECT 17 + id * id % 74 AS age, id % 7 AS x, id % 2 AS kind FROM range(74) t(id)"
    anywhere.fit(NaiveBayes(density=density), rows, label="kind", save="m")
    page = read("m", features=["age", "x"])
    for title in ("age", "Decision map"):
        assert page[title].data["layout"]["xaxis"]["range"] == [17, 90]


@pytest.mark.parametrize(
    ("method", "step", "ticks"),
    [
        (NaiveBayes(), (30, "D"), ["2020", "2021", "2022"]),
        (KNN(k=3), (2, "D"), ["2020-01", "2020-02"]),
        (NaiveBayes(), (4, "m"), ["2019-12-25<br>00:00", "2019-12-25<br>01:00"]),
    ],
)
def test_dates_read_as_dates(anywhere, read, method, step, ticks):
    joined = np.datetime64("2019-12-25", "us") + np.arange(28) * np.timedelta64(*step)
    rows = {"joined": joined, "x": np.arange(28) % 5, "kind": np.arange(28) // 14}
    anywhere.fit(method, rows, label="kind", features=["joined", "x"], save="m")
    axis = read("m")["Decision map"].data["layout"]["xaxis"]
    assert axis["ticktext"] == ticks
    moments = [np.datetime64(tick.replace("<br>", "T"), "s") for tick in ticks]
    assert axis["tickvals"] == [each.astype(int) / 86400 for each in moments]


def test_the_plot_of_tune_names_the_whole_best_setting(db):
    curve = db.tune(KNN(), IRIS, label="species", k="1:5", weights=["uniform", "rank"])
    *lines, ring = curve.plot().data
    best = curve.best
    assert [y for line in lines for y in line.y] == [row["error_rate"] for row in curve]
    assert (*ring.x, *ring.y) == (best["k"], best["error_rate"])
    assert ring.name == f"best: k = {best['k']}, {best['weights']}"


def test_of_many_classes_and_features_the_leading_ones_are_drawn_apart(anywhere, read):
    # The largest classes are eight apart, as often as the colours repeat.
    sizes = [40 if kind % 8 == 0 else 3 + kind // 4 for kind in range(64)]
    kinds = np.repeat(np.arange(64), sizes)
    noise = np.random.default_rng(0).normal(size=(9, len(kinds)))
    columns = {f"x{n}": kinds + noise[n] * 2**n for n in range(9)}
    anywhere.fit(NaiveBayes(), columns | {"kind": kinds}, label="kind", save="m")
    page = read("m")
    assert len(page["Which classes are confused"].grid) == 1 + 30
    curves, (_, *marks) = page["x0"].traces, page["Decision map"].traces
    colours = {curve["name"]: curve["line"]["color"] for curve in curves}
    assert list(colours) == [str(kind) for kind in range(0, 64, 8)]
    assert len(set(colours.values())) == 8
    assert {each["name"]: each["marker"]["color"] for each in marks} == colours
    assert "8 of 9 are drawn" in page["Other features"].caption


def test_the_map_is_blank_exactly_where_the_window_is_empty(anywhere, read):
    method = Parzen(h=0.3, kernel="rectangular", scale="none")
    anywhere.fit(method, IRIS, label="species", save="m")
    section = read("m", features=SEPALS)["Decision map"]
    regions, *marks = section.traces
    points, _, grid = sepals_and_grid(regions)
    nearest = np.linalg.norm(grid[:, None] - points, axis=2).min(axis=1)
    assert (np.isnan(regions["z"]) == (nearest > 0.3)).all()
    assert "window is empty" in section.caption
    shown = [[x, y] for each in marks for x, y in zip(each["x"], each["y"], strict=True)]
    assert sorted(shown) == sorted(points.tolist())


def test_the_bayes_map_agrees_with_scikit_learn(anywhere, read):
    anywhere.fit(NaiveBayes(), IRIS, label="species", save="m")
    regions, *_ = read("m", features=SEPALS)["Decision map"].traces
    points, species, grid = sepals_and_grid(regions)
    assert (grid.min(axis=0) <= points.min(axis=0)).all()
    oracle = GaussianNB(var_smoothing=0).fit(points, species)
    assert (regions["z"] == oracle.predict_proba(grid).argmax(axis=1)).all()


@pytest.mark.parametrize("density", ["gaussian", "kernel"])
def test_each_density_has_an_area_of_one(anywhere, read, density):
    anywhere.fit(NaiveBayes(density=density), IRIS, label="species", save="m")
    page = read("m")
    curves = [curve for feature in FEATURES for curve in page[feature].traces]
    assert [np.trapezoid(c["y"], c["x"]) for c in curves] == pytest.approx([1] * 12, abs=0.01)


def test_many_training_rows_are_sampled_with_every_class(anywhere, read):
    rows = """SELECT CASE WHEN id = 7 THEN 'rare' ELSE 'usual' END AS kind,
              sin(id) AS x, cos(3 * id) AS y FROM range(6000) t(id)"""
    anywhere.fit(KNN(k=1), rows, label="kind", save="m")
    section = read("m")["Decision map"]
    _, rare, usual = section.traces
    assert (len(rare["x"]), len(usual["x"])) == (1, 2000)
    assert "2,001 of the 6,000 training rows" in section.caption


def test_every_share_of_a_category_is_labelled(anywhere, read):
    rows = "SELECT * FROM (VALUES ('a', 'x'), ('a', 'x'), ('a', 'y'), ('b', 'y')) t(kind, job)"
    anywhere.fit(NaiveBayes(), rows, label="kind", save="m")
    assert sorted(read("m")["job"].grid) == [
        ["", "a", "b"],
        ["x", "60.0%", "33.3%"],
        ["y", "40.0%", "66.7%"],
    ]


@pytest.mark.parametrize(("alpha", "figures"), [(1, ["3.0×", "1.5×"]), (0, ["only here", "1.6×"])])
def test_words_are_ranked_by_how_many_times_likelier_they_are(anywhere, read, alpha, figures):
    spam, ham = "you " * 8 + "prize " * 2, "you " * 5 + "lunch " * 5
    rows = f"SELECT * FROM (VALUES ('spam', '{spam}'), ('ham', '{ham}')) t(kind, body)"
    anywhere.fit(NaiveBayes(text=["body"], alpha=alpha), rows, label="kind", save="m")
    page = read("m")
    cards = page["Telling words in body"].cards
    assert (list(cards["spam"].bars), cards["spam"].figures) == (["prize", "you"], figures)
    assert list(cards["ham"].bars) == ["lunch"]
    assert "Decision map" not in page.titles


def test_spam_is_explained_by_claim_and_prize(anywhere, read, data):
    messages = data / "samples" / "sms_spam.csv"
    anywhere.fit(NaiveBayes(text=["text"]), messages, label="label", save="m")
    assert list(read("m")["Telling words in text"].cards["spam"].bars)[:2] == ["claim", "prize"]
