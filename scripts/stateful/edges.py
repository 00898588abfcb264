"""What the corner cases of LMS and of XMSS have in common."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from pqfarm.model.schemes import Scheme

_TRIES = 2**14


@dataclass(frozen=True)
class Edge:
    description: str
    leaf: Callable[[int], int]
    """From the tree's height."""
    score: Callable[[list[int]], int] | None = None
    """Of the message's digits. The randomiser with the highest score is taken."""
    message: bytes = b"A corner case."


EDGES = (
    Edge("from the first leaf, of an empty message", lambda _: 0, message=b""),
    Edge("from the last leaf", lambda height: 2**height - 1),
    Edge("whose checksum is unusually high", lambda height: 2**height // 3, lambda d: -sum(d)),
    Edge("whose checksum is unusually low", lambda height: 2 ** (height - 1), sum),
)


def hash_of(scheme: Scheme) -> Callable[..., bytes]:
    length = int(scheme.defines["PQFARM_HASH_BYTES"])
    if scheme.defines["PQFARM_HASH_IS_SHAKE"] == "1":
        return lambda *parts: hashlib.shake_256(b"".join(parts)).digest(length)
    return lambda *parts: hashlib.sha256(b"".join(parts)).digest()[:length]


def digits_of(digest: bytes, width: int) -> list[int]:
    return [
        byte >> shift & 2**width - 1 for byte in digest for shift in range(8 - width, -1, -width)
    ]


def with_checksum(digits: list[int], width: int) -> list[int]:
    last = 2**width - 1
    checksum, bits = sum(last - digit for digit in digits), (last * len(digits)).bit_length()
    return digits + [checksum >> shift & last for shift in reversed(range(0, bits, width))]


def best_randomiser(edge: Edge, length: int, digits: Callable[[bytes], list[int]]) -> bytes:
    """It is a small number, so that it takes little room in a file."""
    candidates = (number.to_bytes(length) for number in range(_TRIES))
    score = edge.score
    return max(candidates, key=lambda one: score(digits(one))) if score else next(candidates)
