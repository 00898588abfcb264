"""Firmware can ruin a chip, so only some people's code reaches a physical board."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from pqfarm.catalogue.targets import find_target
from pqfarm.model.results import Source
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.accounts import Role, UserRow


def hardware_obstacle(session: Session, user_id: int | None, target: str) -> str | None:
    if find_target(target).source is not Source.SILICON:
        return None
    user = session.get_one(UserRow, user_id)
    if user.disabled_at is None and (user.hardware or user.role is Role.ADMIN):
        return None
    return (
        f"{target} is a physical board, and {user.name} is not trusted with hardware. "
        "Ask an admin, or use its virtual twin."
    )


def require_trust(session: Session, user_id: int | None, targets: Iterable[str]) -> None:
    for target in targets:
        if obstacle := hardware_obstacle(session, user_id, target):
            raise Forbidden(obstacle)
