"""Inputs that an honest exchange never gives to decapsulation or verification."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, islice, zip_longest

from pqfarm.model.operations import Buffer
from pqfarm.model.results import Effort
from pqfarm.model.schemes import Kind
from pqfarm_agents.session.cases import Case, fixed_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Session
from pqfarm_agents.session.exchanges import Exchange, Values, run_exchange

REGION_BYTES = 32

_Flips = dict[int, int]
"""Masks by offset."""


class Family(Enum):
    """Cases of one family share a finding."""

    ALTERED = auto()
    OTHER_KEY = auto()
    HONEST = auto()
    RESIZED = auto()
    MADE_UP = auto()
    CRAFTED = auto()


@dataclass(frozen=True)
class BadCase:
    family: Family
    description: str
    values: Values
    certainly_invalid: bool = False
    """Some schemes ignore some bits, so only a reference can say that a flip must matter."""
    offset: int | None = None
    flaw: int | None = None


def bad_cases(
    session: Session, honest: Exchange, harness: Harness | None = None
) -> Iterator[BadCase]:
    """The most telling come first, so that a budget that ends early leaves a fair sample.

    `harness` makes a second key pair where there is no oracle to do so.
    """
    is_kem = session.kind is Kind.KEM
    sent, key = session.kind.operations[-1].reads
    value, with_key = honest.values[sent], {key: honest.values[key]}
    every_byte = session.effort is Effort.THOROUGH
    flips = _flips(len(value), is_kem, every_byte) if value else iter(())
    flipped = (altered(sent, value, with_key, one) for one in flips)
    yield from islice(flipped, 2)
    if other := _other_exchange(session, harness):
        description = f"a {sent.title} with another {key.title}"
        yield BadCase(Family.OTHER_KEY, description, {key: other[key], sent: value}, True)
        # Code that keeps anything from the last key pair goes wrong on this one.
        description = f"an honest {sent.title} under a key that it had not just made"
        yield BadCase(Family.HONEST, description, {key: other[key], sent: other[sent]})
    if not is_kem:
        # The sanitizers get here even if signing went wrong, and gave less than the message.
        message_bytes = min(len(honest.case.message or b""), len(value))
        yield from _resized(value, message_bytes, with_key)
        yield from _made_up(len(value) - message_bytes, with_key)
    for pair in zip_longest(_crafted(session, honest), flipped):
        yield from filter(None, pair)


def other_case(kind: Kind) -> Case:
    return next(fixed_cases(kind, "wrong key"))


def _other_exchange(session: Session, harness: Harness | None) -> Values | None:
    case = other_case(session.kind)
    if session.verifier:
        return session.verifier.answers(case)
    return run_exchange(harness, case, likely={}).values if harness else None


def _flips(length: int, is_kem: bool, every_byte: bool) -> Iterator[_Flips]:
    """A flip tests a KEM's comparison only if the ciphertext still decrypts as before.

    The low bit of a byte may be a high bit of a coefficient, so each region gets several.
    """
    chance = random.Random(length)
    regions = [range(at, min(at + REGION_BYTES, length)) for at in range(0, length, REGION_BYTES)]
    regions = [regions.pop(), *regions[:1], *chance.sample(regions[1:], len(regions[1:]))]
    yield from ({region[-1]: 1} for region in regions)
    yield from ({region[0]: 1} for region in regions)
    if is_kem:
        # A comparison may also lose some bits of each word, or let two differences cancel.
        yield from ({region[(1 + turn) % len(region)]: 1} for turn, region in enumerate(regions))
        ends = sorted({*range(min(4, length)), *range(max(0, length - 4), length)})
        yield from ({offset: 1 << bit} for offset in ends for bit in range(1, 8))
        for start in range(0, length - 40, max(1, length // 8)):
            yield from ({start: 1, start + distance: 1} for distance in (8, 32, 40))
    if every_byte:
        yield from ({offset: 1} for offset in chance.sample(range(length), length))
        yield from ({chance.choice(region): 2 << chance.randrange(7)} for region in regions)


def altered(sent: Buffer, value: bytes, with_key: Values, flips: _Flips) -> BadCase:
    flipped = bytearray(value)
    for offset, mask in flips.items():
        flipped[offset] ^= mask
    bits = " and ".join(
        f"{'the low bit' if mask == 1 else f'bit {mask.bit_length() - 1}'} of byte {offset:,}"
        for offset, mask in flips.items()
    )
    description = f"a {sent.title} with {bits} flipped"
    return BadCase(
        Family.ALTERED, description, {**with_key, sent: bytes(flipped)}, offset=min(flips)
    )


def _resized(signed: bytes, message_bytes: int, with_key: Values) -> Iterator[BadCase]:
    """The bytes that are cut off stay in the buffer, for code that ignores the length to find."""

    def resized(what: str, value: bytes) -> BadCase:
        return BadCase(Family.RESIZED, what, {**with_key, Buffer.SIGNED_MESSAGE: value}, not value)

    signature_bytes = len(signed) - message_bytes
    for length in dict.fromkeys((len(signed) - 1, 0, signature_bytes - 1, signature_bytes, 1)):
        if 0 <= length < len(signed):
            cut = f"a signed message cut to {length:,} of its {len(signed):,} bytes"
            yield resized(cut if length else "an empty signed message", signed[:length])
    yield resized("a signed message with a byte added", signed + b"\0")


def _made_up(length: int, with_key: Values) -> Iterator[BadCase]:
    """No message follows, so a decoder that trusts a count in them runs off the buffer's end."""
    for what, value in (
        ("zeros", bytes(length)),
        ("bytes of FF", b"\xff" * length),
        ("bytes that count up to FF", bytes((at - length) % 256 for at in range(length))),
    ):
        yield BadCase(
            Family.MADE_UP, f"a signature of {what}", {**with_key, Buffer.SIGNED_MESSAGE: value}
        )


def _crafted(session: Session, honest: Exchange) -> Iterator[BadCase]:
    if (oracle := session.verifier) is None:
        return
    flaws = session.scheme.flaws
    # From the last position, which a loop that ends early misses, and each flaw in turn.
    places = (
        [(number, position) for position in reversed(range(flaw.positions))]
        for number, flaw in enumerate(flaws)
    )
    for number, position in filter(None, chain.from_iterable(zip_longest(*places))):
        what = flaws[number].description.replace("{position}", str(position))
        values = oracle.flawed(honest.values, number, position)
        yield BadCase(Family.CRAFTED, f"a signature {what}", values, flaw=number)
