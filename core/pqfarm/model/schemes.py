"""A scheme: one parameter set of one version of an algorithm."""

import re
from enum import StrEnum
from typing import Literal

from pydantic import Field

from pqfarm.model.base import Model, Sha256, Slug
from pqfarm.model.operations import ApiCall, Operation


class Kind(StrEnum):
    KEM = "kem"
    SIGNATURE = "signature"

    @property
    def operations(self) -> tuple[Operation, Operation, Operation]:
        if self is Kind.KEM:
            return Operation.KEYPAIR, Operation.ENCAPS, Operation.DECAPS
        return Operation.KEYPAIR, Operation.SIGN, Operation.VERIFY

    def c_function(self, operation: ApiCall) -> str:
        return operation.c_function.format(api="kem" if self is Kind.KEM else "sign")


class Only(StrEnum):
    """The one operation of a job, or of an implementation that offers no other."""

    VERIFY = "verify"


def operations_of(kind: Kind, only: Only | None) -> tuple[Operation, ...]:
    return (Operation(only),) if only else kind.operations


def natural_order(name: str) -> str:
    """A key by which ml-kem-512 comes before ml-kem-1024."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


class Sizes(Model):
    """In bytes. A signature's size is an upper bound."""

    public_key: int
    secret_key: int
    ciphertext: int | None = None
    shared_secret: int | None = None
    signature: int | None = None

    def of_buffers(self, operation: Operation) -> int:
        """Of all that it reads and writes but the message."""
        names = (SIZE_OF_FIELD.get(one.field) for one in operation.reads + operation.writes)
        signature = self.signature if operation in (Operation.SIGN, Operation.VERIFY) else 0
        return sum(getattr(self, name) or 0 for name in names if name) + (signature or 0)


SIZE_OF_FIELD = {"pk": "public_key", "sk": "secret_key", "ct": "ciphertext", "ss": "shared_secret"}
"""The fields of a known-answer record whose length is fixed, with their names in `Sizes`."""


class KatGenerator(StrEnum):
    AES = "aes256-ctr-drbg"
    SHAKE_00 = "shake256-00"
    SHAKE_01 = "shake256-01"


class KnownAnswers(Model):
    """Published SHA-256 digests of NIST's known-answer records."""

    first: Sha256
    all: Sha256 | None = None
    records: int = Field(default=100, ge=1, le=100)
    source: str
    variant: str | None = None
    """Names these answers, where a scheme has several legitimate sets."""
    defines: dict[str, str] = {}
    """Make the reference give this variant's answers."""


ByteRange = tuple[int, int]
"""From the first offset up to, but without, the second."""


class PublicValue(Model):
    """Part of an output that is derived from secrets, and used as public within the call."""

    field: Literal["pk", "ct", "sm"]
    range: ByteRange


class Secrecy(Model):
    """What a constant-time check must take as secret, beside the output of `randombytes`."""

    secret_key: tuple[ByteRange, ...]
    public_values: tuple[PublicValue, ...] = ()
    rejects_on_secrets: bool = False
    """The design branches on values that come from secrets, so code must declassify them."""


class Flaw(Model):
    """One condition of verification that the reference can break, with all others kept."""

    description: str
    positions: int = Field(default=1, ge=1, le=256)
    public_key_kept: int | None = Field(default=None, ge=0)
    """If set, the signature is for the key that has so many of the first bytes, and then zeros."""

    def public_key(self, honest: bytes) -> bytes:
        return honest[: self.public_key_kept].ljust(len(honest), b"\0")


class KeyCheck(Model):
    """A way to spoil a key that the standard says must be noticed."""

    description: str
    field: Literal["pk", "sk"]
    offset: int = Field(ge=0)
    overwrite: str = Field(pattern=r"^([0-9a-fA-F]{2})+$")
    positions: int = Field(default=1, ge=1, le=256)
    """How many places are tried, one at a time. Each lies `stride` bytes after the last."""
    stride: int = 0

    @property
    def offsets(self) -> list[int]:
        return [self.offset + place * self.stride for place in range(self.positions)]


class Statefulness(Model):
    """Of a signature scheme whose secret key changes with each signature."""

    index: tuple[ByteRange, ...]
    """The bytes of a signature that say which one-time key made it."""
    height: int = Field(ge=1, le=64)
    """Of all its trees together."""

    @property
    def capacity(self) -> int:
        return 1 << self.height

    def index_of(self, signature: bytes) -> bytes:
        return b"".join(signature[start:end] for start, end in self.index)


class Standing(StrEnum):
    STANDARD = "standard"
    SELECTED = "selected"
    CANDIDATE = "candidate"
    SUPERSEDED = "superseded"
    BROKEN = "broken"
    UNKNOWN = "unknown"


class Scheme(Model):
    id: Slug
    name: str
    family: str
    kind: Kind
    version: str
    standing: Standing
    nist_level: int = Field(ge=0, le=5)
    sizes: Sizes | None
    """None if the scheme is unknown."""
    reference: Slug | None = None
    """The bundled implementation that serves as the oracle."""
    reference_only_verifies: bool = False
    featured: bool = True
    """False for most of a family that has dozens of sets. A new farm leaves those unmeasured."""
    deadline_cycles: int = Field(gt=0)
    """An operation that takes longer than this on a Cortex-M4 is taken to be stuck."""
    defines: dict[str, str] = {}
    """Choose the parameter set in a family's shared sources."""
    kat_generator: KatGenerator = KatGenerator.AES
    known_answers: tuple[KnownAnswers, ...] = ()
    has_own_signed_message: bool = False
    """It is not a signature of the full size, followed by the message."""
    rejection_returns: tuple[int, ...] = (0,)
    """What decapsulation may return on a bad ciphertext."""
    stateful: Statefulness | None = None
    secrecy: Secrecy | None = None
    flaws: tuple[Flaw, ...] = ()
    key_checks: tuple[KeyCheck, ...] = ()

    @property
    def is_known(self) -> bool:
        return self.standing is not Standing.UNKNOWN
