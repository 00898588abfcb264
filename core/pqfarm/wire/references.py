"""The references that admins have adopted, for schemes that have no bundled one."""

from pydantic import Field

from pqfarm.model.base import Model, Sha256, Slug
from pqfarm.model.implementations import ImplementationName
from pqfarm.wire.submissions import MAX_JOBS_PER_SUBMISSION, RowId


class AdoptedReference(Model):
    scheme: Slug
    name: ImplementationName
    source_hash: Sha256
    job_id: RowId


class AdoptedReferences(Model):
    references: tuple[AdoptedReference, ...]


class AdoptionRequest(Model):
    jobs: tuple[RowId, ...] = Field(max_length=MAX_JOBS_PER_SUBMISSION)


class Adoption(Model):
    job_id: RowId
    scheme: Slug
    obstacle: str | None = None
    """Why it was not adopted."""


class Adoptions(Model):
    adoptions: tuple[Adoption, ...]
