from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, column, table
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pqfarm_orchestrator.storage.tables.accounts import UserRow
from pqfarm_orchestrator.storage.tables.base import BaseRow, Id, Now, part_of
from pqfarm_orchestrator.storage.tables.projects import ProjectRow
from pqfarm_orchestrator.storage.tables.results import PlatformRow


class EntryRow(BaseRow):
    """All versions of an author's or a project's implementation, in one build on one platform."""

    __tablename__ = "entries"
    __table_args__ = (
        Index(
            "entries_identity",
            *("platform_id", "scheme", "implementation", "owner_id", "build", "project_id"),
            unique=True,
            postgresql_nulls_not_distinct=True,
        ),
    )

    id: Mapped[Id]
    platform_id: Mapped[int] = mapped_column(ForeignKey("platforms.id"))
    scheme: Mapped[str]
    implementation: Mapped[str]
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """None for a bundled implementation."""
    project_id: Mapped[int | None] = part_of("projects.id")
    build: Mapped[str]
    queued_in_epoch: Mapped[int]
    """The last epoch in which it was measured, or queued to be."""

    platform: Mapped[PlatformRow] = relationship()
    owner: Mapped[UserRow | None] = relationship()
    project: Mapped[ProjectRow | None] = relationship()


class EntryResultRow(BaseRow):
    """An entry is ranked by the newest listed job of its newest submission."""

    __tablename__ = "entry_results"
    __table_args__ = (
        Index(
            "entry_results_listed",
            *("entry_id", "submission_id", "job_id"),
            postgresql_where="listed",
        ),
    )

    job_id: Mapped[int] = part_of("results.job_id", primary_key=True)
    entry_id: Mapped[int] = mapped_column(ForeignKey("entries.id"))
    submission_id: Mapped[int] = mapped_column(index=True)
    source_hash: Mapped[str]
    listed: Mapped[bool]
    """Whether the submission is published. A trigger keeps it so, whoever changes that."""
    figures: Mapped[dict[str, Any] | None]
    """A `figures.Row`, or None for a failure, which costs the entry its rank."""
    created_at: Mapped[Now]


class DisqualifiedSourceRow(BaseRow):
    """Sources that store answers. With no foreign key, it outlasts the run that showed it."""

    __tablename__ = "disqualified_sources"

    hash: Mapped[str] = mapped_column(primary_key=True)


class Obstacle(StrEnum):
    STORED_ANSWERS = "stored-answers"
    FAILED = "failed"
    DUPLICATE = "duplicate"
    """Another entry has the row of these sources."""


STANDINGS = table(
    "standings",
    *map(column, ("entry_id", "platform_id", "target", "epoch", "scheme", "build")),
    *map(column, ("source_hash", "job_id", "created_at", "figures")),
    *map(column, ("implementation", "author", "project", "is_copy", "obstacle")),
)
"""A view, which Grafana shares: each entry with its newest listed result, ranked unless it has an
obstacle. The name, author and project are those of whoever published its sources first."""


class PublishedTableRow(BaseRow):
    """Figures that others measured."""

    __tablename__ = "published_tables"

    name: Mapped[str] = mapped_column(primary_key=True)
    document: Mapped[dict[str, Any]]
    created_at: Mapped[Now]
