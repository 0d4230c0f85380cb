import pytest

from tests.live.spoken import practising


@pytest.fixture
def students(school):
    return practising(school)
