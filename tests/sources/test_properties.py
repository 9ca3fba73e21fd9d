"""Generated tables and baskets, saved in any style, read back unchanged."""

import csv
import gzip
import io
import unicodedata
from collections import Counter
from datetime import date

from hypothesis import given
from hypothesis import strategies as st

import sqlmine

words = st.text("ab07é #,;|\t\"'\\\n{%=-", max_size=6).map(lambda text: f"x{text}".strip())
cells = [
    words,
    st.integers(-(10**17), 10**17),
    st.integers(-(10**6), 10**6).map(lambda n: n + 0.25),
    st.integers(0, 99).map("{:03}".format),
    st.dates(date(1900, 1, 1), date(2100, 1, 1)),
]


@st.composite
def tables(draw):
    kinds = draw(st.lists(st.sampled_from(cells), min_size=1, max_size=4))
    row = st.tuples(st.integers(0, 9), *(st.none() | kind for kind in kinds))
    header = ("key", *(f"c{number}" for number in range(len(kinds))))
    return [header, *draw(st.lists(row, min_size=1, max_size=8))]


styles = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "padding": st.sampled_from(["", " "]),
        "mark": st.sampled_from(".,"),
        "form": st.sampled_from(["NFC", "NFD"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "blank_rows": st.booleans(),
        "compressed": st.booleans(),
    }
)


def save(rows, style, folder):
    def spelt(value):
        text = "" if value is None else str(value)
        text = text.replace(".", style["mark"]) if isinstance(value, float) else text
        return style["padding"] + unicodedata.normalize(style["form"], text) + style["padding"]

    def line(row):
        writer = csv.writer(
            text := io.StringIO(), **{k: style[k] for k in ("delimiter", "quoting")}
        )
        writer.writerow(map(spelt, row))
        return text.getvalue().removesuffix("\r\n") + style["line_end"] * (1 + style["blank_rows"])

    content = "".join(map(line, rows)).encode(style["encoding"])
    path = folder / ("data.csv.gz" if style["compressed"] else "data.csv")
    path.write_bytes(gzip.compress(content) if style["compressed"] else content)
    return path


@given(tables(), styles)
def test_tables(tmp_path, table, style):
    with sqlmine.connect() as db:
        db.load(save(table, style, tmp_path))
        rows = db.sql("FROM data").rows()
    assert rows == [dict(zip(table[0], row, strict=True)) for row in table[1:]]


@given(st.lists(st.lists(words | st.sampled_from(["007", "NA"]), min_size=1), min_size=1), styles)
def test_baskets(tmp_path, baskets, style):
    options = {"layout": "lines", "delimiter": style["delimiter"], "min_count": 1, "max_length": 1}
    with sqlmine.connect() as db:
        rows = db.itemsets(save(baskets, style, tmp_path), **options).rows()
    expected = Counter(item for basket in baskets for item in set(basket))
    assert {row["items"][0]: row["count"] for row in rows} == expected
    assert all(row["support"] == row["count"] / len(baskets) for row in rows)
