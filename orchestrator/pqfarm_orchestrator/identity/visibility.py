"""Who may see a submission, and who may change it. Every route decides by these."""

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.refusals import Forbidden, NotFound
from pqfarm_orchestrator.storage.tables.jobs import SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import ProjectRow

IS_PUBLIC: ColumnElement[bool] = SubmissionRow.published_at.is_not(None)


def visible_to(viewer: Caller | None) -> ColumnElement[bool]:
    if viewer is None or viewer.user_id is None:
        return IS_PUBLIC
    return true() if viewer.is_admin else IS_PUBLIC | (SubmissionRow.owner_id == viewer.user_id)


def may_change(viewer: Caller | None, owned: SubmissionRow | ProjectRow) -> bool:
    return viewer is not None and (viewer.is_admin or viewer.user_id == owned.owner_id)


def visible_submission(
    session: Session, viewer: Caller | None, submission_id: int
) -> SubmissionRow:
    """Another's private submission gets the same answer as one that never was."""
    found = select(SubmissionRow).where(SubmissionRow.id == submission_id, visible_to(viewer))
    if submission := session.scalar(found):
        return submission
    raise NotFound(f"There is no submission {submission_id}, or it is private.")


def own_submission(session: Session, caller: Caller, submission_id: int) -> SubmissionRow:
    submission = visible_submission(session, caller, submission_id)
    if not may_change(caller, submission):
        raise Forbidden(f"Only its owner or an admin can change submission {submission_id}.")
    return submission
