"""Brings the local farm's database up to date, and makes its tokens."""

from collections.abc import Callable
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError

from pqfarm.model.errors import FarmError
from pqfarm.wire.submissions import SubmissionRequest
from pqfarm_cli.farm.data_folder import DataFolder, write_private
from pqfarm_orchestrator.identity.invitations import invite_to_set_password
from pqfarm_orchestrator.identity.people import find_user
from pqfarm_orchestrator.identity.tokens import authenticate, issue_token
from pqfarm_orchestrator.leaderboard.filling import earlier_submission
from pqfarm_orchestrator.refusals import Unauthenticated
from pqfarm_orchestrator.storage.database import one_transaction
from pqfarm_orchestrator.storage.migrate import migrate
from pqfarm_orchestrator.storage.tables.accounts import Scope

ADMIN = "admin"


def prepare_record(database_url: str, data: DataFolder, warn: Callable[[str], None]) -> str:
    """Returns the admin's token."""
    migrate(database_url)
    return _token(database_url, data, ADMIN, Scope.ADMIN, warn)


def agent_token(database_url: str, data: DataFolder, warn: Callable[[str], None]) -> str:
    try:
        return _token(database_url, data, "agent", Scope.AGENT, warn)
    except (SQLAlchemyError, OSError) as error:
        raise FarmError(f"Cannot give the workers their token: {error}") from None


def password_link(database_url: str, even_if_set: bool) -> str | None:
    """The path at which the admin can choose a password, unless they have one."""
    with one_transaction(database_url) as session:
        admin = find_user(session, ADMIN)
        if admin and not admin.disabled_at and (even_if_set or admin.password_hash is None):
            return invite_to_set_password(session, admin)
    return None


def submitted_before(database_url: str, request: SubmissionRequest) -> int | None:
    with one_transaction(database_url) as session:
        return earlier_submission(session, request)


def _token(
    database_url: str, data: DataFolder, name: str, scope: Scope, warn: Callable[[str], None]
) -> str:
    """The same one as at the last start, if it still holds, since people export it."""
    file = data.token_file(name)
    with one_transaction(database_url) as session:
        with suppress(FileNotFoundError, UnicodeError, Unauthenticated):
            kept = file.read_text().strip()
            if authenticate(session, kept).scope is scope:
                return kept
        secret = issue_token(session, name, scope)
    if file.exists():
        warn(f"The token {name} no longer works, so a new one replaces it in {file}")
    write_private(file, f"{secret}\n")
    return secret
