"""A model as an object: what it records, what it holds on to, and who may share it."""

import gc
import inspect
import json
import weakref
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import sqlmine
from sqlmine import KNN, NaiveBayes, Parzen
from sqlmine.classify.curve import Curve
from sqlmine.classify.evaluation import Evaluation
from sqlmine.classify.model import Model
from sqlmine.samples import IRIS

METHODS = [KNN(k=3), Parzen(k=5), NaiveBayes(density="kernel")]


@pytest.fixture
def without_the_collector():
    """So that whatever a reference cycle holds stays held."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("without_the_collector")
@pytest.mark.parametrize("method", METHODS)
def test_what_is_discarded_is_freed_at_once(method):
    with duckdb.connect() as connection, sqlmine.connect(connection) as db:

        def scratch():
            db.list()  # tables are freed as a call ends
            tables = connection.table("information_schema.tables").filter("table_catalog = 'temp'")
            return set(tables.select("table_name").fetchall())

        model = db.fit(method, IRIS, label="species", save="m")
        model.predict(IRIS)
        of_model = scratch()
        results = [model.predict(IRIS, explain=True), db.predict("m", IRIS), model.evaluate(IRIS)]
        assert scratch() > of_model
        del results
        assert scratch() == of_model

        predictions, watched = model.predict(IRIS), weakref.ref(model._classifier)
        del model
        assert watched() is None
        assert scratch()
        assert predictions.limit(1).rows()[0]["predicted"] == "setosa"
        del predictions
        assert scratch() == set()


@pytest.mark.parametrize("method", [KNN(k=3), NaiveBayes()])
def test_threads_share_a_model(db, method):
    db.load(IRIS)
    db.fit(method, "iris", label="species", save="m")
    uses = [
        lambda model: model.predict("iris").rows(),
        lambda model: model.evaluate().confusion,
        lambda model: model.summary().rows(),
        lambda model: model.evaluate("iris").rows(),
    ]
    expected = [use(db.model("m")) for use in uses]

    shared = db.model("m")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda use: use(shared), uses * 2)) == expected * 2


def test_a_saved_model_records_its_defaults(db):
    db.fit(KNN(), IRIS, label="species", exclude_columns="sepal_width", save="m")

    settings = db.store.open("m").settings

    assert settings["options"] == {
        "metric": "euclidean",
        "scale": "standard",
        "k": db.model("m").method.k,
        "weights": "uniform",
        "decay": 0.9,
        "prior": "empirical",
    }
    assert settings["training"]["exclude_columns"] == ["sepal_width"]
    assert settings["training"]["max_classes"] == 2000


def test_an_evaluation_is_not_written_over_its_training_rows(db, tmp_path):
    (path := tmp_path / "rows.json").write_text(
        text := json.dumps([{"x": x, "y": x > 2} for x in (0, 1, 5, 6)])
    )
    evaluation = db.fit(KNN(k=1), path, label="y").evaluate()

    with pytest.raises(sqlmine.Error, match=r"rows\.json"):
        evaluation.write(path)
    assert path.read_text() == text


def test_bayes_notices_that_its_table_has_changed(db):
    db.load(IRIS)
    model = db.fit(NaiveBayes(), "iris", label="species")
    db.sql("DELETE FROM iris WHERE sepal_length < 4.5")

    with pytest.raises(sqlmine.Error, match="has changed since"):
        model.evaluate()


@pytest.mark.parametrize("public", [Model, Curve, Evaluation])
def test_every_public_name_is_documented(public):
    members = {name: each for name, each in vars(public).items() if not name.startswith("_")}

    assert members
    assert [name for name, member in members.items() if not member.__doc__] == []


def test_predict_shows_its_options():
    assert {"into", "explain", "where"} <= inspect.signature(Model.predict).parameters.keys()
