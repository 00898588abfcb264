"""The ML-DSA reference against NIST's ACVP files and the definitions of FIPS 204."""

import hashlib
from pathlib import Path

import pytest

from tests.integration.schemes.acvp_cases import acvp_cases
from tests.integration.schemes.libraries import counted, load
from tests.integration.schemes.references import Reference
from tests.support.c_builds import HOST, run

# Their object identifiers are 2.16.840.1.101.3.4.2.1 to 12, in this order.
PRE_HASHES = {
    "SHA2-256": "sha256",
    "SHA2-384": "sha384",
    "SHA2-512": "sha512",
    "SHA2-224": "sha224",
    "SHA2-512/224": "sha512_224",
    "SHA2-512/256": "sha512_256",
    "SHA3-224": "sha3_224",
    "SHA3-256": "sha3_256",
    "SHA3-384": "sha3_384",
    "SHA3-512": "sha3_512",
    "SHAKE-128": "shake_128",
    "SHAKE-256": "shake_256",
}


@pytest.fixture(params=["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"])
def dsa(request):
    return load(request.param)


def pre_hashed(case):
    """The digest and the prefix of algorithm 4."""
    state = hashlib.new(PRE_HASHES[case.hashAlg], case.message)
    digest = state.digest() if state.digest_size else state.digest(int(case.hashAlg[-3:]) // 4)
    oid = bytes.fromhex("06096086480165030402") + bytes([list(PRE_HASHES).index(case.hashAlg) + 1])
    return digest, bytes([1, len(case.context)]) + case.context + oid


def interface(case):
    """The form of function that a case calls for, and the arguments that give the message."""
    if case.signatureInterface == "internal" and case.externalMu:
        return "_extmu", [case.mu]
    if case.signatureInterface == "internal":
        return "_internal", [*counted(case.message), *counted(b"")]
    if case.preHash == "pure":
        return "_ctx", [*counted(case.message), *counted(case.context)]
    digest, prefix = pre_hashed(case)
    return "_internal", [*counted(digest), *counted(prefix)]


def test_acvp_key_generation(dsa):
    for case in acvp_cases("ML-DSA-keyGen-FIPS204", dsa.scheme.name):
        assert dsa.keypair(case.seed) == [case.pk, case.sk]


def test_acvp_signing(dsa):
    for case in acvp_cases("ML-DSA-sigGen-FIPS204", dsa.scheme.name):
        form, message = interface(case)
        rnd = bytes(32) if case.deterministic else case.rnd
        given = [rnd] if form == "_internal" else []
        assert dsa.sign(form, *message, *given, case.sk, draws=[rnd]) == case.signature, case.tcId


def test_acvp_verification(dsa):
    for case in acvp_cases("ML-DSA-sigVer-FIPS204", dsa.scheme.name):
        form, message = interface(case)
        assert dsa.verify(form, case.signature, *message, case.pk) == case.testPassed, case.tcId


@pytest.mark.parametrize("scheme", ["ml-dsa-44", "ml-dsa-65"])
def test_division_free_rounding_is_exact_on_every_input(scheme):
    reference = Reference(scheme)
    rounding = [source for source in reference.sources() if source.name == "rounding.c"]
    program = HOST.link(*reference.flags(), *rounding, Path(__file__).with_name("every_residue.c"))
    assert run(program) == "8380417 residues, 0 wrong\n"
