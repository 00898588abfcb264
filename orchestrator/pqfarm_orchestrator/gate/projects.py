"""Projects: who may see and change one, and what its settings do to its submissions."""

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.gate.projects import Project, ProjectSettings
from pqfarm.model.attribution import as_spdx
from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import may_change_project, project_visible_to
from pqfarm_orchestrator.queue import actions
from pqfarm_orchestrator.refusals import Conflict, Forbidden, NotFound
from pqfarm_orchestrator.storage.tables.jobs import SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import (
    CommitRow,
    CommitSubmissionRow,
    ProjectRow,
    StepRow,
)
from pqfarm_orchestrator.webhooks import outbox
from pqfarm_orchestrator.webhooks.addresses import checked_url

_LATEST_COMMITS = 100


def visible_projects(session: Session, viewer: Caller | None) -> list[ProjectRow]:
    found = select(ProjectRow).where(project_visible_to(viewer))
    return list(session.scalars(found.order_by(ProjectRow.name)))


def visible_project(session: Session, viewer: Caller | None, name: str) -> ProjectRow:
    """Another's private project gets the same answer as one that never was."""
    found = select(ProjectRow).filter_by(name=name).where(project_visible_to(viewer))
    if project := session.scalar(found):
        return project
    raise NotFound(f"There is no project {name}, or it is private.")


def own_project(session: Session, caller: Caller, name: str) -> ProjectRow:
    project = visible_project(session, caller, name)
    if not may_change_project(caller, project):
        raise Forbidden(f"Only its maintainers or an admin can change the project {name}.")
    return project


def require_owner(caller: Caller, project: ProjectRow, action: str) -> None:
    if not (caller.is_admin or caller.user_id == project.owner_id):
        raise Forbidden(f"Only its owner, {project.owner.name}, or an admin can {action}.")


def describe_project(session: Session, project: ProjectRow) -> Project:
    gated = select(CommitSubmissionRow.commit_id).where(CommitSubmissionRow.thresholds.is_not(None))
    latest = (
        select(CommitRow.sha)
        .filter_by(project_id=project.id, branch=project.default_branch)
        .where(CommitRow.id.in_(gated))
        .order_by(CommitRow.id.desc())
        .limit(_LATEST_COMMITS)
    )
    return Project(
        name=project.name,
        owner=project.owner.name,
        maintainers=tuple(user.name for user in project.maintainers),
        public=project.public,
        licence=project.licence,
        default_branch=project.default_branch,
        latest_commits=tuple(session.scalars(latest)),
    )


def create_project(session: Session, caller: Caller, name: str, wanted: ProjectSettings) -> None:
    if session.scalar(select(ProjectRow.id).filter_by(name=name)):
        raise Conflict(f"There is a project called {name} already. Choose a different name.")
    configure(session, caller, name, wanted)


def configure(session: Session, caller: Caller, name: str, wanted: ProjectSettings) -> ProjectRow:
    """Makes the project if there is none of that name."""
    new = {"name": name, "owner_id": caller.user_id, "public": False, "default_branch": "main"}
    session.execute(insert(ProjectRow).values(new).on_conflict_do_nothing())
    project = session.scalars(select(ProjectRow).filter_by(name=name).with_for_update()).one()
    if not may_change_project(caller, project):
        raise Conflict(f"The name {name} is taken by another's project. Choose a different one.")
    public = project.public if wanted.public is None else wanted.public
    licence = project.licence if wanted.licence is None else wanted.licence or None
    if public and not licence:
        raise BadInput("A public project needs a licence, so that others know what they may do.")
    gives_away = public > project.public or licence != project.licence
    if gives_away and caller.user_id != project.owner_id:
        raise Forbidden(f"Only its owner, {project.owner.name}, can publish or license it.")
    webhook = project.webhook_url
    if wanted.webhook is not None:
        webhook = checked_url(wanted.webhook) if wanted.webhook.strip() else None

    if webhook != project.webhook_url:
        outbox.forget(session, project.sender)
    if (public, licence) != (project.public, project.licence):
        _pass_on_terms(session, caller, project, public, licence)
    project.public, project.licence, project.webhook_url = public, licence, webhook
    project.default_branch = wanted.default_branch or project.default_branch
    session.flush()
    return project


def delete_project(session: Session, caller: Caller, name: str) -> None:
    project = own_project(session, caller, name)
    require_owner(caller, project, "delete the project")
    session.refresh(project, with_for_update=True)
    for submission_id in session.scalars(_submissions_of(project)).all():
        actions.delete(session, caller, submission_id)
    outbox.forget(session, project.sender)
    session.execute(delete(StepRow).where(StepRow.commit.has(project_id=project.id)))
    session.delete(project)


def _pass_on_terms(
    session: Session, caller: Caller, project: ProjectRow, public: bool, licence: str | None
) -> None:
    theirs = update(SubmissionRow).where(SubmissionRow.id.in_(_submissions_of(project)))
    if licence:
        # One that has a valid licence of its own keeps it.
        given = select(SubmissionRow.licence).where(SubmissionRow.id.in_(_submissions_of(project)))
        own = [one for one in set(session.scalars(given)) - {project.licence} if as_spdx(one)]
        inherits = SubmissionRow.licence.is_(None) | SubmissionRow.licence.not_in(own)
        session.execute(theirs.where(inherits).values(licence=licence))
    if public > project.public:
        session.execute(theirs.filter_by(published_at=None).values(published_at=func.now()))
    elif public < project.public:
        for submission_id in session.scalars(_submissions_of(project)).all():
            actions.unpublish(session, caller, submission_id)
    if not licence:
        # Or they would pass for having a licence of their own when the next one is given.
        inherited = theirs.filter_by(licence=project.licence, published_at=None)
        session.execute(inherited.values(licence=None))


def _submissions_of(project: ProjectRow) -> Select[int]:
    return (
        select(CommitSubmissionRow.submission_id)
        .join(CommitRow, CommitRow.id == CommitSubmissionRow.commit_id)
        .where(CommitRow.project_id == project.id)
        .order_by(CommitSubmissionRow.submission_id)
    )
