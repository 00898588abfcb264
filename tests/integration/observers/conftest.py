import pytest


@pytest.fixture(autouse=True)
def _with_toy_schemes(toy_schemes):
    """Every test here may name the toy scheme."""
