from typing import Annotated

from fastapi import APIRouter, Query

from pqfarm.model.sources import SourceTree
from pqfarm.wire.submissions import (
    Publication,
    StoredSource,
    Submission,
    SubmissionRequest,
    SubmissionSummary,
)
from pqfarm_orchestrator.identity.visibility import visible_submission
from pqfarm_orchestrator.queue import actions, submissions
from pqfarm_orchestrator.queue.submissions import describe_submission
from pqfarm_orchestrator.records import listing
from pqfarm_orchestrator.records.sources import accept_uploads
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Gating, Submitter, Viewer
from pqfarm_orchestrator.web.context import Before, PathId, QueueTransaction, Transaction

router = APIRouter(tags=["Submitting"], route_class=ApiRoute)


@router.post("/sources", status_code=201)
def upload_sources(caller: Gating, tree: SourceTree, session: Transaction) -> StoredSource:
    """Stores an implementation's files and returns the hash by which a submission names them."""
    accept_uploads(session, caller, [tree])
    return StoredSource(hash=tree.hash)


@router.post("/submissions", status_code=201)
def submit(caller: Submitter, request: SubmissionRequest, session: QueueTransaction) -> Submission:
    """Queues one job for each implementation on each target."""
    return submissions.submit(session, caller, request)


@router.get("/submissions")
def list_submissions(
    caller: Submitter,
    session: Transaction,
    before: Before = None,
    everyones: Annotated[
        bool, Query(description="Also those of others, where you may see them.")
    ] = False,
) -> list[SubmissionSummary]:
    """Lists your submissions, newest first, 50 to a page."""
    return listing.list_submissions(session, caller, before, everyones)


@router.get("/submissions/{submission_id}")
def read_submission(viewer: Viewer, submission_id: PathId, session: Transaction) -> Submission:
    """Every job of a submission, with its stages so far and its result once it is done."""
    return describe_submission(session, visible_submission(session, viewer, submission_id))


@router.post("/submissions/{submission_id}/publish")
def publish(
    caller: Submitter, submission_id: PathId, terms: Publication, session: Transaction
) -> Submission:
    """Shows its sources, logs, programs and figures to everyone. For its owner alone."""
    return describe_submission(session, actions.publish(session, caller, submission_id, terms))


@router.post("/submissions/{submission_id}/unpublish")
def unpublish(caller: Submitter, submission_id: PathId, session: Transaction) -> Submission:
    """Makes it private again."""
    return describe_submission(session, actions.unpublish(session, caller, submission_id))


@router.post("/submissions/{submission_id}/cancel")
def cancel(caller: Submitter, submission_id: PathId, session: Transaction) -> Submission:
    """Ends each unfinished job with the verdict `error`."""
    return describe_submission(session, actions.cancel(session, caller, submission_id))


@router.post("/submissions/{submission_id}/rerun", status_code=201)
def rerun(caller: Submitter, submission_id: PathId, session: QueueTransaction) -> Submission:
    """Queues its jobs again, as a new, private submission."""
    return describe_submission(session, actions.rerun(session, caller, submission_id))


@router.delete("/submissions/{submission_id}", status_code=204)
def delete(caller: Submitter, submission_id: PathId, session: Transaction) -> None:
    """Erases it with its results, logs and programs, and the sources that nothing else uses."""
    actions.delete(session, caller, submission_id)
