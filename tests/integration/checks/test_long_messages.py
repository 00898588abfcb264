"""Messages of up to 1 MiB, which lie in flash where RAM is too small."""

import pytest

from pqfarm.model.findings import FindingKind
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD, HOST, Copy

MIB = 2**20
LARGE_BOARD = "virtual-nucleo-l4r5zi"


@pytest.fixture
def falcon(tmp_path):
    return Copy(tmp_path, "falcon-512")


@pytest.mark.slow
def test_a_message_lies_in_flash_only_where_ram_is_too_small(falcon):
    result = run(falcon, LARGE_BOARD, "quick", message_lengths=(MIB, 10_000)).result
    short, long = result.messages
    assert [(one.message_bytes, one.in_flash, one.sign) for one in result.messages] == [
        (10_000, False, None),
        (MIB, True, None),
    ]
    # All of it is hashed, at the cost a byte that the short one shows.
    usual = result.operations["verify"].cycles.median
    each_byte = (short.verify.median - usual) / 10_000
    assert (long.verify.median - usual) / MIB == pytest.approx(each_byte, rel=0.1)


def test_a_verifier_that_loses_the_top_of_a_length_fails(falcon):
    falcon.replace("hash_to_point.c", "message, length);", "message, length & 0x1ffff);")
    outcome = run(falcon, BOARD, "quick", message_lengths=(200_000,))
    assert "refused a valid signature of 200,000 bytes in flash" in outcome.said("wrong-return")


@pytest.mark.slow
def test_a_message_that_fills_the_flash_is_skipped_with_the_bytes(falcon):
    outcome = run(falcon, BOARD, "quick", message_lengths=(MIB,))
    assert outcome.result.verdict == "skip"
    assert "bytes of flash, and the board has 1,048,576" in outcome.said(FindingKind.TOO_LARGE)


def test_without_detached_verification_it_cannot_lie_in_flash(tmp_path, toy_schemes):
    outcome = run(Copy(tmp_path, "toy-signature"), BOARD, "quick", message_lengths=(200_000,))
    assert outcome.result.verdict == "skip"
    assert "it has no detached verification" in outcome.said(FindingKind.TOO_LARGE)


@pytest.mark.slow
@pytest.mark.parametrize(("target", "in_flash"), [(HOST, False), (LARGE_BOARD, True)])
def test_a_signer_of_a_whole_mebibyte(tmp_path, target, in_flash):
    result = run(Copy(tmp_path, "ml-dsa-44"), target, "quick", message_lengths=(MIB,)).result
    (timing,) = result.messages
    assert (timing.in_flash, timing.sign is None) == (in_flash, in_flash)
    assert timing.verify.median > 5 * result.operations["verify"].cycles.median
