"""The table of operations. The harness, the protocol and the agent all follow from its rows."""

from enum import Enum, IntEnum, StrEnum, auto
from typing import Self


class Buffer(IntEnum):
    """Its number in the protocol, and its field in NIST's known-answer files."""

    field: str

    def __new__(cls, number: int, field: str = "") -> Self:
        buffer = int.__new__(cls, number)
        buffer._value_, buffer.field = number, field
        return buffer

    PUBLIC_KEY = 0, "pk"
    SECRET_KEY = 1, "sk"
    CIPHERTEXT = 2, "ct"
    SHARED_SECRET = 3, "ss"
    DECAPSULATED_SECRET = 4, "ss"
    MESSAGE = 5, "msg"
    SIGNED_MESSAGE = 6, "sm"
    OPENED_MESSAGE = 7, "msg"
    CONTEXT = 8, "context"

    @property
    def title(self) -> str:
        return self.name.lower().replace("_", " ")


class Length(Enum):
    """How long an operation's outputs are."""

    FIXED = auto()
    """Each fills its buffer."""
    REPORTED = auto()
    """As the call reports, up to the whole buffer."""
    SIGNED = auto()
    """As the call reports, up to the message and a signature."""
    OPENED = auto()
    """As the call reports, up to the signed message. Empty if the call refuses."""


class ApiCall(StrEnum):
    """A row. Its C call is the function `pqfarm_<row's name>` in `harness/`."""

    number: int
    """In the protocol, and below 32."""
    reads: tuple[Buffer, ...]
    writes: tuple[Buffer, ...]
    length: Length
    c_function: str
    """In api.h, where it differs from the name. `{api}` stands for `kem` or `sign`."""

    def __new__(
        cls,
        name: str,
        number: int = 0,
        reads: tuple[Buffer, ...] = (),
        writes: tuple[Buffer, ...] = (),
        length: Length = Length.FIXED,
        c_function: str | None = None,
    ) -> Self:
        row = str.__new__(cls, name)
        row._value_, row.number, row.c_function = name, number, c_function or name
        row.reads, row.writes, row.length = reads, writes, length
        return row


_PK, _SK, _CT, _SS = Buffer.PUBLIC_KEY, Buffer.SECRET_KEY, Buffer.CIPHERTEXT, Buffer.SHARED_SECRET
_M, _SM, _CTX = Buffer.MESSAGE, Buffer.SIGNED_MESSAGE, Buffer.CONTEXT
_OPENED = Buffer.OPENED_MESSAGE
_KEYPAIR_DERAND = "crypto_{api}_keypair_derand"
_SIGNING_IN_CONTEXT = (_M, _CTX, _SK), (_SM,), Length.REPORTED

HASH_FUNCTIONS = {3: "sha512", 12: "shake256"}
"""Those whose digests are signed, by the last byte of each one's OID. They suit every level."""


class Operation(ApiCall):
    """NIST's API, which every job checks and measures."""

    KEYPAIR = "keypair", 0, (), (_PK, _SK), Length.FIXED, "crypto_{api}_keypair"
    ENCAPS = "encaps", 1, (_PK,), (_CT, _SS), Length.FIXED, "crypto_kem_enc"
    DECAPS = "decaps", 2, (_CT, _SK), (Buffer.DECAPSULATED_SECRET,), Length.FIXED, "crypto_kem_dec"
    SIGN = "sign", 3, (_M, _SK), (_SM,), Length.SIGNED, "crypto_sign"
    VERIFY = "verify", 4, (_SM, _PK), (_OPENED,), Length.OPENED, "crypto_sign_open"


class OptionalCall(ApiCall):
    """What an api.h may have beyond that. A detached signature lies in the signed message."""

    SIGN_DETACHED = "crypto_sign_signature", 5, (_M, _SK), (_SM,), Length.REPORTED
    VERIFY_DETACHED = "crypto_sign_verify", 6, (_SM, _M, _PK), ()
    SIGN_IN_CONTEXT = "crypto_sign_signature_ctx", 7, (_M, _CTX, _SK), (_SM,), Length.REPORTED
    VERIFY_IN_CONTEXT = "crypto_sign_verify_ctx", 8, (_SM, _M, _CTX, _PK), ()
    SIGN_INTERNAL = "crypto_sign_signature_internal", 9, (_M, _CTX, _SK), (_SM,), Length.REPORTED
    VERIFY_INTERNAL = "crypto_sign_verify_internal", 10, (_SM, _M, _CTX, _PK), ()
    SIGN_MU = "crypto_sign_signature_extmu", 11, (_M, _SK), (_SM,), Length.REPORTED
    VERIFY_MU = "crypto_sign_verify_extmu", 12, (_SM, _M, _PK), ()
    SIGN_CRAFTED = "crypto_sign_crafted", 13, (_M, _CTX, _SK), (_SM,), Length.REPORTED
    TELL_NAME = "CRYPTO_ALGNAME", 14, (), (_CTX,), Length.REPORTED
    SIGN_ATTACHED_IN_CONTEXT = "crypto_sign_ctx", 15, (_M, _CTX, _SK), (_SM,), Length.SIGNED
    OPEN_IN_CONTEXT = "crypto_sign_open_ctx", 16, (_SM, _CTX, _PK), (_OPENED,), Length.OPENED
    KEYPAIR_FROM_SEED = "keypair_derand", 17, (), (_PK, _SK), Length.FIXED, _KEYPAIR_DERAND
    ENCAPS_FROM_SEED = "crypto_kem_enc_derand", 18, (_PK,), (_CT, _SS)
    SIGN_PRE_HASH = "crypto_sign_signature_pre_hash_shake256", 19, *_SIGNING_IN_CONTEXT
    VERIFY_PRE_HASH = "crypto_sign_verify_pre_hash_shake256", 20, (_SM, _M, _CTX, _PK), ()
    SIGN_DIGEST = "crypto_sign_signature_pre_hash", 21, *_SIGNING_IN_CONTEXT
    """The message is the last byte of the hash function's OID, and then the digest."""
    VERIFY_DIGEST = "crypto_sign_verify_pre_hash", 22, (_SM, _M, _CTX, _PK), ()

    SIGN_ONWARD = "sign_onward", 29, (_M,), (_SM,), Length.SIGNED
    """`crypto_sign` of a stateful scheme. The key is not listed, so it stays as it is left."""
    SIGN_FITTED = "crypto_sign_fitted", 30, (_M, _CTX), (_PK, _SM), Length.REPORTED
    SIGN_FITTED_DETACHED = "crypto_sign_signature_fitted", 31, (_M,), (_PK, _SM), Length.REPORTED
