"""The list of submissions, one of them, and what its owner can do with it."""

from fastapi import Response
from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm.reports.builds import submission_report
from pqfarm.wire.submissions import Publication, Submission
from pqfarm_orchestrator.gate.history import judged_commit_of
from pqfarm_orchestrator.identity.visibility import may_change, own_submission, visible_submission
from pqfarm_orchestrator.leaderboard.placing import displaced_by, placings, reasons_unranked
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.queue import actions
from pqfarm_orchestrator.queue.submissions import describe_submission
from pqfarm_orchestrator.records import listing
from pqfarm_orchestrator.records.commits import commit_of
from pqfarm_orchestrator.storage.tables.jobs import SubmissionRow
from pqfarm_orchestrator.web.callers import Submitter
from pqfarm_orchestrator.web.context import Before, PathId, QueueTransaction, Transaction

router = page_router("/submissions")


def watch(submission: Submission) -> Response:
    """A lone job's page says all that its submission's would."""
    jobs = submission.jobs
    return see_other(f"/jobs/{jobs[0].id}" if len(jobs) == 1 else f"/submissions/{submission.id}")


@router.get("")
def submissions_page(
    page: Page,
    caller: Submitter,
    session: Transaction,
    before: Before = None,
    everyones: bool = False,
) -> Response:
    listed = listing.list_submissions(session, caller, before, everyones)
    older = listed[-1].id if len(listed) == listing.PAGE_SIZE else None
    return page.render(
        "submissions/list.html", submissions=listed, before=before, older=older, everyones=everyones
    )


@router.get("/{submission_id}")
def submission_page(page: Page, submission_id: PathId, session: Transaction) -> Response:
    row = visible_submission(session, page.viewer, submission_id)
    submission = describe_submission(session, row)
    placed = placings(session, submission.jobs) if row.published_at else {}
    rest = [job for job in submission.jobs if job.id not in placed]
    return page.render(
        "submissions/one.html",
        submission=submission,
        report=submission_report(submission) if submission.done else None,
        sender=row.sender and row.sender.name,
        placings=placed,
        unranked=reasons_unranked(session, rest) if row.published_at else {},
        may_change=may_change(session, page.viewer, row),
        gated=judged_commit_of(session, page.viewer, row.id),
    )


@router.get("/{submission_id}/publish")
def publish_page(
    page: Page, caller: Submitter, submission_id: PathId, session: Transaction
) -> Response:
    row = own_submission(session, caller, submission_id)
    return _publish_form(page, session, row, None, row.licence or "", row.credit or "")


@router.post("/{submission_id}/publish")
def publish(
    page: Page,
    caller: Submitter,
    submission_id: PathId,
    session: Transaction,
    licence: Typed = "",
    credit: Typed = "",
) -> Response:
    row = own_submission(session, caller, submission_id)
    try:
        if not licence.strip():
            raise BadInput("Name a licence, so that others know what they may do with the code.")
        terms = Publication(licence=licence, credit=" ".join(credit.split()))
    except CORRECTABLE as error:
        return _publish_form(page, session, row, error, licence, credit)
    return _watch(session, actions.publish(session, caller, submission_id, terms))


@router.post("/{submission_id}/unpublish")
def unpublish(caller: Submitter, submission_id: PathId, session: Transaction) -> Response:
    return _watch(session, actions.unpublish(session, caller, submission_id))


@router.post("/{submission_id}/cancel")
def cancel(caller: Submitter, submission_id: PathId, session: Transaction) -> Response:
    return _watch(session, actions.cancel(session, caller, submission_id))


@router.post("/{submission_id}/rerun")
def rerun(caller: Submitter, submission_id: PathId, session: QueueTransaction) -> Response:
    return _watch(session, actions.rerun(session, caller, submission_id))


@router.get("/{submission_id}/delete")
def delete_page(
    page: Page, caller: Submitter, submission_id: PathId, session: Transaction
) -> Response:
    own = describe_submission(session, own_submission(session, caller, submission_id))
    project = commit.project.name if (commit := commit_of(session, own.id)) else ""
    return page.render("submissions/delete.html", submission=own, project=project)


@router.post("/{submission_id}/delete")
def delete(caller: Submitter, submission_id: PathId, session: Transaction) -> Response:
    actions.delete(session, caller, submission_id)
    return see_other("/submissions")


def _publish_form(
    page: Page,
    session: Session,
    row: SubmissionRow,
    error: Exception | None,
    licence: str,
    credit: str,
) -> Response:
    return page.form(
        "submissions/publish.html",
        error,
        submission=describe_submission(session, row),
        displaced=displaced_by(session, row.id),
        licence=licence,
        credit=credit,
    )


def _watch(session: Session, row: SubmissionRow) -> Response:
    return watch(describe_submission(session, row))
