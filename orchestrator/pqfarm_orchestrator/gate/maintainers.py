"""Who maintains a project beside its owner, and the tokens that they make for its CI."""

from sqlalchemy import delete, func, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.gate.projects import own_project, require_owner
from pqfarm_orchestrator.identity.people import as_name, find_user
from pqfarm_orchestrator.identity.tokens import Caller, create_token
from pqfarm_orchestrator.identity.visibility import maintains
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.accounts import Scope, TokenRow
from pqfarm_orchestrator.storage.tables.projects import MaintainerRow, ProjectRow


def add_maintainer(session: Session, caller: Caller, name: str, typed_user: str) -> None:
    project = own_project(session, caller, name)
    require_owner(caller, project, "add a maintainer")
    user = find_user(session, typed_user.strip().removeprefix("@"))
    if user is None or user.disabled_at:
        raise BadInput(
            f"No account is called {as_name(typed_user)[:40]!r}. "
            "Ask for the name at the top of their Account page."
        )
    if user.id != project.owner_id:
        new = insert(MaintainerRow).values(project_id=project.id, user_id=user.id)
        session.execute(new.on_conflict_do_nothing())


def remove_maintainer(session: Session, caller: Caller, name: str, user_id: int) -> None:
    """Anyone may leave. Their tokens for the project go with them."""
    project = own_project(session, caller, name)
    if user_id != caller.user_id:
        require_owner(caller, project, "remove another maintainer")
    theirs = {"project_id": project.id, "user_id": user_id}
    if session.scalar(delete(MaintainerRow).filter_by(**theirs).returning(MaintainerRow.user_id)):
        tokens = update(TokenRow).filter_by(**theirs, revoked_at=None)
        session.execute(tokens.values(revoked_at=func.now()))


def maintained_project(session: Session, caller: Caller, name: str) -> ProjectRow:
    project = own_project(session, caller, name)
    if not maintains(caller, project):
        raise Forbidden(
            f"Only its owner, {project.owner.name}, and its maintainers can add commits to {name}."
        )
    return project


def create_project_token(session: Session, caller: Caller, name: str, token_name: str) -> str:
    project = maintained_project(session, caller, name)
    return create_token(session, caller, token_name, Scope.SUBMIT, project_id=project.id)
