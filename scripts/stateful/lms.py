"""HSS signatures whose chains and paths are constant bytes, under the keys that they lead to."""

from pqfarm.model.schemes import Scheme

from .edges import Edge, best_randomiser, digits_of, hash_of, with_checksum

_IDENTIFIER = b"I" * 16


def fit(scheme: Scheme, edge: Edge) -> tuple[bytes, bytes]:
    """The public key, and the signature."""
    numbers = {name.removeprefix("PQFARM_"): int(value) for name, value in scheme.defines.items()}
    trees = [(numbers["LMS_H"], numbers["LMS_W"])]
    for _ in range(1, numbers.get("HSS_LEVELS", 1)):
        trees.append((numbers["HSS_LOWER_H"], numbers["HSS_LOWER_W"]))
    key, signature = _fit_tree(scheme, edge, *trees[-1], edge.message)
    for tree in reversed(trees[:-1]):
        lower = key + signature
        key, signature = _fit_tree(scheme, edge, *tree, key)
        signature += lower
    return len(trees).to_bytes(4) + key, (len(trees) - 1).to_bytes(4) + signature


def _fit_tree(
    scheme: Scheme, edge: Edge, height: int, width: int, message: bytes
) -> tuple[bytes, bytes]:
    """RFC 8554, algorithms 4b and 6a."""
    plain, leaf = hash_of(scheme), edge.leaf(height)

    def hashed(number: int, domain: int, *parts: bytes) -> bytes:
        return plain(_IDENTIFIER, number.to_bytes(4), domain.to_bytes(2), *parts)

    def message_digits(randomiser: bytes) -> list[int]:
        return digits_of(hashed(leaf, 0x8181, randomiser, message), width)

    n = len(plain())
    value, sibling = b"\xaa" * n, b"\x55" * n
    randomiser, ends = best_randomiser(edge, n, message_digits), []
    for chain, digit in enumerate(with_checksum(message_digits(randomiser), width)):
        ends.append(value)
        for step in range(digit, 2**width - 1):
            ends[-1] = hashed(leaf, chain, bytes([step]), ends[-1])
    number = 2**height + leaf
    node = hashed(number, 0x8282, hashed(leaf, 0x8080, *ends))
    while number > 1:
        number, is_right = divmod(number, 2)
        node = hashed(number, 0x8383, *((sibling, node) if is_right else (node, sibling)))

    family = 2 * int(scheme.defines["PQFARM_HASH_IS_SHAKE"]) + (n == 24)
    ots_type = (4 * family + width.bit_length()).to_bytes(4)
    lms_type = (5 * family + 4 + height // 5).to_bytes(4)
    once = ots_type + randomiser + value * len(ends)
    key = lms_type + ots_type + _IDENTIFIER + node
    return key, leaf.to_bytes(4) + once + lms_type + sibling * height
