"""Takes an upload in. Where a build script must run, it waits for an agent, on a lease."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, or_, select
from sqlalchemy.orm import Session

from pqfarm.catalogue.targets import targets
from pqfarm.intake.inspection import has_builds_to_ask, inspect_upload
from pqfarm.intake.packing import unpacked
from pqfarm.model.errors import BadInput
from pqfarm.model.loaded import LoadedImplementation, Unusable
from pqfarm.model.results import Source
from pqfarm.wire.inspections import (
    FoundImplementation,
    Inspection,
    InspectionLease,
    InspectionOutcome,
    InspectionReport,
    InspectionRequest,
)
from pqfarm.wire.leases import BoardIdentity
from pqfarm.wire.submissions import JobState
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.queue.boards import IS_USABLE, note_presence, takes_work
from pqfarm_orchestrator.records.quotas import require_room
from pqfarm_orchestrator.records.sources import UNSUBMITTED_KEPT_FOR, accept_uploads
from pqfarm_orchestrator.refusals import NotFound, TooMany
from pqfarm_orchestrator.storage.tables.accounts import Role, Scope, TokenRow, UserRow
from pqfarm_orchestrator.storage.tables.boards import BoardRow
from pqfarm_orchestrator.storage.tables.inspections import InspectionRow
from pqfarm_orchestrator.storage.text import storable_model

_MOST_TRIES = 3
_MOST_UNFINISHED = 3
_PATIENCE = timedelta(hours=1)
_NO_AGENT = (
    "No agent of a host or a virtual board is at work, and only one of those may run a build."
)

_IS_OPEN: ColumnElement[bool] = InspectionRow.outcome.is_(None)
_IS_FREE = or_(InspectionRow.expires_at.is_(None), InspectionRow.expires_at < func.now())
_IS_WAITING = _IS_OPEN & _IS_FREE & (InspectionRow.fence < _MOST_TRIES)


def start(session: Session, caller: Caller, request: InspectionRequest) -> InspectionRow:
    upload = unpacked(request)
    stated = request.model_dump(mode="json", exclude={"archive"})
    row = InspectionRow(owner_id=caller.user_id, request=stated)
    if has_builds_to_ask(upload):
        require_room(session, caller, size=len(request.archive))
        unfinished = select(func.count()).where(_IS_OPEN, InspectionRow.owner_id == caller.user_id)
        if not caller.is_admin and session.scalars(unfinished).one() >= _MOST_UNFINISHED:
            raise TooMany(
                f"You have {_MOST_UNFINISHED} uploads waiting for an agent. Wait for one."
            )
        row.archive = request.archive
    else:
        intake = inspect_upload(upload, request.scheme, request.hints)
        _keep(session, caller, row, intake.implementations, intake.unusable)
    session.add(row)
    session.flush()
    return row


def own_inspection(session: Session, caller: Caller, inspection_id: int) -> InspectionRow:
    row = session.get(InspectionRow, inspection_id)
    if row is None or row.owner_id != caller.user_id:
        raise NotFound(f"You have no upload {inspection_id}. One is kept for a day.")
    return row


def newest_of(session: Session, caller: Caller) -> int | None:
    return session.scalar(select(func.max(InspectionRow.id)).filter_by(owner_id=caller.user_id))


def describe(session: Session, row: InspectionRow) -> Inspection:
    is_free = session.scalars(select(_IS_FREE).where(InspectionRow.id == row.id)).one()
    state = JobState.DONE if row.outcome else JobState.QUEUED if is_free else JobState.RUNNING
    is_stranded = state is JobState.QUEUED and not _able_targets(session)
    return Inspection(
        **dict(InspectionOutcome.model_validate(row.outcome or {})),
        id=row.id,
        name=row.request["name"],
        state=state,
        agent=row.board.name if row.board else None,
        obstacle=_NO_AGENT if is_stranded else None,
        log=row.log,
    )


def targets_to_wake(session: Session) -> list[str]:
    is_needed = session.scalar(select(InspectionRow.id).where(_IS_WAITING).limit(1))
    return _able_targets(session) if is_needed else []


def claim(
    session: Session, agent: Caller, identity: BoardIdentity, length: timedelta
) -> InspectionLease | None:
    """An agent that is limited to some targets may see only the code of their jobs."""
    board = note_presence(session, agent, identity, length)
    if (
        agent.targets is not None
        or board.target not in _without_hardware()
        or not takes_work(board)
    ):
        return None
    oldest = select(InspectionRow).where(_IS_WAITING).order_by(InspectionRow.id).limit(1)
    if not (row := session.scalar(oldest.with_for_update(skip_locked=True))):
        return None
    row.board_id, row.fence, row.expires_at = board.id, row.fence + 1, func.now() + length
    request = InspectionRequest(**row.request, archive=row.archive)
    return InspectionLease(
        id=row.id, fence=row.fence, seconds=length.total_seconds(), request=request
    )


def held(session: Session, agent: Caller, inspection_id: int, fence: int) -> InspectionRow | None:
    """None once it has ended, or another agent has it."""
    own = select(InspectionRow).filter_by(id=inspection_id, fence=fence).where(_IS_OPEN)
    row = session.scalar(own.with_for_update())
    return row if row and row.board and row.board.token_id == agent.token_id else None


def renew(row: InspectionRow, log: str, length: timedelta) -> None:
    row.log, row.expires_at = log, func.now() + length


def finish(session: Session, row: InspectionRow, report: InspectionReport) -> None:
    row.log = report.log
    if report.is_farms_fault and row.fence < _MOST_TRIES:
        row.expires_at = None
    elif report.problem is not None:
        _end(row, InspectionOutcome(problem=report.problem, is_farms_fault=report.is_farms_fault))
    else:
        user = session.get_one(UserRow, row.owner_id)
        owner = Caller(user.name, Scope.ADMIN if user.role is Role.ADMIN else Scope.SUBMIT, user.id)
        try:
            _keep(session, owner, row, report.loaded(), report.unusable)
        except (BadInput, TooMany) as refusal:
            _end(row, InspectionOutcome(problem=str(refusal)))


def give_up_on_the_stranded(session: Session) -> None:
    is_spent = InspectionRow.fence >= _MOST_TRIES
    is_old = InspectionRow.created_at < func.now() - _PATIENCE
    stranded = select(InspectionRow).where(_IS_OPEN, _IS_FREE, is_spent | is_old)
    for row in session.scalars(stranded.with_for_update(skip_locked=True)):
        cause = "Its agent was lost each time" if row.fence else "No agent took it within an hour"
        _end(row, InspectionOutcome(problem=f"{cause}. Send it again.", is_farms_fault=True))


def forget_old_inspections(session: Session) -> None:
    is_old = InspectionRow.created_at < func.now() - UNSUBMITTED_KEPT_FOR
    session.execute(delete(InspectionRow).where(is_old))


def _keep(
    session: Session,
    owner: Caller,
    row: InspectionRow,
    found: Sequence[LoadedImplementation],
    unusable: Sequence[Unusable],
) -> None:
    described = tuple(map(FoundImplementation.of, found))
    accept_uploads(session, owner, [one.tree for one in found])
    row.held_sources = [one.source_hash for one in described]
    _end(row, InspectionOutcome(implementations=described, unusable=tuple(unusable)))


def _end(row: InspectionRow, outcome: InspectionOutcome) -> None:
    row.outcome, row.archive = storable_model(outcome).model_dump(mode="json"), None


def _without_hardware() -> list[str]:
    """A physical board's host may be small, and of another architecture."""
    return [one.id for one in targets().values() if one.source is not Source.SILICON]


def _able_targets(session: Session) -> list[str]:
    able = (
        select(BoardRow.target)
        .join(TokenRow, TokenRow.id == BoardRow.token_id)
        .where(IS_USABLE, BoardRow.target.in_(_without_hardware()), TokenRow.targets.is_(None))
    )
    return list(session.scalars(able.distinct()))
