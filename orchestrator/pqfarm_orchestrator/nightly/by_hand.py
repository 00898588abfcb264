"""An admin starts a night, or stops one."""

from sqlalchemy import func
from sqlalchemy.orm import Session

from pqfarm_orchestrator.nightly.closing import close_if_over
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.starting import start_night
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.nights import NightRow


def start_now(session: Session) -> int:
    if night_id := start_night(session, NightlySettings(), due=None):
        return night_id
    raise Conflict("A night is running already. Its report is at /nightly.")


def stop_now(session: Session, night_id: int) -> None:
    """What has run is judged. The rest is cancelled, and so are the soaks of its spare time."""
    night = session.get(NightRow, night_id, with_for_update=True)
    if night is None:
        raise NotFound(f"There is no night {night_id}.")
    night.deadline = func.least(NightRow.deadline, func.now())
    night.stopped |= night.ended_at is None
    session.flush()
    close_if_over(session, NightlySettings())
