from fastapi import APIRouter, Request

from pqfarm.model.base import Sha256
from pqfarm.model.results import JobResult
from pqfarm.model.sources import SourceTree
from pqfarm.wire.leases import (
    Artifacts,
    ClaimRequest,
    Heartbeat,
    HeartbeatReply,
    Lease,
    ResultReceipt,
)
from pqfarm_orchestrator.api.versions import AgentVersion
from pqfarm_orchestrator.queue import claims
from pqfarm_orchestrator.queue import leases as holding
from pqfarm_orchestrator.queue.leases import own_claim
from pqfarm_orchestrator.web.bodies import ApiRoute, UploadRoute
from pqfarm_orchestrator.web.callers import Agent
from pqfarm_orchestrator.web.context import (
    LeaseLength,
    PathId,
    QueueTransaction,
    Transaction,
)

router = APIRouter(tags=["Agents"], route_class=ApiRoute)
_ATTEMPT = "/jobs/{job_id}/attempts/{fence}"


@router.post("/claims")
def claim_next_job(
    agent: Agent,
    _: AgentVersion,
    claim: ClaimRequest,
    length: LeaseLength,
    request: Request,
    session: QueueTransaction,
) -> Lease | None:
    """Takes the lease on the most urgent job for this board, or answers null."""
    lease = claims.claim_next(session, agent, claim, length)
    # Not after a null, or a board that must leave a job to another would be woken without end.
    request.state.wakes_publisher = lease is not None
    return lease


@router.get(_ATTEMPT + "/sources/{source_hash}")
def read_sources(
    agent: Agent, job_id: PathId, fence: PathId, source_hash: Sha256, session: Transaction
) -> SourceTree:
    """The files of the job's implementation or of its reference, while the lease holds."""
    return holding.read_source(session, own_claim(session, agent, job_id, fence), source_hash)


@router.post(_ATTEMPT + "/heartbeat")
def send_heartbeat(
    agent: Agent,
    job_id: PathId,
    fence: PathId,
    beat: Heartbeat,
    length: LeaseLength,
    session: Transaction,
) -> HeartbeatReply:
    """Renews the lease and reports progress. The reply says whether to carry on."""
    return holding.renew(session, own_claim(session, agent, job_id, fence), beat, length)


def send_artifacts(
    agent: Agent, job_id: PathId, fence: PathId, artifacts: Artifacts, session: Transaction
) -> None:
    """Keeps the programs that the attempt built, for its submitter to download."""
    holding.keep_artifacts(session, own_claim(session, agent, job_id, fence), artifacts)


router.add_api_route(
    _ATTEMPT + "/artifacts",
    send_artifacts,
    methods=["POST"],
    status_code=204,
    route_class_override=UploadRoute,
)


@router.post(_ATTEMPT + "/result")
def send_result(
    agent: Agent, job_id: PathId, fence: PathId, result: JobResult, session: QueueTransaction
) -> ResultReceipt:
    """Ends the attempt. After an `error` the job is queued again, for three tries in all."""
    return holding.finish(session, own_claim(session, agent, job_id, fence), result)


@router.post(_ATTEMPT + "/release", status_code=204)
def release_job(agent: Agent, job_id: PathId, fence: PathId, session: QueueTransaction) -> None:
    """Hands the job back without using up a try."""
    holding.release(session, own_claim(session, agent, job_id, fence))
