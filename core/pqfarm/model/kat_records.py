"""NIST's known-answer records: their seeds, their text and their digests."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from pqfarm.model.schemes import KatGenerator, Kind
from pqfarm.model.vectors import Record

_MASTER_SEED = bytes(range(48))
_SEED_BYTES = 48
_MESSAGE_STEP = 33


class AesGenerator:
    """The AES-256 CTR DRBG of NIST's generator, without a derivation function."""

    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def draw(self, size: int) -> bytes:
        output = self._blocks(size)
        self._update(bytes(_SEED_BYTES))
        return output

    def _blocks(self, size: int) -> bytes:
        first = ((self._counter + 1) % 2**128).to_bytes(16)
        self._counter += -(-size // 16)
        return Cipher(algorithms.AES(self._key), modes.CTR(first)).encryptor().update(bytes(size))

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._blocks(_SEED_BYTES), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:])


class ShakeGenerator:
    """HQC's: the output of SHAKE256 on the seed and one byte."""

    def __init__(self, seed: bytes, suffix: int) -> None:
        self._sponge = hashlib.shake_256(seed + bytes([suffix]))
        self._drawn = 0

    def draw(self, size: int) -> bytes:
        start, self._drawn = self._drawn, self._drawn + size
        return self._sponge.digest(self._drawn)[start:]


def seeded(generator: KatGenerator, seed: bytes) -> AesGenerator | ShakeGenerator:
    if generator is KatGenerator.AES:
        return AesGenerator(seed)
    return ShakeGenerator(seed, 1 if generator is KatGenerator.SHAKE_01 else 0)


def requests(kind: Kind, generator: KatGenerator) -> Iterator[Record]:
    master = seeded(generator, _MASTER_SEED)
    for number in count():
        seed = master.draw(_SEED_BYTES)
        message = master.draw(_MESSAGE_STEP * (number + 1)) if kind is Kind.SIGNATURE else None
        yield Record(count=number, seed=seed, message=message)


def record_text(request: Record, answers: Mapping[str, bytes]) -> str:
    """`answers` holds pk and sk, and then ct and ss, or sm."""
    fields: dict[str, int | bytes] = {"count": request.count, "seed": request.seed}
    keys = {"pk": answers["pk"], "sk": answers["sk"]}
    if request.message is None:
        fields |= {**keys, "ct": answers["ct"], "ss": answers["ss"]}
    else:
        fields |= {"mlen": len(request.message), "msg": request.message, **keys}
        fields |= {"smlen": len(answers["sm"]), "sm": answers["sm"]}
    # NIST's generator writes an empty string as 00.
    return "".join(
        f"{name} = {(value.hex().upper() or '00') if isinstance(value, bytes) else value}\n"
        for name, value in fields.items()
    )


def digest(records: Sequence[str]) -> str:
    """As PQClean and liboqs publish it: an empty line between records, and no heading."""
    return hashlib.sha256("\n".join(records).encode()).hexdigest()
