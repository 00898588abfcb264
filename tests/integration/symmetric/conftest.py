import ctypes

import pytest

from tests.integration.symmetric.generators import GENERATORS
from tests.support.c_builds import HOST, symmetric_library
from tests.support.shared_data import CHECKOUT


@pytest.fixture(scope="session")
def symmetric():
    """The library for a host, with the generators that it draws from."""
    four_way = CHECKOUT / "harness/symmetric/x86-64/keccak4x.c"
    whole = ("-Wl,--whole-archive", symmetric_library(HOST), "-Wl,--no-whole-archive")
    return ctypes.CDLL(str(HOST.link("-shared", *GENERATORS, four_way, *whole)))
