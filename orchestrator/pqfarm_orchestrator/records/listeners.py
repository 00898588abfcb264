"""How the record tells the layers above it of a change, without importing them.

`app` gives the listeners to the database, and each session carries them. They are called in order,
inside the transaction that makes the change, so what they write commits with it or not at all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from pqfarm.model.results import JobResult
from pqfarm_orchestrator.storage.tables.jobs import SubmissionRow
from pqfarm_orchestrator.storage.tables.results import ResultRow


@dataclass(frozen=True)
class Listeners:
    result_recorded: Sequence[Callable[[Session, ResultRow, JobResult], None]]
    before_deletion: Sequence[Callable[[Session, SubmissionRow], None]]
    after_deletion: Sequence[Callable[[Session, SubmissionRow], None]]


def listeners_of(session: Session) -> Listeners:
    """A session that has none raises, since a result must not miss the leaderboard unnoticed."""
    listeners: Listeners = session.info["listeners"]
    return listeners
