"""SUPERCOP's integer functions, against Python's arithmetic."""

import ctypes
import operator
import random
from itertools import product

import pytest

from tests.support.c_builds import WARNINGS, run
from tests.support.shared_data import CHECKOUT

TYPES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
COMPARISONS = {
    "equal": operator.eq,
    "unequal": operator.ne,
    "smaller": operator.lt,
    "leq": operator.le,
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    source = tmp_path_factory.mktemp("supercop") / "exported.c"
    headers = "".join(f'#include "crypto_{name}.h"\n' for name in TYPES)
    source.write_text(f"#include <stdint.h>\n#define static\n#define inline\n{headers}")
    include = f"-I{CHECKOUT}/harness/include/supercop"
    run("gcc", *WARNINGS, "-O1", "-fPIC", "-shared", include, source, "-o", f"{source}.so")
    return ctypes.CDLL(f"{source}.so")


class Integers:
    def __init__(self, library, name):
        self.library, self.name, self.type = library, name, getattr(ctypes, f"c_{name}")
        self.bits = 8 * ctypes.sizeof(self.type)
        rng, top = random.Random(name), 2 ** (self.bits - 1)
        edges = [0, 1, 2, top - 1, top, top + 1, -2, -1]
        self.values = [self.wrap(x) for x in edges + [rng.getrandbits(64) for _ in range(12)]]

    def wrap(self, value):
        return self.type(value).value

    def call(self, function, *arguments):
        function = self.library[f"crypto_{self.name}_{function}"]
        function.restype = self.type
        return function(*(self.type(a) if isinstance(a, int) else a for a in arguments))

    def check(self, test, truth, *arguments):
        answers = [self.call(f"{test}_{form}", *arguments) for form in ("01", "mask")]
        assert answers == [truth, self.wrap(-truth)], (test, arguments)


@pytest.fixture(params=TYPES)
def integers(request, library):
    return Integers(library, request.param)


def test_functions_of_one_integer(integers):
    for x in integers.values:
        digits = f"{x % 2**integers.bits:0{integers.bits}b}"
        integers.check("zero", x == 0, x)
        integers.check("nonzero", x != 0, x)
        integers.check("topbit", digits[0] == "1", x)
        integers.check("bottombit", digits[-1] == "1", x)
        if integers.name.startswith("int"):
            integers.check("negative", x < 0, x)
            integers.check("positive", x > 0, x)
            assert integers.call("unsigned_topbit_01", x) == (x < 0)
        else:
            assert integers.call("signed_negative_mask", x) == integers.wrap(-int(digits[0]))
        assert integers.call("ones_num", x) == digits.count("1")
        assert integers.call("bottomzeros_num", x) == len(digits) - len(digits.rstrip("0"))


def test_functions_of_two(integers):
    for x, y in product(integers.values, repeat=2):
        for name, comparison in COMPARISONS.items():
            integers.check(name, comparison(x, y), x, y)
        assert [integers.call(name, x, y) for name in ("min", "max")] == sorted([x, y])
        position = y % integers.bits
        integers.check("bitmod", x >> position & 1, x, y)
        integers.check("bitinrangepublicpos", x >> position & 1, x, position)
        assert integers.call("shlmod", x, y) == integers.wrap(x << position)
        assert integers.call("shrmod", x, y) == x >> position


@pytest.mark.parametrize(("suffix", "order"), [("", "little"), ("_bigendian", "big")])
def test_loads_and_stores(integers, suffix, order):
    for x in integers.values:
        stored = ctypes.create_string_buffer(integers.bits // 8)
        integers.call(f"store{suffix}", stored, x)
        assert int.from_bytes(stored.raw, order) == x % 2**integers.bits
        assert integers.call(f"load{suffix}", stored) == x
