"""Classifiers give on Spark what they give on DuckDB."""

import pandas as pd
import pytest

import sqlmine
from sqlmine.samples import IRIS


@pytest.mark.parametrize("method", [sqlmine.KNN(k=3), sqlmine.NaiveBayes()], ids=["knn", "bayes"])
def test_predictions_and_leave_one_out_agree_with_duckdb(on_spark, db, method):
    flowers = pd.read_csv(IRIS)[::5].assign(bed=["north", "south"] * 15)
    found, expected = (each.fit(method, flowers, label="species") for each in (on_spark, db))

    assert found.predict(flowers).rows() == list(map(pytest.approx, expected.predict(flowers)))
    assert found.evaluate().confusion == expected.evaluate().confusion
