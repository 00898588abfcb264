"""Removes old logs and programs. Results, samples and sources are never removed."""

from datetime import timedelta

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import delete, func
from sqlalchemy.orm import Session

from pqfarm_orchestrator.storage.tables.boards import HealthCheckRow
from pqfarm_orchestrator.storage.tables.jobs import ArtifactRow, LogChunkRow
from pqfarm_orchestrator.storage.tables.results import ResultRow


class Retention(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PQFARM_", frozen=True, env_ignore_empty=True)

    keep_logs_days: int = Field(default=90, ge=0, le=36_500)
    """Days from a job's result until its log is deleted. 0 keeps logs for ever."""
    keep_artifacts_days: int = Field(default=30, ge=0, le=36_500)
    """The same, for its built programs."""


def remove_the_expired(session: Session, retention: Retention) -> None:
    of_jobs = (LogChunkRow, retention.keep_logs_days), (ArtifactRow, retention.keep_artifacts_days)
    for table, days in of_jobs:
        if days:
            ended = ResultRow.created_at < func.now() - timedelta(days)
            session.execute(delete(table).where(table.job_id == ResultRow.job_id, ended))
    if days := retention.keep_logs_days:
        old = HealthCheckRow.created_at < func.now() - timedelta(days)
        session.execute(delete(HealthCheckRow).where(old))
