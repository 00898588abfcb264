from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from pqfarm.reports.nights import night_as_markdown
from pqfarm.wire.nights import NightReport, Nights
from pqfarm_orchestrator.nightly.reports import list_nights, night_report
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.starting import start_night
from pqfarm_orchestrator.refusals import Conflict
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Admin
from pqfarm_orchestrator.web.context import Before, PathId, QueueTransaction, Transaction

router = APIRouter(prefix="/nights", tags=["Nightly"], route_class=ApiRoute)


@router.get("")
def nights(session: Transaction, before: Before = None) -> Nights:
    """Thirty nights, newest first."""
    return Nights(nights=tuple(list_nights(session, before)))


@router.post("", status_code=201)
def start_by_hand(_: Admin, session: QueueTransaction) -> NightReport:
    """Starts a night now. The scheduled one still follows."""
    night_id = start_night(session, NightlySettings(), due=None)
    if night_id is None:
        raise Conflict("A night is running already. Its report is at /nightly.")
    return night_report(session, night_id, farm_url="")


@router.get("/{night_id}", response_model=NightReport)
def report(
    night_id: PathId,
    request: Request,
    session: Transaction,
    format: Annotated[Literal["json", "md"], Query(description="What to write.")] = "json",
) -> Response | NightReport:
    """Each public implementation on each target: agrees, differs, or not run."""
    found = night_report(session, night_id, str(request.base_url).rstrip("/"))
    return Response(night_as_markdown(found), media_type="text/plain") if format == "md" else found
