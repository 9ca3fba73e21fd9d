"""How a classifier reads its rows: ids, groups, lists of numbers, categories and defaults."""


import numpy as np
import pandas as pd
import pytest

from sqlmine.classify.plain import plain_row
from sqlmine.classify.samples import Training
from sqlmine.classify.schema import Schema
from sqlmine.options.classifiers import FitOptions

TEXTS = ["True", "FALSE", "1", "1.0", "-0.0", "007", "2.50", "1E5", "1e-05", "1e400", "red", ""]
TEXTS += ["9" * 25, "10.00", "100", "2024-01-31T00:00", "2024-01-31 10:00:00", "1\n", "٣", "falſe"]


def training_rows(db, source, **options):
    """The schema, and the rows as every method is given them."""
    with db.engine.job():
        training = Training.read(db.store, source, FitOptions.of({"label": "y", **options}))
        rows = training.rows(db.engine, numbered=True).select("*", "ORDER BY number")
        names = list(db.engine.columns(rows))
        return training.schema(), pd.DataFrame(db.engine.rows(rows.query), columns=names)


def test_an_id_keeps_its_type_and_a_row_with_no_group_is_alone(anywhere):
    source = """SELECT * FROM (VALUES (7, 'ann', 1.5, 'a'), (5, 'bob', 2.5, 'b'),
                (9, 'ann', 1.5, 'b'), (1, NULL, 0.5, 'a'), (2, '', 0.5, 'a')) t(n, who, x, y)"""

    schema, rows = training_rows(anywhere, source, id="n", group="who")

    assert (schema.names, schema.id, schema.group) == (["x"], "n", "who")
    assert list(rows["id"]) == [7, 5, 9, 1, 2]
    assert list(pd.factorize(rows["grp"])[0]) == [0, 1, 0, 2, 3]


def test_a_list_of_numbers_is_one_feature(anywhere):
    vectors = [[1.0, 2.5], None, [-3.0, 4e-5]]
    texts = ["[1, 2.5]", "", "[-3.  4e-05]"]
    source = pd.DataFrame({"a": vectors, "b": texts, "c": [[1, 2, 3]] * 3, "y": list("pqq")})

    schema, rows = training_rows(anywhere, source)

    assert set(schema.features.values()) == {"vector"}
    assert schema.widths == {"a": 2, "b": 2, "c": 3}
    assert list(rows["f0"]) == list(rows["f1"]) == vectors
    assert repr(rows["f2"][0]) == "[1.0, 2.0, 3.0]"


@pytest.mark.parametrize("form", ["truth", "value", None])
def test_python_and_sql_spell_a_category_alike(anywhere, form):
    chance = np.random.default_rng(0)
    fractions = [*(chance.normal(size=200) * 10.0 ** chance.integers(-30, 30, 200)), 1, -0.0, 1e16]
    schema = Schema("y", {"c": "category"}, False, forms={"c": form} if form else {})
    engine = anywhere.engine
    columns = [TEXTS, [True, False], [0, 1, -20, 2**62], list(map(float, fractions))]

    for values in columns if form else columns[:3]:
        with engine.job():
            rows = engine.register(pd.DataFrame({"c": values, "n": range(len(values))}))
            sql = engine.macro("classify/_categories", "category")("c", form)
            spelt = engine.rows(rows.select(sql, "ORDER BY n").query)
        assert [plain_row(schema, {"c": value}) for value in values] == list(map(list, spelt))
