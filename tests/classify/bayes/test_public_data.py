import pytest

from sqlmine import NaiveBayes


@pytest.mark.parametrize(
    ("file", "label", "density", "least"),
    [
        ("covertype_50k", "Target", "gaussian", 0.64),
        ("shuttle", "Class", "gaussian", 0.91),
        ("shuttle", "Class", "kernel", 0.98),
    ],
)
def test_nearly_constant_columns_and_wild_readings_do_no_harm(
    db, data, file, label, density, least
):
    model = db.fit(NaiveBayes(density=density), data / f"samples/{file}.csv", label=label)

    assert model.evaluate().accuracy >= least
