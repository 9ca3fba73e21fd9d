"""Every public data set is read as pandas, or plain Python, reads it."""

import gzip

import pandas as pd

LINES = {"groceries.csv", "market_basket.csv"}


def holds_lines(path):
    return path.name in LINES or ".dat" in path.suffixes


def files(data):
    return sorted(path for path in data.glob("*/*") if path.suffix != ".md")


def test_tables(db, data):
    paths = [path for path in files(data) if not holds_lines(path)]
    assert paths
    for path in paths:
        no_header = path.name == "member_visits.csv"
        db.load(path, table="t", replace=True, no_header=no_header)
        found = db.sql("FROM t").to_pandas()
        if path.suffix == ".parquet":
            expected = pd.read_parquet(path)
        else:
            expected = read_csv(path, list(found) if no_header else None)
        assert list(found) == list(expected), path.name
        for name in expected:
            ours, theirs = found[name], expected[name]
            assert ours.isna().tolist() == theirs.isna().tolist(), (path.name, name)
            assert ours.dropna().tolist() == theirs.dropna().tolist(), (path.name, name)


def read_csv(path, names):
    options = {"sep": ";" if "wine" in path.name else ",", "names": names}
    guessed = pd.read_csv(path, **options)
    table = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""], **options)
    dates = {("bakery.csv", "Date"): "%Y-%m-%d", ("member_visits.csv", "column2"): "%d-%m-%Y"}
    for name in table:
        if form := dates.get((path.name, name)):
            table[name] = pd.to_datetime(table[name], format=form)
        elif guessed[name].dtype.kind in "if":
            table[name] = table[name].where(guessed[name].notna()).map(float)
        else:
            table[name] = table[name].str.strip()
    return table


def test_baskets(db, data):
    paths = list(filter(holds_lines, files(data)))
    assert paths
    for path in paths:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        delimiter, item = (",", str.strip) if path.name in LINES else (None, int)
        lines = filter(str.strip, content.decode().splitlines())
        expected = [sorted(map(item, line.split(delimiter))) for line in lines]
        db.load(path, table="t", replace=True)
        found = db.sql(
            "SELECT list_sort(list(item)) AS items FROM t GROUP BY basket ORDER BY basket"
        )
        assert [row["items"] for row in found.rows()] == expected, path.name
