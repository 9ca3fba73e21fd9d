import pytest

import sqlmine


@pytest.fixture
def on_spark(spark):
    with sqlmine.connect(spark) as database:
        yield database
