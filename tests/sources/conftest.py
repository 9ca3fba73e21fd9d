import pytest


@pytest.fixture
def file(tmp_path):
    """Write text or bytes exactly as given, and return the path."""

    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def loaded(db):
    """Load a source, and return the table's header and rows."""

    def load(source, **options):
        db.load(source, table="loaded", replace=True, **options)
        result = db.sql("FROM loaded")
        return [tuple(result.columns), *(tuple(row.values()) for row in result.rows())]

    return load


@pytest.fixture
def counts(db):
    """The number of baskets that hold each item."""

    def count(source, **options):
        found = db.itemsets(source, min_count=1, max_length=1, **options)
        return {row["items"][0]: row["count"] for row in found.rows()}

    return count
