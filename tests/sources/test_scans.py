"""The files behind a lazy frame are inputs of the job."""

import polars
import pytest
from pyarrow import dataset

import sqlmine

SCANS = {
    "polars": lambda: polars.scan_csv("in/3.csv"),
    "polars glob": lambda: polars.scan_csv("in/*.csv").filter(polars.col("basket") > 0),
    "polars list": lambda: polars.scan_csv([f"in/{number}.csv" for number in range(4)]),
    "arrow": lambda: dataset.dataset("in", format="csv"),
    "arrow union": lambda: dataset.dataset([dataset.dataset("in/3.csv", format="csv")]),
}


@pytest.mark.parametrize("scan", SCANS.values(), ids=SCANS)
def test_a_scanned_file_is_not_overwritten(db, tmp_path, monkeypatch, scan):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for number in range(4):
        (tmp_path / f"in/{number}.csv").write_text("basket,item\n1,tea\n")
    (other := tmp_path / "out.csv").write_text("old")
    result = db.itemsets(scan(), min_count=1)
    with pytest.raises(sqlmine.Error, match="is an input"):
        result.write("in/3.csv")
    result.write(other)
    assert "tea" in other.read_text()
