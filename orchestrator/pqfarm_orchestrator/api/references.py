from fastapi import APIRouter

from pqfarm_orchestrator.queue import references as service
from pqfarm_orchestrator.queue.jobs import visible_job
from pqfarm_orchestrator.web.callers import Admin
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, Transaction

router = APIRouter(prefix="/jobs/{job_id}/reference", tags=["Jobs"])


@router.post("", status_code=204)
def choose_reference(admin: Admin, job_id: PathId, session: QueueTransaction) -> None:
    """Makes the job's implementation the oracle of a scheme that has none. For admins."""
    service.choose_reference(session, visible_job(session, admin, job_id))


@router.delete("", status_code=204)
def withdraw_reference(admin: Admin, job_id: PathId, session: Transaction) -> None:
    """Leaves the scheme without an oracle again. For admins."""
    service.withdraw_reference(session, visible_job(session, admin, job_id))
