"""A bundled reference as a shared library, for what lies beyond the farm's own stages."""

import ctypes
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tests.integration.schemes.references import Edit, Reference
from tests.support.c_builds import HOST

_RANDOMNESS = Path(__file__).with_name("supplied_randomness.c")
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)


def counted(data: bytes) -> tuple[bytes, ctypes.c_size_t]:
    """A pointer and a length."""
    return data, ctypes.c_size_t(len(data))


class Library:
    """A method gives None where its function fails. `draws` are what randombytes hands out."""

    def __init__(self, scheme_id: str, *extra: str | Path, edits: Sequence[Edit] = ()):
        reference = Reference(scheme_id, edits=tuple(edits))
        self.scheme, self.sizes = reference.scheme, reference.scheme.sizes
        path = HOST.link("-shared", *reference.flags(), *reference.sources(), _RANDOMNESS, *extra)
        self.functions = ctypes.CDLL(str(path))

    def call(self, name: str, *arguments, draws: Sequence[bytes] = ()) -> bool:
        waiting = list(draws)

        @_CALLBACK
        def draw(target, length):
            if not waiting or len(waiting[0]) != length:
                return -1
            ctypes.memmove(target, waiting.pop(0), length)
            return 0

        self.functions.set_randomness(draw)
        return self.functions[name](*arguments) == 0

    def outputs(self, name: str, sizes: Sequence[int], *inputs, draws=()) -> list[bytes] | None:
        buffers = [ctypes.create_string_buffer(size) for size in sizes]
        succeeded = self.call(name, *buffers, *inputs, draws=draws)
        return [buffer.raw for buffer in buffers] if succeeded else None

    def keypair(self, *draws: bytes) -> list[bytes] | None:
        name = "crypto_sign_keypair" if self.sizes.signature else "crypto_kem_keypair"
        return self.outputs(name, [self.sizes.public_key, self.sizes.secret_key], draws=draws)

    def encaps(self, pk: bytes, *draws: bytes) -> list[bytes] | None:
        sizes = [self.sizes.ciphertext, self.sizes.shared_secret]
        return self.outputs("crypto_kem_enc", sizes, pk, draws=draws)

    def decaps(self, ciphertext: bytes, sk: bytes) -> bytes | None:
        written = self.outputs("crypto_kem_dec", [self.sizes.shared_secret], ciphertext, sk)
        return written and written[0]

    def written(self, name: str, *inputs, draws=()) -> bytes | None:
        """The output of a function that starts with a buffer and a pointer to its length."""
        buffer, length = ctypes.create_string_buffer(2**16), ctypes.c_size_t()
        succeeded = self.call(name, buffer, ctypes.byref(length), *inputs, draws=draws)
        return buffer.raw[: length.value] if succeeded else None

    def sign(self, form: str, *inputs, draws=()) -> bytes | None:
        """`form` ends the function's name: nothing, `_ctx`, `_internal` or `_extmu`."""
        return self.written(f"crypto_sign_signature{form}", *inputs, draws=draws)

    def verify(self, form: str, signature: bytes, *inputs) -> bool:
        return self.call(f"crypto_sign_verify{form}", *counted(signature), *inputs)

    def open(self, signed_message: bytes, pk: bytes) -> bytes | None:
        return self.written("crypto_sign_open", *counted(signed_message), pk)


load = cache(Library)
