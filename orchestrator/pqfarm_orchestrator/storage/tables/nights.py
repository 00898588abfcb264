from datetime import datetime

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm.wire.nights import Status
from pqfarm_orchestrator.storage.tables.base import BaseRow, Id, Now, one_of, part_of


class NightRow(BaseRow):
    __tablename__ = "nights"
    __table_args__ = (
        Index(
            "nights_one_at_a_time",
            "ended_at",
            unique=True,
            postgresql_where=text("ended_at IS NULL"),
            postgresql_nulls_not_distinct=True,
        ),
    )

    id: Mapped[Id]
    due_at: Mapped[datetime | None] = mapped_column(unique=True)
    """None if it was started by hand. Being unique, it keeps two schedulers to one night."""
    started_at: Mapped[Now]
    deadline: Mapped[datetime]
    ended_at: Mapped[datetime | None]
    stopped: Mapped[bool] = mapped_column(server_default="f")
    """By an admin, who brought its deadline forward."""


class NightCellRow(BaseRow):
    """Its job belongs to the implementation's own submission, and is public only while that is."""

    __tablename__ = "night_cells"

    job_id: Mapped[int] = part_of("jobs.id", primary_key=True)
    night_id: Mapped[int] = mapped_column(ForeignKey("nights.id"), index=True)
    implementation: Mapped[str]
    """With its author and its project, unless it is bundled."""
    status: Mapped[Status] = mapped_column(one_of(Status))
    was: Mapped[Status | None] = mapped_column(one_of(Status, "was"))
    detail: Mapped[str] = mapped_column(default="")
    seed: Mapped[str | None]
    in_minority: Mapped[bool] = mapped_column(default=False)


class SoakTotalRow(BaseRow):
    """Of one program: sources, built one way for one target. The farm's own jobs add to it."""

    __tablename__ = "soak_totals"

    source_hash: Mapped[str] = part_of("sources.hash", primary_key=True)
    scheme: Mapped[str] = mapped_column(primary_key=True)
    target: Mapped[str] = mapped_column(primary_key=True)
    build: Mapped[str] = mapped_column(primary_key=True)
    epoch: Mapped[int] = mapped_column(primary_key=True)
    fresh: Mapped[int] = mapped_column(server_default="0")
    """The exchanges on fresh seeds that were right."""
    wrong: Mapped[int] = mapped_column(server_default="0")
    """The jobs that ended at a wrong answer."""
    next_turn_at: Mapped[datetime | None]
    """From when it may have a night's spare time again. None if it never had any."""
