from fastapi import APIRouter, Request

from pqfarm.wire.broker import BrokerAccess
from pqfarm.wire.lab import BoardReport, BoardReportReply, LabStatus
from pqfarm.wire.leases import BoardIdentity
from pqfarm_orchestrator.lab import maintenance
from pqfarm_orchestrator.lab.status import lab_status
from pqfarm_orchestrator.queue.redis_users import grant_redis_user
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Admin, Agent, AgentVersion, Viewer
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, ThisFarm, Transaction

router = APIRouter(prefix="/boards", tags=["Boards"], route_class=ApiRoute)


@router.get("")
def read_boards(viewer: Viewer, session: Transaction) -> LabStatus:
    """Each board's state and health, and each target's queue."""
    return lab_status(session, viewer)


@router.post("")
def report_board(
    agent: Agent,
    version: AgentVersion,
    report: BoardReport,
    farm: ThisFarm,
    session: QueueTransaction,
) -> BoardReportReply:
    """For agents: a board is there, and this is its health. An incompatible version gets 412."""
    return maintenance.hear_report(session, agent, report, version, farm.lease)


@router.post("/broker")
def grant_broker(
    agent: Agent, board: BoardIdentity, request: Request, farm: ThisFarm, session: Transaction
) -> BrokerAccess:
    """For agents: a Redis user for the queue of a board that has reported."""
    outside = farm.agent_redis_url if request.url.scheme == "https" else None
    url = grant_redis_user(session, farm.redis_url, agent.token_id, board.target, outside)
    return BrokerAccess(redis_url=url)


@router.post("/{board_id}/drain")
def drain_board(admin: Admin, board_id: PathId, session: Transaction) -> LabStatus:
    """The board finishes its job, and takes no other."""
    maintenance.drain(session, board_id)
    return lab_status(session, admin)


@router.post("/{board_id}/resume")
def resume_board(admin: Admin, board_id: PathId, session: QueueTransaction) -> LabStatus:
    """Ends a drain, and has the board checked. If it passes, that ends a quarantine too."""
    maintenance.resume(session, board_id)
    return lab_status(session, admin)


@router.post("/{board_id}/retire")
def retire_board(admin: Admin, board_id: PathId, session: Transaction) -> LabStatus:
    """Takes an offline board off the list. Its results stay."""
    maintenance.retire(session, board_id)
    return lab_status(session, admin)
