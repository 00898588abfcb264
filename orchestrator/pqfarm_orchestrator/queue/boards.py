"""Which boards can be given work."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from pqfarm.wire.lab import Health
from pqfarm_orchestrator.storage.tables.boards import BoardRow

_SERVICEABLE = (Health.GOOD, Health.UNKNOWN)  # A check takes seconds, and mostly passes.

IS_ONLINE: ColumnElement[bool] = BoardRow.online_until > func.now()
IS_USABLE: ColumnElement[bool] = (
    IS_ONLINE & BoardRow.drained_at.is_(None) & BoardRow.health.in_(_SERVICEABLE)
)


def takes_work(board: BoardRow) -> bool:
    return board.drained_at is None and board.health in _SERVICEABLE


def boards_by_target(session: Session) -> dict[str, int]:
    counts = select(BoardRow.target, func.count()).where(IS_USABLE).group_by(BoardRow.target)
    return dict(session.execute(counts.order_by(BoardRow.target)).all())


def obstacles(session: Session, targets: Collection[str]) -> dict[str, str]:
    """For each target that has no usable board, a sentence that says why."""
    if not targets:
        return {}
    boards = session.execute(
        select(BoardRow.target, IS_ONLINE, BoardRow.drained_at.is_not(None), BoardRow.health).where(
            BoardRow.target.in_(targets), BoardRow.retired_at.is_(None)
        )
    )
    conditions: dict[str, list[str]] = {target: [] for target in targets}
    for target, online, drained, health in boards:
        conditions[target].append("offline" if not online else "drained" if drained else health)
    return {
        target: _describe(target, found)
        for target, found in conditions.items()
        if not set(found) & set(_SERVICEABLE)
    }


def _describe(target: str, conditions: list[str]) -> str:
    if not conditions:
        return f"This farm has no board of that target yet ({target})."
    counted = ", ".join(f"{conditions.count(one)} {one}" for one in sorted(set(conditions)))
    return f"This farm has no healthy board of {target}: {counted}."
