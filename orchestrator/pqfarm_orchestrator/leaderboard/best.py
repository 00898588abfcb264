"""The best figures on the leaderboard, for a result's page to set its own against."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqfarm.model.operations import Operation
from pqfarm.model.results import JobResult, Source
from pqfarm.reports.ranking import Metric, Scale, rank
from pqfarm.reports.table import Row
from pqfarm_orchestrator.leaderboard.entries import ranked_tables
from pqfarm_orchestrator.storage.tables.leaderboard import EntryRow
from pqfarm_orchestrator.storage.tables.results import ResultRow


@dataclass(frozen=True)
class Best:
    holder: Row
    value: int
    ratio: float | None
    """The result's over the holder's. None for a host's times that were not taken in turns."""


def best_known(
    session: Session, job_id: int, result: JobResult | None
) -> dict[Operation, dict[str, Best]]:
    """By operation, the best "speed" and "stack" of the same scheme on the same platform."""
    if not result or not result.operations:
        return {}
    platform = select(ResultRow.platform_id).filter_by(job_id=job_id).scalar_subquery()
    alike = EntryRow.platform_id == platform, EntryRow.scheme == result.scheme
    rivals = [row for table in ranked_tables(session, *alike) for row in table.rows]
    if not rivals:
        return {}
    own, scale = Row.of(result), Scale(rivals)
    return {
        operation: {
            aspect: best
            for aspect, name in (("speed", operation), ("stack", f"{operation}-stack"))
            if (best := _best(own, rivals, Metric(name), scale, result.source))
        }
        for operation in result.operations
    }


def _best(own: Row, rivals: list[Row], metric: Metric, scale: Scale, source: Source) -> Best | None:
    holder = rank(rivals, metric, scale)[0].row
    value = metric.of(holder)
    return None if value is None else Best(holder, value, scale.ratio(own, holder, metric, source))
