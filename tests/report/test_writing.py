"""The command, and what it refuses."""

import gzip
import re
import sys
from pathlib import Path

import pytest

import sqlmine
from sqlmine import KNN, NaiveBayes
from tests.report.pages import Page
from tests.report.samples import BASKETS, IRIS, SEPALS

pytest.importorskip("plotly")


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


def test_everything_that_the_first_release_saved_has_a_page(tmp_path):
    fixture = Path(__file__).parents[1] / "store" / "fixtures" / "version1.duckdb.gz"
    (file := tmp_path / "old.duckdb").write_bytes(gzip.decompress(fixture.read_bytes()))
    pages = {}
    with sqlmine.connect(file) as db:
        for name in ["grouped", "tested", "closed", "near", "reaching", "kernels", "wordy"]:
            db.report(name, tmp_path / "page.html")
            pages[name] = Page(tmp_path / "page.html")
        legend = [trace.name for trace in db.show("grouped").plot().data]
        accuracy = db.model("wordy").evaluate().accuracy

    cards = pages["grouped"]["What stands out in each group"].cards
    assert legend == [f"{name} ({card.caption})" for name, card in cards.items()]
    assert f"{accuracy:.1%}" in pages["wordy"].facts.values()
    assert all(len(page.titles) > 2 for page in pages.values())
