"""The fixtures' KEM and NIST's generator, restated with none of pqfarm's code."""

import hashlib

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes


class _CtrDrbg:
    """SP 800-90A's, on AES-256 with no derivation function."""

    def __init__(self, seed):
        self._state = bytes(a ^ b for a, b in zip(self._stream(bytes(48), 48), seed, strict=True))

    def draw(self, count):
        blocks = -(-count // 16) * 16
        stream = self._stream(self._state, blocks + 48)
        self._state = stream[blocks:]
        return stream[:count]

    @staticmethod
    def _stream(state, count):
        counter = (int.from_bytes(state[32:]) + 1).to_bytes(16)
        cipher = Cipher(algorithms.AES(state[:32]), modes.CTR(counter))
        return cipher.encryptor().update(bytes(count))


def records(how_many):
    """The text of each record of its .rsp file."""
    seeds = _CtrDrbg(bytes(range(48)))
    for count in range(how_many):
        seed = seeds.draw(48)
        generator = _CtrDrbg(seed)
        sk, ct = generator.draw(32), generator.draw(24)
        pk = hashlib.shake_256(sk).digest(32)
        ss = hashlib.shake_256(pk + ct).digest(16)
        fields = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": ss}
        lines = (f"{name} = {value.hex().upper()}\n" for name, value in fields.items())
        yield f"count = {count}\n{''.join(lines)}"


FIRST_DIGEST = hashlib.sha256(next(records(1)).encode()).hexdigest()
