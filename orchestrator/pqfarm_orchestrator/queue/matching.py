"""Which job a free board gets."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqfarm.catalogue.targets import find_target
from pqfarm_orchestrator.queue.boards import IS_USABLE
from pqfarm_orchestrator.queue.lifecycle import USE_UP_A_TRY
from pqfarm_orchestrator.queue.turns import IS_QUEUED, URGENCY
from pqfarm_orchestrator.records.sources import load_recipe
from pqfarm_orchestrator.storage.tables.boards import BoardRow
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow


def lock_next_job(session: Session, board: BoardRow) -> JobRow | None:
    """The most urgent, unless it is better left to another board that is there to try it."""
    better_equipped = _better_equipped(session, board)
    passed_over: list[int] = []
    while job := session.scalar(
        select(JobRow)
        .where(IS_QUEUED, JobRow.target == board.target, JobRow.id.not_in(passed_over))
        .order_by(*URGENCY)
        .limit(1)
        .with_for_update(skip_locked=True)
    ):
        if not (
            _needs_another_cpu(session, job, board, better_equipped)
            or _is_for_another(session, job, board)
        ):
            return job
        passed_over.append(job.id)
    return None


def _better_equipped(session: Session, board: BoardRow) -> list[set[str]]:
    """The CPU features of each usable board that has some which this one lacks."""
    others = select(BoardRow.cpu_flags).where(IS_USABLE, BoardRow.target == board.target)
    return [set(flags) for flags in session.scalars(others) if set(flags) - set(board.cpu_flags)]


def _needs_another_cpu(
    session: Session, job: JobRow, board: BoardRow, others: list[set[str]]
) -> bool:
    """Where no board can run a job, any may take it, and skips it with the reason."""
    if not others:
        return False
    names = find_target(job.target).toolchain.architecture, job.target
    needed = set(load_recipe(session, job.source_hash).compilation_for(*names).cpu_flags)
    return not needed <= set(board.cpu_flags) and any(needed <= flags for flags in others)


def _is_for_another(session: Session, job: JobRow, board: BoardRow) -> bool:
    tried_on = session.scalars(
        select(AttemptRow.board_id).where(
            AttemptRow.job_id == job.id, AttemptRow.outcome.in_(USE_UP_A_TRY)
        )
    ).all()
    if board.id not in tried_on:
        return False
    others = select(BoardRow.id).where(
        IS_USABLE, BoardRow.target == job.target, BoardRow.id.not_in(tried_on)
    )
    return session.scalar(others.limit(1)) is not None
