"""Where a job's reference came from, and what vouches for it."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from pqfarm.model.base import Model, Sha256
from pqfarm.model.implementations import ImplementationName


class ReferenceOrigin(StrEnum):
    BUNDLED = "bundled"
    ADOPTED = "adopted"
    NAMED = "named"
    SIBLING = "sibling"

    @property
    def leads_to_a_rank(self) -> bool:
        """Otherwise whoever sent the code also chose what it is checked against."""
        return self in (ReferenceOrigin.BUNDLED, ReferenceOrigin.ADOPTED)


OwnOrigin = Literal[ReferenceOrigin.NAMED, ReferenceOrigin.SIBLING]
"""Of a reference that comes with the implementation."""

_ORIGINS = {
    ReferenceOrigin.BUNDLED: "bundled with pqfarm",
    ReferenceOrigin.ADOPTED: "adopted by an admin",
    ReferenceOrigin.NAMED: "named by the submitter",
    ReferenceOrigin.SIBLING: "found beside it",
}
_PUBLISHED = {
    "all": "It gave all of the published answers.",
    "first": "It gave the first published answer.",
    "none": "It was not compared with published answers.",
}


class ReferenceRecord(Model):
    name: ImplementationName
    source_hash: Sha256
    origin: ReferenceOrigin
    published: Literal["all", "first", "none"] = "none"
    """Which of the team's published digests it gave in this job."""
    own_answers: str | None = Field(default=None, max_length=300)
    """A file of known answers that came with it, whose first record it gave."""

    @property
    def summary(self) -> str:
        own = f" It gave the first answer of its own {self.own_answers}." * bool(self.own_answers)
        return f"{self.name}, {_ORIGINS[self.origin]}. {_PUBLISHED[self.published]}{own}"
