"""Where admins invite people, and change what they may do."""

from typing import Annotated

from fastapi import Form, Response
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity import invitations, people
from pqfarm_orchestrator.pages.flash import Flashed, flash
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Ticked, Typed, one_line, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.storage.tables.accounts import Role
from pqfarm_orchestrator.web.callers import SignedInAdmin
from pqfarm_orchestrator.web.context import PathId, Transaction

router = page_router("/people")


@router.get("")
def people_page(_: SignedInAdmin, page: Page, session: Transaction, path: Flashed) -> Response:
    return _show(page, session, None, new_link=path and page.link(path))


@router.post("/invitations")
def invite(
    admin: SignedInAdmin,
    page: Page,
    session: Transaction,
    note: Typed = "",
    role: Annotated[Role, Form()] = Role.MEMBER,
) -> Response:
    try:
        note = one_line(note, "a note of whom it is for")
    except CORRECTABLE as error:
        return _show(page, session, error)
    path = invitations.invite(session, role, note, admin.user_id)
    return flash(session, admin, "/people", path)


@router.post("/invitations/{invitation_id}/withdraw")
def withdraw(_: SignedInAdmin, invitation_id: PathId, session: Transaction) -> Response:
    invitations.withdraw(session, invitation_id)
    return see_other("/people")


@router.post("/{user_id}/password-link")
def make_password_link(admin: SignedInAdmin, user_id: PathId, session: Transaction) -> Response:
    user = people.get_user(session, user_id)
    path = invitations.invite_to_set_password(session, user, admin.user_id)
    return flash(session, admin, "/people", path)


@router.post("/{user_id}")
def change_account(
    admin: SignedInAdmin,
    user_id: PathId,
    session: Transaction,
    role: Annotated[Role | None, Form()] = None,
    disabled: Annotated[bool | None, Form()] = None,
) -> Response:
    """A button sends only what it names, since the rest of its page may be out of date."""
    if role is not None:
        people.set_role(session, admin, user_id, role)
    if disabled is not None:
        people.set_disabled(session, admin, user_id, disabled)
    return see_other("/people")


@router.post("/{user_id}/hardware")
def trust_with_hardware(
    _: SignedInAdmin, user_id: PathId, session: Transaction, trusted: Ticked = False
) -> Response:
    people.set_hardware(session, user_id, trusted)
    return see_other("/people")


def _show(page: Page, session: Session, error: Exception | None, **shown: object) -> Response:
    users, invited = people.list_users(session), invitations.list_invitations(session)
    return page.form("accounts/people.html", error, users=users, invitations=invited, **shown)
