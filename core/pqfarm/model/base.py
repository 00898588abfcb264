"""The base of all data that crosses a boundary."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from pqfarm.model.errors import BadInput
from pqfarm.model.invalid import SHA256, SLUG, plain_reason

Slug = Annotated[str, StringConstraints(pattern=SLUG, max_length=80)]
Sha256 = Annotated[str, StringConstraints(pattern=SHA256)]


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,  # A command pays only for the models that it uses.
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )

    @classmethod
    def from_reply(cls, content: bytes) -> Self:
        """A newer farm may add fields at any depth. In a file or a request, one is a mistake."""
        return cls.model_validate_json(content, extra="ignore")


def describe_invalid(error: ValidationError) -> str:
    """One line that names each wrong field and what is wrong with it."""
    problems = []
    for problem in error.errors():
        field = ".".join(str(part) for part in problem["loc"])
        reason = plain_reason(problem)
        problems.append(f"{field}: {reason}" if field else reason)
    return "; ".join(problems)


@contextmanager
def invalid_as_bad_input(lead: str) -> Iterator[None]:
    """`lead` opens the message, and the wrong fields follow it."""
    try:
        yield
    except ValidationError as error:
        raise BadInput(f"{lead}: {describe_invalid(error)}.") from None
