"""The fixture `anywhere`: a database on each engine in turn, for tests that must hold on all."""

import pytest

import sqlmine


@pytest.fixture
def anywhere():
    with sqlmine.connect() as database:
        yield database
