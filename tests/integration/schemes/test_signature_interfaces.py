"""Contexts, detached signatures and signed messages, whose code the signature schemes share."""

import ctypes
import hashlib

import pytest

from tests.integration.schemes.libraries import counted, load

MESSAGE = bytes(range(100))
# The bytes that key generation and signing draw.
DRAWS = {"ml-dsa-44": (32, 32), "slh-dsa-sha2-128f": (48, 16)}


class Signer:
    def __init__(self, scheme):
        self.library = load(scheme)
        seed, self.rnd = (bytes(range(size)) for size in DRAWS[scheme])
        self.pk, self.sk = self.library.keypair(seed)

    def sign(self, context):
        arguments = [*counted(MESSAGE), *counted(context), self.sk]
        return self.library.sign("_ctx", *arguments, draws=[self.rnd])

    def sign_with_prefix(self, prefix):
        arguments = [*counted(prefix + MESSAGE), *counted(b""), self.rnd, self.sk]
        return self.library.sign("_internal", *arguments)

    def verify(self, signature, context):
        return self.library.verify("_ctx", signature, *counted(MESSAGE), *counted(context), self.pk)


@pytest.fixture(scope="module", params=DRAWS)
def signer(request):
    return Signer(request.param)


@pytest.mark.parametrize("context", [b"", b"\0", bytes(range(255))], ids=len)
def test_a_context_goes_before_the_message(signer, context):
    signature = signer.sign(context)
    assert signature == signer.sign_with_prefix(bytes([0, len(context)]) + context)
    assert signer.verify(signature, context)
    assert not signer.verify(signature, b"another")


@pytest.mark.parametrize(
    ("arc", "digest"),
    [
        (1, hashlib.sha256(MESSAGE).digest()),
        (3, hashlib.sha512(MESSAGE).digest()),
        (11, hashlib.shake_128(MESSAGE).digest(32)),
        (12, hashlib.shake_256(MESSAGE).digest(64)),
    ],
    ids=["sha256", "sha512", "shake128", "shake256"],
)
def test_a_digest_is_signed_after_the_context_and_its_oid(signer, arc, digest):
    """The internal function is the one that ACVP's pre-hash cases go through."""
    library, context, ending = signer.library, counted(b"abc"), [signer.rnd, signer.sk]
    prefix = b"\1\3abc" + bytes.fromhex("06096086480165030402") + bytes([arc])
    right = library.sign("_internal", *counted(digest), *counted(prefix), *ending)
    assert library.sign("_pre_hash", *counted(digest), *context, *ending, arc) == right
    assert library.verify("_pre_hash", right, *counted(digest), *context, signer.pk, arc)
    assert library.sign("_pre_hash", *counted(digest[1:]), *context, *ending, arc) is None
    if arc == 12:
        assert library.sign("_pre_hash_shake256", *counted(MESSAGE), *context, *ending) == right
        assert library.verify("_pre_hash_shake256", right, *counted(MESSAGE), *context, signer.pk)


def test_a_seed_gives_the_keys_that_drawing_it_would(signer):
    pk, sk = (ctypes.create_string_buffer(len(key)) for key in (signer.pk, signer.sk))
    assert signer.library.call("crypto_sign_keypair_derand", pk, sk, bytes(range(48)))
    assert (pk.raw, sk.raw) == (signer.pk, signer.sk)


def test_a_context_of_256_bytes_is_refused(signer):
    context = bytes(256)
    assert signer.sign(context) is None
    assert not signer.verify(signer.sign_with_prefix(b"\0\0" + context), context)


def test_a_signature_of_the_wrong_length_is_refused(signer):
    signature = signer.sign(b"")
    for wrong in (b"", signature[:-1], signature + b"\0"):
        assert not signer.verify(wrong, b"")
    assert signer.library.open(signature[:-1], signer.pk) is None


def test_signing_and_opening_work_in_place(signer):
    library, length = signer.library, ctypes.c_size_t(len(MESSAGE))
    buffer = ctypes.create_string_buffer(MESSAGE, library.sizes.signature + len(MESSAGE))
    in_place = [buffer, ctypes.byref(length), buffer, length]
    assert library.call("crypto_sign", *in_place, signer.sk, draws=[signer.rnd])
    assert buffer.raw[: length.value] == signer.sign(b"") + MESSAGE
    assert library.call("crypto_sign_open", *in_place, signer.pk)
    assert buffer.raw[: length.value] == MESSAGE


def test_failed_randomness_is_reported(signer):
    assert signer.library.keypair() is None
    assert signer.library.written("crypto_sign", *counted(MESSAGE), signer.sk) is None
