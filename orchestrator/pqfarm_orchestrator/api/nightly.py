from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from pqfarm.reports.nights import night_as_markdown
from pqfarm.wire.nights import NightReport, Nights
from pqfarm_orchestrator.nightly.by_hand import start_now, stop_now
from pqfarm_orchestrator.nightly.reports import list_nights, night_report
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
    return night_report(session, start_now(session), farm_url="")


@router.post("/{night_id}/stop")
def stop(_: Admin, night_id: PathId, request: Request, session: Transaction) -> NightReport:
    """Ends a night now. What has run is judged, and its other jobs are cancelled."""
    stop_now(session, night_id)
    return night_report(session, night_id, str(request.base_url).rstrip("/"))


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
