from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from pqfarm.wire.submissions import Job, Submission
from pqfarm_orchestrator.queue import actions
from pqfarm_orchestrator.queue import jobs as service
from pqfarm_orchestrator.queue.submissions import describe_submission
from pqfarm_orchestrator.records import logs
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Submitter, Viewer
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, Transaction

router = APIRouter(prefix="/jobs/{job_id}", tags=["Jobs"], route_class=ApiRoute)


@router.get("")
def read_job(viewer: Viewer, job_id: PathId, session: Transaction) -> Job:
    """A job's state and stages, and once it is done its result, with every sample."""
    return service.find_job(session, viewer, job_id)


@router.get("/log", response_class=PlainTextResponse)
def read_log(viewer: Viewer, job_id: PathId, session: Transaction) -> str:
    """The log of every attempt so far."""
    return logs.read_log(session, service.visible_job(session, viewer, job_id).id)


@router.post("/cancel")
def cancel_job(caller: Submitter, job_id: PathId, session: Transaction) -> Job:
    """Ends a job with the verdict `error`. One that is done already stays as it is."""
    return service.cancel_job(session, caller, job_id)


@router.post("/rerun", status_code=201)
def rerun_job(caller: Submitter, job_id: PathId, session: QueueTransaction) -> Submission:
    """Queues the job again, in a new, private submission."""
    return describe_submission(session, actions.rerun_job(session, caller, job_id))
