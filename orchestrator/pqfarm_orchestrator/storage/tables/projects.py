from datetime import datetime
from typing import Any

from sqlalchemy import CheckConstraint, Double, ForeignKey, Text, UniqueConstraint
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pqfarm.gate.changes import GateMetric
from pqfarm.gate.steps import Direction
from pqfarm.model.operations import Operation
from pqfarm_orchestrator.storage.tables.accounts import UserRow
from pqfarm_orchestrator.storage.tables.base import BaseRow, Id, Now, one_of, part_of


class ProjectRow(BaseRow):
    __tablename__ = "projects"
    __table_args__ = (CheckConstraint("licence IS NOT NULL OR NOT public", "public_has_a_licence"),)

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    public: Mapped[bool]
    licence: Mapped[str | None]
    default_branch: Mapped[str]
    webhook_url: Mapped[str | None]
    """A secret: most such addresses carry their own key."""
    created_at: Mapped[Now]

    owner: Mapped[UserRow] = relationship()
    maintainers: Mapped[list[UserRow]] = relationship(
        secondary="maintainers", order_by=UserRow.name, viewonly=True
    )
    """Beside its owner."""

    @property
    def public_name(self) -> str:
        """One commit of a private project may be published. The view `standings` says the same."""
        return self.name if self.public else f"private project {self.id}"

    @property
    def sender(self) -> str:
        """Of its webhook's deliveries."""
        return f"project:{self.id}"


class MaintainerRow(BaseRow):
    __tablename__ = "maintainers"

    project_id: Mapped[int] = part_of("projects.id", primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)


class ProjectImplementationRow(BaseRow):
    """The name that a path of the repository goes by."""

    __tablename__ = "project_implementations"

    project_id: Mapped[int] = part_of("projects.id", primary_key=True)
    scheme: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    path: Mapped[str]
    name_is_stated: Mapped[bool]


class CommitRow(BaseRow):
    __tablename__ = "commits"
    __table_args__ = (UniqueConstraint("project_id", "branch", "sha"),)

    id: Mapped[Id]
    project_id: Mapped[int] = part_of("projects.id")
    branch: Mapped[str]
    sha: Mapped[str]
    subject: Mapped[str]
    committed_at: Mapped[datetime]
    created_at: Mapped[Now]

    project: Mapped[ProjectRow] = relationship()

    @property
    def page(self) -> str:
        return f"/projects/{self.project.name}/commits/{self.id}"


class CommitSubmissionRow(BaseRow):
    """A commit may be measured many times. It has no base when it was queued as another's."""

    __tablename__ = "commit_submissions"

    submission_id: Mapped[int] = part_of("submissions.id", primary_key=True)
    commit_id: Mapped[int] = part_of("commits.id", index=True)
    base_commit_id: Mapped[int | None] = mapped_column(ForeignKey("commits.id"))
    thresholds: Mapped[dict[str, Any] | None]
    from_work_tree: Mapped[bool] = mapped_column(server_default="f")
    """Of a head that was stored up to revision 0010. It may hold untracked files."""


class StepRow(BaseRow):
    __tablename__ = "steps"
    __table_args__ = (
        CheckConstraint("(accepted_by IS NULL) = (accepted_at IS NULL)", "accepted_by_someone"),
    )

    id: Mapped[Id]
    commit_id: Mapped[int] = part_of("commits.id", index=True)
    base_commit_id: Mapped[int] = mapped_column(ForeignKey("commits.id"))
    job_id: Mapped[int | None] = mapped_column(
        ForeignKey("jobs.id", ondelete="SET NULL"), index=True
    )
    withheld: Mapped[bool] = mapped_column(server_default="f")
    """Its submission was private in a public project when it was deleted."""
    source_hash: Mapped[str]
    baseline_hash: Mapped[str]
    scheme: Mapped[str]
    implementation: Mapped[str]
    target: Mapped[str]
    operation: Mapped[Operation | None] = mapped_column(one_of(Operation))
    metric: Mapped[GateMetric] = mapped_column(one_of(GateMetric, "metric"))
    direction: Mapped[Direction] = mapped_column(one_of(Direction))
    before: Mapped[int]
    after: Mapped[int]
    percent: Mapped[float]
    percent_over_base: Mapped[float]
    interval: Mapped[list[float] | None] = mapped_column(ARRAY(Double))
    accepted_by: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    accepted_at: Mapped[datetime | None]
    reason: Mapped[str | None]
    withdrawn: Mapped[bool] = mapped_column(server_default="f")
    """It was accepted once, so later commits may have been compared with it."""
    created_at: Mapped[Now]

    commit: Mapped[CommitRow] = relationship(foreign_keys=commit_id)
    base_commit: Mapped[CommitRow] = relationship(foreign_keys=base_commit_id)
    acceptor: Mapped[UserRow | None] = relationship()


class AcceptedFindingsRow(BaseRow):
    """Regressions that have no figure. The row stays when its acceptance is withdrawn."""

    __tablename__ = "accepted_findings"
    __table_args__ = (
        CheckConstraint("(accepted_by IS NULL) = (accepted_at IS NULL)", "accepted_by_someone"),
    )

    id: Mapped[Id]
    commit_id: Mapped[int] = part_of("commits.id", index=True)
    scheme: Mapped[str]
    implementation: Mapped[str]
    target: Mapped[str]
    source_hash: Mapped[str]
    baseline_hash: Mapped[str]
    findings: Mapped[list[str]] = mapped_column(ARRAY(Text))
    accepted_by: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    accepted_at: Mapped[datetime | None]
    reason: Mapped[str | None]

    acceptor: Mapped[UserRow | None] = relationship()
