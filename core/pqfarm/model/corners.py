"""Inputs that sit on an edge of a scheme's algorithm. Their answers are the reference's."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from pqfarm.model.base import Model
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.vectors import Seed

_RUN = r"([0-9a-f]{2})+(\*[0-9]{1,5})?"
Runs = Annotated[str, StringConstraints(pattern=rf"^{_RUN}( {_RUN})*$")]
"""Bytes in hexadecimal, where `01 00ff*2` stands for 01 00 ff 00 ff."""


def expand(runs: str) -> bytes:
    parts = (run.partition("*") for run in runs.split())
    return b"".join(bytes.fromhex(digits) * int(times or 1) for digits, _, times in parts)


class FoundCase(Model):
    """An honest exchange."""

    description: str
    """Follows "an exchange in which"."""
    seed: Seed


class CraftedKey(Model):
    pk: Runs | None = None
    sk: Runs | None = None


class CraftedCase(Model):
    """Operations in turn. Each reads these fields, and what those before it wrote."""

    description: str
    """Names the input: "a valid signature that has no hints"."""
    operations: tuple[Operation, ...] = Field(min_length=1)
    key: int | None = Field(default=None, ge=0)
    """Its place among the file's keys, unless the first operation makes one."""
    seed: Seed
    """Of each operation's randomness."""
    ct: Runs | None = None
    msg: Runs | None = None
    sm: Runs | None = None
    may_refuse: bool = False
    """Careful code may notice that no honest party made the input."""
    invalid: bool = False
    """The last operation must reject its input. All others must succeed."""
    flip: int | None = Field(default=None, ge=0)
    """The bit of the ciphertext or signed message that is flipped to make it invalid."""


class Corners(Model):
    """One file of cases."""

    found: tuple[FoundCase, ...] = ()
    crafted: tuple[CraftedCase, ...] = ()
    keys: tuple[CraftedKey, ...] = ()

    def inputs(self, case: CraftedCase) -> dict[Buffer, bytes]:
        key = CraftedKey() if case.key is None else self.keys[case.key]
        fields = {
            Buffer.PUBLIC_KEY: key.pk,
            Buffer.SECRET_KEY: key.sk,
            Buffer.CIPHERTEXT: case.ct,
            Buffer.MESSAGE: case.msg,
            Buffer.SIGNED_MESSAGE: case.sm,
        }
        return {buffer: expand(runs) for buffer, runs in fields.items() if runs}

    @model_validator(mode="after")
    def _has_every_input(self) -> Self:
        for case in self.crafted:
            if case.key is not None and case.key >= len(self.keys):
                raise ValueError(f"there is no key {case.key}, for {case.description}")
            if case.flip is not None and not case.invalid:
                raise ValueError(f"only an invalid case has a flip, unlike {case.description}")
            held = set(self.inputs(case))
            for operation in case.operations:
                if missing := [one.field for one in operation.reads if one not in held]:
                    raise ValueError(f"{operation} lacks {missing[0]}, for {case.description}")
                held.update(operation.writes)
        return self
