"""XMSS and XMSS^MT signatures with paths of constant bytes, under the keys that they lead to."""

import struct
from dataclasses import dataclass
from functools import partial

from pqfarm.model.schemes import Scheme

from .edges import Edge, best_randomiser, digits_of, hash_of, with_checksum

_F, _H, _H_MSG, _PRF = range(4)
_CHAIN, _L_TREE, _MAIN_TREE = range(3)
_WIDTH, _LAST_DIGIT = 4, 15


@dataclass(frozen=True)
class _Layer:
    """One tree of RFC 8391, section 4, with the leaf that signs."""

    scheme: Scheme
    seed: bytes
    layer: int
    tree: int
    leaf: int

    def keyed(self, function: int, *parts: bytes) -> bytes:
        padding = 4 if len(self.seed) == 24 else len(self.seed)
        return hash_of(self.scheme)(function.to_bytes(padding), *parts)

    def masked(self, address: tuple[int, int, int, int], *inputs: bytes) -> bytes:
        start = struct.pack(">IQ4I", self.layer, self.tree, *address)
        key, *masks = (self.keyed(_PRF, self.seed, start, i.to_bytes(4)) for i in range(3))
        xored = (bytes(map(int.__xor__, *pair)) for pair in zip(inputs, masks, strict=False))
        return self.keyed(_F if len(inputs) == 1 else _H, key, *xored)

    def advance(self, value: bytes, chain: int, steps: range) -> bytes:
        for step in steps:
            value = self.masked((_CHAIN, self.leaf, chain, step), value)
        return value

    def root(self, value: bytes, digits: list[int], sibling: bytes, height: int) -> bytes:
        """If each chain has `value` at its digit."""
        row = [self.advance(value, i, range(digit, _LAST_DIGIT)) for i, digit in enumerate(digits)]
        for level in range((len(row) - 1).bit_length()):
            pairs = enumerate(zip(row[::2], row[1::2], strict=False))
            parents = [self.masked((_L_TREE, self.leaf, level, i), *pair) for i, pair in pairs]
            row = parents + row[2 * len(parents) :]
        (node,) = row
        for level in range(height):
            pair = (sibling, node) if self.leaf >> level & 1 else (node, sibling)
            node = self.masked((_MAIN_TREE, 0, level, self.leaf >> level + 1), *pair)
        return node


def fit(scheme: Scheme, edge: Edge) -> tuple[bytes, bytes]:
    """The public key, and the signature."""
    whole, count, oid = (int(scheme.defines[f"PQFARM_XMSS_{name}"]) for name in ("H", "D", "OID"))
    n, height, index = len(hash_of(scheme)()), whole // count, edge.leaf(whole)
    seed, value, sibling, chains = b"S" * n, b"\xaa" * n, b"\x55" * n, 2 * n + 3
    lowest, *upper = (
        _Layer(scheme, seed, i, *divmod(index >> i * height, 2**height)) for i in range(count)
    )
    # The digest depends on the root, so the lowest chains start at `value`, and are signed last.
    root = lowest.root(value, [0] * chains, sibling, height)
    for layer in upper:
        root = layer.root(value, with_checksum(digits_of(root, _WIDTH), _WIDTH), sibling, height)
    digest = partial(lowest.keyed, _H_MSG)

    def message_digits(randomiser: bytes) -> list[int]:
        return digits_of(digest(randomiser, root, index.to_bytes(n), edge.message), _WIDTH)

    randomiser = best_randomiser(edge, n, message_digits)
    digits = with_checksum(message_digits(randomiser), _WIDTH)
    once = b"".join(lowest.advance(value, i, range(digit)) for i, digit in enumerate(digits))
    path = sibling * height
    start = index.to_bytes(4 if count == 1 else -(-whole // 8)) + randomiser
    return oid.to_bytes(4) + root + seed, start + once + path + (value * chains + path) * len(upper)
