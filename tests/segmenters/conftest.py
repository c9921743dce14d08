import pytest


@pytest.fixture(scope="session")
def dice():
    return lambda a, b: 2 * (a & b).sum() / (a.sum() + b.sum())
