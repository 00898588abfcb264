"""A farm's own vector sets, as its API takes and lists them."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pqfarm.model.base import Model, Slug
from pqfarm.model.vectors import MAX_SEEDS, Seed

_FileName = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f\x7f]+$", max_length=255)]


class NewVectorSet(Model):
    name: Slug
    files: dict[_FileName, bytes] = Field(default={}, max_length=2)
    """A `.rsp` or an ACVP file, compressed or not; or an ACVP prompt and its results."""
    seeds: tuple[Seed, ...] = Field(default=(), max_length=MAX_SEEDS)


class StoredVectorSet(Model):
    scheme: Slug
    name: Slug
    cases: int
    """Those that came from files."""
    seeds: tuple[Seed, ...]
    changed_at: datetime


class StoredVectorSets(Model):
    sets: tuple[StoredVectorSet, ...]
