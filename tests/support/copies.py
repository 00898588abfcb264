"""Fixtures for copies of bundled code and of sample layouts, which a test may spoil."""

import shutil

import pytest

from tests.support.checkouts import Checkout
from tests.support.packing import LAYOUTS
from tests.support.runs import WITH_TOY_SCHEMES, Copy


@pytest.fixture
def toy_schemes(monkeypatch):
    for name, value in WITH_TOY_SCHEMES.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def whole_soak(monkeypatch):
    monkeypatch.delenv("PQFARM_SOAK_LIMIT")


@pytest.fixture
def toy(tmp_path):
    return Copy(tmp_path / "toy", "toy-signature")


@pytest.fixture
def kem(tmp_path):
    return Copy(tmp_path / "kem", "ml-kem-512")


@pytest.fixture
def checkout(toy):
    return Checkout(toy)


@pytest.fixture
def copy_of(tmp_path):
    """A layout's fixture, outside this repository, so that it is a checkout by itself."""
    return lambda layout: shutil.copytree(LAYOUTS / layout, tmp_path / layout, symlinks=True)
