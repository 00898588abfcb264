"""What a farm tells of a project's gated commits, and of the bases for the next one."""

from pydantic import Field

from pqfarm.gate.judging import Outcome
from pqfarm.gate.projects import Branch, Commit, CommitId
from pqfarm.model.base import Model, Slug
from pqfarm.model.implementations import ImplementationName
from pqfarm.wire.submissions import SubmissionRequest

MAX_ANCESTORS = 5_000


class Series(Model):
    """One implementation on one target, from commit to commit."""

    scheme: Slug
    implementation: ImplementationName
    target: Slug


class GatedJob(Series):
    job_id: int
    base_commit: CommitId | None
    outcome: Outcome | None
    """None until it has ended, and for a pass that only served as another commit's base."""


class GatedCommit(Commit):
    id: int
    outcome: Outcome | None
    """The worst of its jobs'. None while one is yet to end and none has failed the gate."""
    jobs: tuple[GatedJob, ...]


class GatedCommits(Model):
    commits: tuple[GatedCommit, ...]


class BasesRequest(Model):
    branch: Branch
    commit: CommitId
    nearest: CommitId
    """Its parent, or on another branch than the default its fork point."""
    ancestors: tuple[CommitId, ...] = Field(max_length=MAX_ANCESTORS)
    """Those that may serve as a base, each before its parents."""
    head: SubmissionRequest


class Bases(Model):
    commits: tuple[CommitId | None, ...] = ()
    """For each implementation in turn, one for each target. None where no commit has passed."""
    awaited_submission: int | None = None
    """In the place of `commits`, when they depend on its outcome. Ask again once it has ended."""
