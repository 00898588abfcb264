"""Each operation's flash and RAM, when it is linked with nothing else."""

import pytest

from pqfarm.model.operations import Operation
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD, HOST, Copy

TABLES = """
static const unsigned char constants[40000] = {1};
static volatile unsigned char variables[3000] = {1}, zeros[5000];
"""


@pytest.mark.parametrize("target", [BOARD, pytest.param(HOST, marks=pytest.mark.slow)])
def test_an_operation_is_charged_only_for_what_it_reaches(tmp_path, toy_schemes, target):
    toy = Copy(tmp_path, "toy-signature")
    before = run(toy, target, "quick").result
    toy.prepend("sign.c", TABLES)
    hedge = "    memcpy(hedge, sk, CRYPTO_SECRETKEYBYTES);"
    toy.replace("sign.c", hedge, f"zeros[mlen] = variables[mlen] = constants[mlen];{hedge}")
    after = run(toy, target, "quick").result

    old, new = (one.operations[Operation.SIGN] for one in (before, after))
    assert 43_000 <= new.alone.flash_bytes - old.alone.flash_bytes < 43_200
    assert 8_000 <= new.alone.ram_bytes - new.stack_bytes < 8_064
    verify = after.operations[Operation.VERIFY]
    assert verify.alone == before.operations[Operation.VERIFY].alone
    assert verify.alone.ram_bytes == verify.stack_bytes
    assert verify.alone.ram_with_buffers_bytes == verify.stack_bytes + 32 + 48
    # Keccak is the farm's, so it is not in the library's own size.
    assert verify.alone.flash_bytes > before.size.text + 1_000
    assert (
        run(toy, target, "quick", only="verify").result.operations["verify"].alone == verify.alone
    )
