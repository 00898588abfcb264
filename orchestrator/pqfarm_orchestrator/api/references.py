from fastapi import APIRouter

from pqfarm.wire.references import AdoptedReferences, AdoptionRequest, Adoptions
from pqfarm_orchestrator.queue import references
from pqfarm_orchestrator.queue.jobs import visible_job
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Admin
from pqfarm_orchestrator.web.context import QueueTransaction, Transaction

router = APIRouter(prefix="/references", tags=["Jobs"], route_class=ApiRoute)


@router.get("")
def list_references(_: Admin, session: Transaction) -> AdoptedReferences:
    """Those that admins have adopted, for schemes with no bundled one. For admins."""
    return AdoptedReferences(references=tuple(references.list_references(session)))


@router.post("")
def adopt_references(
    admin: Admin, request: AdoptionRequest, session: QueueTransaction
) -> Adoptions:
    """Makes each job's implementation the reference of its scheme, or says why not. For admins."""
    jobs = [visible_job(session, admin, job_id) for job_id in dict.fromkeys(request.jobs)]
    return Adoptions(adoptions=tuple(references.adopt(session, job) for job in jobs))
