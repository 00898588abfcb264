"""Finds the rows that a comparison names."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm.reports.comparison import MAX_CONTENDERS, Contender
from pqfarm.reports.ranking import Scale
from pqfarm.reports.table import Table
from pqfarm_orchestrator.leaderboard.entries import ranked_tables
from pqfarm_orchestrator.leaderboard.published import published_tables
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.leaderboard import EntryRow


def find_contenders(session: Session, row_ids: Sequence[str]) -> list[Contender]:
    distinct = list(dict.fromkeys(row_ids))
    if not 2 <= len(distinct) <= MAX_CONTENDERS:
        raise BadInput(f"Choose from 2 to {MAX_CONTENDERS} rows to compare, not {len(distinct)}.")
    return [_contender(session, row_id) for row_id in distinct]


def _contender(session: Session, row_id: str) -> Contender:
    for table in _tables_that_may_hold(session, row_id):
        for row in table.rows:
            if row.id == row_id:
                return Contender(table.origin, row, Scale(table.rows))
    raise NotFound(f"There is no row {row_id} on the leaderboard.")


def _tables_that_may_hold(session: Session, row_id: str) -> list[Table]:
    if not (row_id.isascii() and row_id.isdigit() and len(row_id) < 19):
        return published_tables(session, row_id.partition("/")[0])
    entry = session.get(EntryRow, int(row_id))
    return ranked_tables(session, EntryRow.platform_id == entry.platform_id) if entry else []
