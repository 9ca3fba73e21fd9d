"""Does `fit auto` find a good model? Accuracy on rows that it never saw, beside scikit-learn's."""

import math
import time
from statistics import fmean

import sqlmine
from tests.benchmarks.harness import row, table
from tests.benchmarks.workloads import DATA

LABELS = {
    "iris": "species",
    "glass": "Type",
    "penguins": "species",
    "housevotes84": "Class",
    "winequality-red": "quality",
    "sms_spam": "label",
    "magic": "class",
    "letter": "lettr",
    "adult_train": "income",
    "covertype_50k": "Target",
    "shuttle": "Class",
    "skin": "class",
}
TEXT = "text"
_FOLDS = 4
_SMALL_ROWS = 2000  # up to this, every fold is tested; above it, one
_PEERS_TUNING_ROWS = 10_000  # as many as sqlmine tunes on
_PEERS_KS = [1, 3, 5, 9, 15, 25, 45]


def _read(name):
    import pandas as pd

    separator = ";" if name.startswith("wine") else ","
    rows = pd.read_csv(DATA / f"samples/{name}.csv", sep=separator)
    return rows.drop(columns="Id", errors="ignore")  # glass is numbered in the order of its label


def _splits(rows, label):
    from sklearn.model_selection import StratifiedKFold

    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(rows, rows[label])
    splits = [(rows.iloc[training], rows.iloc[test]) for training, test in folds]
    return splits if len(rows) <= _SMALL_ROWS else splits[:1]


def _encoder(features):
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = list(features.select_dtypes("number"))
    return make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )


def _peers_knn(features, labels):
    """k and the weighting are chosen by five-fold cross-validation."""
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline

    is_large = len(labels) > 2 * _PEERS_TUNING_ROWS
    folds = KFold(5, shuffle=True, random_state=0).split(features)
    folds = [
        (fit, test[:: len(labels) // _PEERS_TUNING_ROWS if is_large else 1]) for fit, test in folds
    ]
    grid = {"n_neighbors": _PEERS_KS, "weights": ["uniform", "distance"]}
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=folds)
    return make_pipeline(_encoder(features), search).fit(features, labels)


def _peers_bayes(features, labels):
    from sklearn.compose import make_column_transformer
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import GaussianNB, MultinomialNB
    from sklearn.pipeline import make_pipeline

    if TEXT in features:
        steps = make_column_transformer((CountVectorizer(), TEXT)), MultinomialNB()
    else:
        has_numbers = len(features.select_dtypes("number").columns) > 0
        steps = _encoder(features), GaussianNB() if has_numbers else MultinomialNB()
    return make_pipeline(*steps).fit(features, labels)


def _peer(fit, splits, label):
    right = 0
    for training, test in splits:
        model = fit(training.drop(columns=label), training[label])
        right += (model.predict(test.drop(columns=label)) == test[label]).sum()
    return right / sum(len(test) for _, test in splits)


def _fitted(db, method, training, label):
    """The model, and the processor time to fit it and to find its figures."""
    text = {"text": TEXT} if TEXT in training else {}
    start = time.process_time()
    model = db.fit(method, training, label=label, **text)
    model.summary()
    return model, time.process_time() - start


def _ours(splits, label):
    """The accuracy, the one that `fit` printed, its first choice, and its cost."""
    with sqlmine.connect() as db:
        models, seconds = zip(
            *(_fitted(db, "auto", each, label) for each, _ in splits), strict=True
        )
        tests = [model.evaluate(test) for model, (_, test) in zip(models, splits, strict=True)]
        summaries = [model.summary().rows()[0] for model in models]
        training = splits[-1][0]
        singles = ["bayes", sqlmine.NaiveBayes(density="kernel")]
        singles += [] if TEXT in training else ["knn", "parzen"]
        slowest = max(_fitted(db, method, training, label)[1] for method in singles)
    return (
        1 - sum(each.errors for each in tests) / sum(each.total for each in tests),
        fmean(each["accuracy"] for each in summaries),
        "{method} {settings}".format(**summaries[0]).strip(),
        seconds[-1] / slowest,
    )


def accuracy(folder):
    table(
        "Accuracy on unseen rows",
        *("data", "rows tested", "`fit auto`", "standard error", "it printed"),
        *("scikit-learn kNN", "scikit-learn Bayes", "it kept", "time, over the slowest method"),
    )
    leads = []
    for name, label in LABELS.items() if DATA else ():
        rows = _read(name)
        splits = _splits(rows, label)
        tested = sum(len(test) for _, test in splits)
        ours, printed, kept, cost = _ours(splits, label)
        knn = None if TEXT in rows else _peer(_peers_knn, splits, label)
        bayes = _peer(_peers_bayes, splits, label)
        leads.append(ours - max(knn or 0, bayes))
        shares = ours, math.sqrt(ours * (1 - ours) / tested), printed, knn, bayes
        cells = [None if share is None else f"{share:.2%}" for share in shares]
        row(name, f"{tested:,}", *cells, f"`{kept}`", f"{cost:.1f}x")
    if leads:
        mean, least = 100 * fmean(leads), 100 * min(leads)
        print(f"\n- Points ahead of the better peer: {mean:+.2f} on average, {least:+.2f} at least")
