"""The crafted signatures of MAYO and UOV, and what their corner cases catch."""

import ctypes

import pytest

from pqfarm.catalogue.corners import corner_files, read_corners
from pqfarm.model.operations import Buffer
from tests.integration.checks.jobs import run
from tests.integration.schemes.libraries import Library, counted
from tests.support.runs import HOST, Copy

MESSAGE = b"a message"
ONE_EQUATION, TWO_THAT_CANCEL = range(2)
SLOW = pytest.mark.slow


class Crafter:
    def __init__(self, scheme):
        self.library = Library(scheme, "-DPQFARM_CRAFTING")
        self.flaws, self.is_uov = self.library.scheme.flaws, scheme.startswith("uov")
        self.equations = self.flaws[ONE_EQUATION].positions
        self.bits = 8 if self.is_uov and "-is-" not in scheme else 4
        seed_bytes = 32 if self.is_uov else self.library.sizes.secret_key
        self.salt = bytes(16 if self.is_uov else seed_bytes)
        self.pk, self.sk = self.library.keypair(bytes(seed_bytes))

    def craft(self, flaw, position):
        inputs = *counted(MESSAGE), self.sk, flaw, position
        return self.library.written("crypto_sign_crafted", *inputs, draws=[self.salt])

    def failed_equations(self, signed):
        """By how much each fails."""
        signature = signed.removeprefix(MESSAGE) if self.is_uov else signed.removesuffix(MESSAGE)
        assert len(signature) == self.library.sizes.signature
        residual = ctypes.create_string_buffer(self.equations * self.bits // 8)
        self.library.functions.find_residual(residual, signature, *counted(MESSAGE), self.pk)
        packed = int.from_bytes(residual.raw, "little")
        amounts = ((packed >> self.bits * i) % 2**self.bits for i in range(self.equations))
        return {i: amount for i, amount in enumerate(amounts) if amount}


@pytest.fixture(
    scope="module",
    params=[
        "uov-ip-r3",
        *(pytest.param(one, marks=SLOW) for one in ("mayo-1-r2", "mayo-2-r3", "uov-is-pkc-r3")),
    ],
)
def crafter(request):
    return Crafter(request.param)


def test_a_crafted_signature_fails_the_equation_that_it_names(crafter):
    for position in range(crafter.equations):
        signed = crafter.craft(ONE_EQUATION, position)
        assert list(crafter.failed_equations(signed)) == [position]
        assert crafter.library.open(signed, crafter.pk) is None


def test_two_failures_are_the_same_amount(crafter):
    for position in range(crafter.flaws[TWO_THAT_CANCEL].positions):
        signed = crafter.craft(TWO_THAT_CANCEL, position)
        assert crafter.failed_equations(signed) == {0: 1, (8 << position) // crafter.bits: 1}
        assert crafter.library.open(signed, crafter.pk) is None


def test_the_manifest_lists_every_case(crafter):
    for number, flaw in enumerate(crafter.flaws):
        assert crafter.craft(number, flaw.positions) is None
    assert crafter.craft(len(crafter.flaws), 0) is None


def test_the_stored_signatures_are_valid(crafter):
    (corners,) = map(read_corners, corner_files(crafter.library.scheme.id, None))
    stored = [corners.inputs(case) for case in corners.crafted if case.sm]
    assert stored
    for case in stored:
        assert crafter.library.open(case[Buffer.SIGNED_MESSAGE], case[Buffer.PUBLIC_KEY]) == b""


@SLOW
@pytest.mark.parametrize(
    ("scheme", "edit", "kind", "says"),
    [
        (
            "mayo-1-r2",
            ("sign.c", "ONE_BYTE((uint8_t)counter)", "ONE_BYTE((uint8_t)(2 * counter))"),
            "wrong-answer",
            "a message that takes 2 attempts to sign",
        ),
        (
            "uov-ip-pkc-r2",
            ("detached.c", "no_residual, ENTRY_BYTES)", "no_residual, ENTRY_BYTES - 1)"),
            "accepts-bad-input",
            "fails equation 43 alone",
        ),
    ],
    ids=["a-wrong-counter", "a-short-comparison"],
)
def test_a_rare_mistake_is_named(scheme, edit, kind, says, tmp_path):
    copy = Copy(tmp_path / "planted", scheme)
    copy.replace(*edit)
    assert says in run(copy, HOST).said(kind)
