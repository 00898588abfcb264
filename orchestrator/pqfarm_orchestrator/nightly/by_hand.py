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
    """What has run is judged, and the rest is cancelled. One that has ended stays as it is."""
    night = session.get(NightRow, night_id, with_for_update=True)
    if night is None:
        raise NotFound(f"There is no night {night_id}.")
    if night.ended_at is None:
        night.deadline, night.stopped = func.now(), True
        session.flush()
        close_if_over(session, NightlySettings())
