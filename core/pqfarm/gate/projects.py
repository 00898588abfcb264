"""What a client and a farm exchange about projects and their commits."""

from typing import Annotated, Self

from pydantic import AwareDatetime, Field, StringConstraints, model_validator

from pqfarm.gate.thresholds import Thresholds
from pqfarm.model.base import Model, Slug
from pqfarm.model.invalid import BRANCH
from pqfarm.wire.submissions import (
    MAX_JOBS_PER_SUBMISSION,
    OR_EMPTY,
    Licence,
    RowId,
    SubmissionRequest,
    SubmittedImplementation,
)

MAX_SUBJECT = 200
_ONE_LINE = r"^[^\x00-\x1f\x7f]*$"

Branch = Annotated[str, StringConstraints(strip_whitespace=True, pattern=BRANCH, max_length=250)]
CommitId = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})$")]


class Commit(Model):
    branch: Branch
    sha: CommitId
    subject: str = Field(pattern=_ONE_LINE, max_length=MAX_SUBJECT)
    committed_at: AwareDatetime


class ProjectSettings(Model):
    """Whatever is left out stays as it is. A new project is private."""

    public: bool | None = None
    """Shows the sources, logs and figures of all its commits to everyone."""
    licence: Annotated[Licence, OR_EMPTY] | None = None
    """Empty for none."""
    default_branch: Branch | None = None
    webhook: str | None = None
    """An address to tell of new steps; empty for none."""


class Project(Model):
    name: Slug
    owner: str
    maintainers: tuple[str, ...] = ()
    """Beside its owner."""
    public: bool
    licence: str | None
    default_branch: str
    latest_commits: tuple[CommitId, ...]
    """Of the default branch, the newest first."""


class GateRequest(Model):
    head: SubmissionRequest
    base: tuple[SubmittedImplementation, ...] = Field(
        default=(), max_length=MAX_JOBS_PER_SUBMISSION
    )
    """It runs on the head's targets, with the head's options."""
    base_submission: RowId | None = None
    """In the place of `base`."""
    thresholds: Thresholds = Thresholds()
    """What counts as a step."""
    shortcut: bool = True
    """Whether programs that equal the base's may go without running."""
    project: Slug | None = None
    commit: Commit | None = None
    base_commit: Commit | None = None

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.base_submission and (self.base or self.project):
            raise ValueError("base_submission goes with neither base nor project")
        if bool(self.project) != bool(self.commit) or (self.base_commit and not self.project):
            raise ValueError("a project and its commits go together")
        if self.project and self.base and not self.base_commit:
            raise ValueError("in a project, a base needs its base_commit")
        return self


class Reason(Model):
    reason: Annotated[
        str, StringConstraints(strip_whitespace=True, pattern=_ONE_LINE, max_length=500)
    ] = ""
