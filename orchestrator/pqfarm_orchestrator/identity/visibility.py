"""Who may see a submission or a project, and who may change it. Every route decides by these."""

from sqlalchemy import ColumnElement, Select, exists, false, select, true
from sqlalchemy.orm import Session, aliased

from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.refusals import Forbidden, NotFound
from pqfarm_orchestrator.storage.tables.jobs import SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import (
    CommitRow,
    CommitSubmissionRow,
    MaintainerRow,
    ProjectRow,
)

IS_PUBLIC: ColumnElement[bool] = SubmissionRow.published_at.is_not(None)


def visible_to(viewer: Caller | None) -> ColumnElement[bool]:
    if viewer is None or viewer.user_id is None:
        return IS_PUBLIC
    return true() if viewer.is_admin else IS_PUBLIC | kept_by(viewer)


def kept_by(caller: Caller) -> ColumnElement[bool]:
    """Their own submissions, and those of the projects that they maintain."""
    link, commit = aliased(CommitSubmissionRow), aliased(CommitRow)
    of_their_projects = SubmissionRow.id.in_(
        select(link.submission_id)
        .join(commit, commit.id == link.commit_id)
        .where(commit.project_id.in_(_projects_of(caller)))
    )
    own = false() if caller.project_id else SubmissionRow.owner_id == caller.user_id
    return own | of_their_projects


def may_change(session: Session, viewer: Caller | None, submission: SubmissionRow) -> bool:
    if viewer is None or viewer.user_id is None:
        return False
    kept = exists().where(SubmissionRow.id == submission.id, kept_by(viewer))
    return viewer.is_admin or session.scalars(select(kept)).one()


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
    if not may_change(session, caller, submission):
        raise Forbidden(f"Only its owner or an admin can change submission {submission_id}.")
    return submission


def project_visible_to(viewer: Caller | None) -> ColumnElement[bool]:
    is_public = ProjectRow.public.is_(True)
    if viewer is None or viewer.user_id is None:
        return is_public
    return true() if viewer.is_admin else is_public | ProjectRow.id.in_(_projects_of(viewer))


def maintains(caller: Caller, project: ProjectRow) -> bool:
    """As its owner, or as one whom the owner named. Being an admin does not count."""
    return caller.project_id in (None, project.id) and (
        caller.user_id == project.owner_id
        or any(caller.user_id == user.id for user in project.maintainers)
    )


def may_change_project(viewer: Caller | None, project: ProjectRow) -> bool:
    return viewer is not None and (viewer.is_admin or maintains(viewer, project))


def _projects_of(caller: Caller) -> Select[int]:
    project = aliased(ProjectRow)
    named = select(MaintainerRow.project_id).filter_by(user_id=caller.user_id)
    theirs = select(project.id).where((project.owner_id == caller.user_id) | project.id.in_(named))
    return theirs.where(project.id == caller.project_id) if caller.project_id else theirs
