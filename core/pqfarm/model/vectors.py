"""Test vectors, whichever file they came from."""

from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from pqfarm.model.base import Model
from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Kind

MAX_MESSAGE_BYTES = 2**16
MAX_SEEDS = 1_000
SOAK = "soak"
"""The name of the soak's report."""
SEED_PATTERN = r"^[0-9a-f]{32}$"


def _usable(seed: str) -> str:
    if not int(seed, 16):
        raise ValueError("a seed cannot be all zero")
    return seed


Seed = Annotated[str, StringConstraints(pattern=SEED_PATTERN), AfterValidator(_usable)]
"""Decides all of one exchange: the randomness, and the message that is signed."""


class Record(Model):
    """One exchange, with its randomness drawn from the scheme's known-answer generator."""

    count: int
    seed: bytes
    message: bytes | None = None
    answers: dict[str, bytes] = {}
    """By field: pk and sk, and then ct and ss, or sm. Empty in a request."""

    @property
    def kind(self) -> Kind:
        return Kind.KEM if self.message is None else Kind.SIGNATURE


class Interface(StrEnum):
    """Where a case enters a signature scheme."""

    EXTERNAL = "external"
    INTERNAL = "internal"
    """The message is `prefix` and `msg` together, with nothing added."""
    MU = "mu"
    """`msg` is ML-DSA's message representative."""


class SingleCall(Model):
    """One operation on given inputs."""

    label: str
    operation: Operation
    interface: Interface = Interface.EXTERNAL
    inputs: dict[str, bytes] = {}
    """By field: pk, sk, ct, msg, signature, context, prefix."""
    randomness: bytes = Field(default=b"", max_length=256)
    key_seed: bytes | None = Field(default=None, max_length=256, exclude_if=lambda seed: not seed)
    """In place of `sk`: the randomness from which the implementation generates that key first."""
    outputs: dict[str, bytes] = {}
    valid: bool = True
    """False if the operation must refuse its input."""


class VectorSet(Model):
    """What the `kat` stage runs for one scheme, beside the published records."""

    name: str
    records: tuple[Record, ...] = ()
    calls: tuple[SingleCall, ...] = ()
    seeds: tuple[Seed, ...] = ()
    """Their answers are the reference's."""

    @property
    def cases(self) -> int:
        return len(self.records) + len(self.calls) + len(self.seeds)


class VectorReport(Model):
    name: str
    ran: int
    failed: int = 0
    not_expressible: dict[str, int] = {}
    """How many cases the implementation's API cannot run, by reason."""
    past_budget: int = 0
    """How many a job had no cycles left for."""
    fresh: int = Field(default=0, ge=0, lt=2**31, exclude_if=lambda fresh: not fresh)
    """Of a soak: how many of its exchanges had seeds that no other job has had."""
    digests: dict[Seed, dict[str, str]] = {}
    """Of each field of each seed's exchange, right or wrong, so that targets can be compared."""

    @property
    def summary(self) -> str:
        if self.fresh:
            return f"{self.name}: {self.ran:,} ran, {self.fresh:,} of them on fresh seeds."
        left_out = sum(self.not_expressible.values())
        reasons = "".join(f"\n  {count:,}: {why}" for why, count in self.not_expressible.items())
        ran = f"{self.ran:,} case{'' if self.ran == 1 else 's'} ran"
        late = f" The budget left out {self.past_budget:,}." if self.past_budget else ""
        return (
            f"{self.name}: {ran}, {self.failed:,} failed, "
            f"and the API cannot express {left_out:,}.{late}{reasons}"
        )
