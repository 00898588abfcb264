"""An implementation: sources for a scheme, and how to compile them."""

from typing import Annotated

from pydantic import StringConstraints

from pqfarm.model.base import Model, Sha256

MAX_NAME = 100

ImplementationName = Annotated[
    str, StringConstraints(pattern=r"^[^\x00-\x1f\x7f/]+$", max_length=MAX_NAME)
]


class Implementation(Model):
    name: ImplementationName
    source_hash: Sha256


def name_from_path(path: str) -> str:
    """For where the last folder's name alone is taken."""
    return "-".join(part for part in path.split("/") if not part.startswith("crypto_"))[-MAX_NAME:]
