"""The SLH-DSA reference against NIST's ACVP files, which sign and verify with no prefix."""

import hmac

import pytest

from tests.integration.schemes.acvp_cases import acvp_cases
from tests.integration.schemes.libraries import counted, load

SETS = [
    f"{function}-{bits}{size}"
    for function in ("sha2", "shake")
    for bits in (128, 192, 256)
    for size in "sf"
]
SETS_WITH_SIGNING_CASES = ["sha2-192s", "sha2-256f", "shake-128f", "shake-192s", "shake-256f"]


def schemes(sets, quick):
    return [
        pytest.param(f"slh-dsa-{name}", marks=[] if name in quick else [pytest.mark.slow])
        for name in sets
    ]


# One for each way of hashing: SHA-256 alone, with SHA-512, and SHAKE.
@pytest.fixture(params=schemes(SETS, quick={"sha2-128f", "sha2-256f", "shake-128f"}))
def dsa(request):
    return load(request.param)


def test_acvp_key_generation(dsa):
    for case in acvp_cases("SLH-DSA-keyGen-FIPS205", dsa.scheme.name):
        assert dsa.keypair(case.skSeed + case.skPrf + case.pkSeed) == [case.pk, case.sk]


def test_acvp_verification(dsa):
    for case in acvp_cases("SLH-DSA-sigVer-FIPS205", dsa.scheme.name):
        message = [*counted(case.message), *counted(b"")]
        assert dsa.verify("_internal", case.signature, *message, case.pk) == case.testPassed


@pytest.mark.parametrize("scheme", schemes(SETS_WITH_SIGNING_CASES, {"sha2-256f", "shake-128f"}))
def test_acvp_signing(scheme):
    dsa = load(scheme)
    n = dsa.sizes.public_key // 2
    for case in acvp_cases("SLH-DSA-sigGen-FIPS205", dsa.scheme.name):
        rnd = case.sk[2 * n : 3 * n] if case.deterministic else case.additionalRandomness
        message = [*counted(case.message), *counted(b"")]
        assert dsa.sign("_internal", *message, rnd, case.sk) == case.signature, case.tcId


def test_the_randomizer_from_sha_256_is_hmac():
    """No signing case has it, and verification cannot tell."""
    dsa = load("slh-dsa-sha2-128f")
    _, sk = dsa.keypair(bytes(range(48)))
    rnd, message = bytes(range(16, 0, -1)), bytes(range(200))
    signature = dsa.sign("", *counted(message), sk, draws=[rnd])
    assert signature[:16] == hmac.digest(sk[16:32], rnd + b"\0\0" + message, "sha256")[:16]
