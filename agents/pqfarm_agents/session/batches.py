"""Many calls for one command, since a command costs the agent more than a call costs the target."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from pqfarm.model.schemes import Kind
from pqfarm_agents.session.cases import TIMED_MESSAGE_BYTES, Case
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.frames import MAX_PAYLOAD
from pqfarm_agents.session.messages import FrameType, Output

DIGEST_BYTES = 16

_SEED_BYTES = 16
_OUTCOME = struct.Struct(f"<iI{DIGEST_BYTES}s")

MOST_ALTERATIONS = MAX_PAYLOAD // _OUTCOME.size


class Alteration(NamedTuple):
    """One flipped bit of a ciphertext or a signed message."""

    offset: int
    bit: int


class CallOutcome(NamedTuple):
    returned: int
    output: Output


def most_exchanges(kind: Kind) -> int:
    message_bytes = TIMED_MESSAGE_BYTES if kind is Kind.SIGNATURE else 0
    return (MAX_PAYLOAD - 1) // (_SEED_BYTES + message_bytes)


def run_exchanges(harness: Harness, cases: Sequence[Case]) -> list[bytes]:
    """For each seeded case, one digest of all that its calls returned and wrote."""
    items = b"".join(case.seed + (case.message or b"") for case in cases)
    payload = bytes([len(cases[0].message or b"")]) + items
    calls = len(cases) * len(harness.hello.kind.operations)
    return split_digests(
        harness.batch(FrameType.EXCHANGES, payload, calls, len(cases) * DIGEST_BYTES)
    )


def split_digests(joined: bytes) -> list[bytes]:
    return [joined[at : at + DIGEST_BYTES] for at in range(0, len(joined), DIGEST_BYTES)]


def run_alterations(harness: Harness, alterations: Sequence[Alteration]) -> list[CallOutcome]:
    """Decapsulates or verifies what was loaded, with each alteration in turn."""
    payload = b"".join(struct.pack("<IB", one.offset, 1 << one.bit) for one in alterations)
    calls = len(alterations)
    reply = harness.batch(FrameType.ALTERATIONS, payload, calls, calls * _OUTCOME.size)
    return [CallOutcome(returned, Output(*rest)) for returned, *rest in _OUTCOME.iter_unpack(reply)]
