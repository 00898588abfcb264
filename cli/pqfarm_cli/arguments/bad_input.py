"""Errors that come of what the caller typed, and end the command with status 2."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from pqfarm.model.base import describe_invalid
from pqfarm.model.errors import BadInput


@contextmanager
def as_bad_input(what: str) -> Iterator[None]:
    """A file that cannot be used, or a value that is not valid, is the cause of `what`."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{what}: {error.strerror}.") from None
    except ValidationError as error:
        raise BadInput(f"{what}: {describe_invalid(error)[:300]}.") from None


def write_text(path: Path, text: str) -> None:
    with as_bad_input(f"Cannot write {path}"):
        path.write_text(text, encoding="utf-8")
