from fastapi import APIRouter

from pqfarm.wire.inspections import (
    Inspection,
    InspectionLease,
    InspectionNews,
    InspectionReport,
    InspectionRequest,
)
from pqfarm.wire.leases import BoardIdentity, HeartbeatReply, ResultReceipt
from pqfarm_orchestrator.queue import inspections
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Agent, AgentVersion, Submitter
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, ThisFarm, Transaction

router = APIRouter(route_class=ApiRoute)
_ATTEMPT = "/inspections/{inspection_id}/attempts/{fence}"


@router.post("/inspections", status_code=201, tags=["Submitting"])
def inspect_archive(
    caller: Submitter, request: InspectionRequest, session: QueueTransaction
) -> Inspection:
    """Finds and stores the implementations in an archive. If it has build files, an agent does."""
    return inspections.describe(session, inspections.start(session, caller, request))


@router.get("/inspections/{inspection_id}", tags=["Submitting"])
def read_inspection(caller: Submitter, inspection_id: PathId, session: Transaction) -> Inspection:
    """Once its state is `done`, it has each implementation's `source_hash`, or a `problem`."""
    return inspections.describe(session, inspections.own_inspection(session, caller, inspection_id))


@router.post("/inspection-claims", tags=["Agents"])
def claim_inspection(
    agent: Agent, _: AgentVersion, board: BoardIdentity, farm: ThisFarm, session: Transaction
) -> InspectionLease | None:
    """Takes the lease on the oldest inspection that waits for an agent, or answers null."""
    return inspections.claim(session, agent, board, farm.lease)


@router.post(_ATTEMPT + "/heartbeat", tags=["Agents"])
def renew_inspection(
    agent: Agent,
    inspection_id: PathId,
    fence: PathId,
    news: InspectionNews,
    farm: ThisFarm,
    session: Transaction,
) -> HeartbeatReply:
    """Renews the lease and replaces the log. The reply says whether to carry on."""
    if row := inspections.held(session, agent, inspection_id, fence):
        inspections.renew(row, news.log, farm.lease)
    return HeartbeatReply(carry_on=row is not None)


@router.post(_ATTEMPT + "/result", tags=["Agents"])
def finish_inspection(
    agent: Agent,
    inspection_id: PathId,
    fence: PathId,
    report: InspectionReport,
    session: QueueTransaction,
) -> ResultReceipt:
    """Ends the attempt. After a fault of the farm it is queued again, for three tries in all."""
    if row := inspections.held(session, agent, inspection_id, fence):
        inspections.finish(session, row, report)
    return ResultReceipt(accepted=row is not None)
