"""Naive Bayes against scikit-learn, and how its cost grows with classes and with columns."""

import numpy as np
import pandas as pd
from sklearn import naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import OrdinalEncoder

import sqlmine
from sqlmine import NaiveBayes
from tests.benchmarks.classifiers import mostly_equal, ours, peer
from tests.benchmarks.harness import measure, row, table, versus
from tests.benchmarks.workloads import database

GROWTH_ROWS = 10_000


def with_gaussian_nb(x, y, new):
    return naive_bayes.GaussianNB().fit(x, y).predict(new)


def with_categorical_nb(x, y, new):
    encoder = OrdinalEncoder()
    model = naive_bayes.CategoricalNB().fit(encoder.fit_transform(x), y)
    return model.predict(encoder.transform(new))


def with_multinomial_nb(x, y, new):
    words = CountVectorizer()
    model = naive_bayes.MultinomialNB().fit(words.fit_transform(x[:, 0]), y)
    return model.predict(words.transform(new[:, 0]))


def fitting_and_predicting(classes, columns):
    """The timings of a fit, and of labelling 10 rows with the model that it gives."""

    def loaded():
        chance, y = np.random.default_rng(0), np.arange(GROWTH_ROWS) % classes
        x = chance.normal(chance.normal(size=(classes, columns))[y])
        db = sqlmine.connect()
        db.load(pd.DataFrame(x).add_prefix("x").assign(label=y), table="train")
        db.sql("CREATE TABLE test AS FROM train LIMIT 10")
        return db

    def fitted(db):
        return db.fit(NaiveBayes(), "train", label="label")

    def predicted(model):
        return model.predict("test").rows()

    return measure(loaded, fitted), measure(lambda: fitted(loaded()), predicted)


def bayes(folder):
    table("Naive Bayes, 3M rows", "data", "sqlmine", "peer", "")
    for name, method, title, classify in [
        ("numbers_3M", NaiveBayes(), "GaussianNB", with_gaussian_nb),
        ("categories_3M", NaiveBayes(), "CategoricalNB", with_categorical_nb),
        ("messages_3M", NaiveBayes(text="message"), "MultinomialNB", with_multinomial_nb),
    ]:
        path = database(folder, name)
        mine = ours(path, method)
        row(name, mine, f"`{title}`", versus(peer(path, classify), mine, mostly_equal))

    table(f"Naive Bayes, {GROWTH_ROWS:,} rows", "ten times as many", "fit", "predict 10 rows")
    for title, sizes in [
        ("200 → 2,000 classes", [(200, 5), (2000, 5)]),
        ("100 → 1,000 columns", [(3, 100), (3, 1000)]),
    ]:
        steps = zip(*(fitting_and_predicting(*size) for size in sizes), strict=True)
        row(title, *(f"{few} → {many} ({many.against(few)})" for few, many in steps))
