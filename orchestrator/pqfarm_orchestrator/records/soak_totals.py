"""How many exchanges the farm's own jobs have tried on each program, over all nights."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.catalogue.targets import targets, virtual_twin
from pqfarm.model.epoch import EPOCH
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import JobResult, Verdict
from pqfarm.reports.units import in_words
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.nights import SoakTotalRow
from pqfarm_orchestrator.storage.tables.results import ResultRow

_WRONG = (FindingKind.WRONG_ANSWER, FindingKind.ROUND_TRIP)
_REST = timedelta(hours=1)


class Soaked(NamedTuple):
    """What decides a program. A physical board runs the very image of its twin."""

    source_hash: str
    scheme: str
    target: str
    build: str
    epoch: int

    @classmethod
    def of(cls, source_hash: str, scheme: str, target: str, build: str, epoch: int) -> "Soaked":
        twin = virtual_twin(targets()[target]) if target in targets() else None
        return cls(source_hash, scheme, twin.id if twin else target, build, epoch)


@dataclass(frozen=True)
class RunningTotal:
    exchanges: int
    wrong: int

    def __str__(self) -> str:
        exchanges = "1 exchange" if self.exchanges == 1 else f"{in_words(self.exchanges)} exchanges"
        return f"{exchanges}, {f'{self.wrong:,}' if self.wrong else 'none'} wrong"


def count_soak(session: Session, row: ResultRow, result: JobResult) -> None:
    """People's jobs are left out, as they may be private."""
    job = session.get_one(JobRow, row.job_id)
    if not job.nightly:
        return
    program = _soaked(job, result.platform.epoch if result.platform else EPOCH)
    problems = (one for one in result.findings if not one.is_warning)
    wrong = result.verdict is Verdict.FAIL and any(
        one.seed or one.kind in _WRONG for one in problems
    )
    counts = {"fresh": _fresh(result), "wrong": int(wrong)}
    if any(counts.values()):
        sums = {name: getattr(SoakTotalRow, name) + count for name, count in counts.items()}
        _write(session, program, counts, sums)
    elif job.read_spec().only_soak:  # Or a job that gets nowhere would be queued without end.
        note_turn(session, program, _REST)


def note_turn(session: Session, program: Soaked, wait: timedelta = timedelta()) -> None:
    turn = {"next_turn_at": func.now() + wait}
    _write(session, program, turn, turn)


def by_turn(session: Session, programs: Collection[Soaked]) -> list[Soaked]:
    """Those that are not resting: first any that never had a turn, then the longest to wait."""
    key = [getattr(SoakTotalRow, name) for name in Soaked._fields]
    hashes = {program.source_hash for program in programs}
    rows = session.execute(
        select(SoakTotalRow.next_turn_at <= func.now(), *key)
        .where(SoakTotalRow.source_hash.in_(hashes), SoakTotalRow.next_turn_at.is_not(None))
        .order_by(SoakTotalRow.next_turn_at)
    )
    is_due = {Soaked(*program): due for due, *program in rows}
    new = [program for program in programs if program not in is_due]
    return new + [program for program, due in is_due.items() if due and program in programs]


def running_total(session: Session, job: JobRow, result: JobResult) -> RunningTotal | None:
    """That job's own exchanges, and the fresh ones of the nights. Fixed seeds count once."""
    if not (result.tested and result.platform):
        return None
    nights = session.get(SoakTotalRow, _soaked(job, result.platform.epoch)._asdict())
    own = result.tested.exchanges - (_fresh(result) if job.nightly and nights else 0)
    return RunningTotal(own + nights.fresh, nights.wrong) if nights else RunningTotal(own, 0)


def _soaked(job: JobRow, epoch: int) -> Soaked:
    return Soaked.of(job.source_hash, job.scheme, job.target, job.read_spec().options.build, epoch)


def _fresh(result: JobResult) -> int:
    return sum(report.fresh for report in result.vectors)


def _write(
    session: Session, program: Soaked, new: Mapping[str, Any], old: Mapping[str, Any]
) -> None:
    adding = insert(SoakTotalRow).values(**program._asdict(), **new)
    session.execute(adding.on_conflict_do_update(index_elements=Soaked._fields, set_=dict(old)))
