"""Contexts, detached signatures and signed messages, whose code the signature schemes share."""

import ctypes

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
