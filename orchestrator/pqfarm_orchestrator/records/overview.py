"""The recent jobs that a viewer may see. It reads few rows, however long the record."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Text, select
from sqlalchemy.dialects.postgresql import JSONB, array
from sqlalchemy.orm import Session, defer, selectinload

from pqfarm.model.operations import Operation
from pqfarm.model.results import CANCELLED, JobResult, Source, Verdict
from pqfarm.model.schemes import Kind, natural_order
from pqfarm.reports.table import Figures, Row
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import visible_to
from pqfarm_orchestrator.records.reproducing import bundled_hash
from pqfarm_orchestrator.records.results import cancelled_among, load_results
from pqfarm_orchestrator.storage.tables.accounts import UserRow
from pqfarm_orchestrator.storage.tables.jobs import NOT_NIGHTLY, JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.results import PlatformRow, ResultRow

JOBS_PER_PAGE = 200
_BULKY = ("operations", "comparison", "findings", "vectors", "messages", "functions")


@dataclass(frozen=True)
class PlatformTable:
    platform: PlatformRow
    kind: Kind
    entries: list[tuple[ResultRow, Row]]


@dataclass(frozen=True)
class Overview:
    tables: list[PlatformTable]
    authors: dict[int, str | None]
    """By job. None for a bundled implementation."""
    without_figures: list[tuple[JobRow, str]]
    """Each with its verdict, or its state until it has one."""
    older_than: int | None


def overview(session: Session, viewer: Caller | None, before: int | None) -> Overview:
    newest = (
        select(JobRow, ResultRow, UserRow.name)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .join(UserRow, UserRow.id == SubmissionRow.owner_id)
        .where(visible_to(viewer), NOT_NIGHTLY)
        .outerjoin(ResultRow, ResultRow.job_id == JobRow.id)
        .options(defer(JobRow.spec))
        .options(selectinload(ResultRow.platform), selectinload(ResultRow.measurements))
        .order_by(JobRow.id.desc())
        .limit(JOBS_PER_PAGE + 1)
    )
    found = session.execute(newest.where(JobRow.id < before) if before else newest).all()
    passed: dict[tuple[object, ...], ResultRow] = {}
    authors: dict[int, str | None] = {}
    others: list[tuple[JobRow, str]] = []
    for job, result, author in found[:JOBS_PER_PAGE]:
        if result and result.verdict is Verdict.PASS:
            is_bundled = bundled_hash(job.scheme, job.implementation) == job.source_hash
            authors[job.id] = None if is_bundled else author
            passed.setdefault((authors[job.id], *_inputs(result)), result)
        else:
            others.append((job, result.verdict if result else job.state))
    errors = [job.id for job, status in others if status == Verdict.ERROR]
    cancelled = cancelled_among(session, errors)
    others = [(job, CANCELLED if job.id in cancelled else status) for job, status in others]
    older_than = found[JOBS_PER_PAGE - 1][0].id if len(found) > JOBS_PER_PAGE else None
    latest = list(passed.values())
    return Overview(_tabulate(latest, _rows(session, latest)), authors, others, older_than)


def _inputs(result: ResultRow) -> tuple[object, ...]:
    """A rerun has the same."""
    sources = result.scheme, result.implementation, result.source_hash
    return *sources, result.platform_id, result.effort, result.compiler, *(result.flags or ())


def _rows(session: Session, results: list[ResultRow]) -> dict[int, Row]:
    """By job, with no more than the page shows. It leaves the samples and profiles unread."""
    timed = {one.job_id: one for one in results if one.measurements}
    untimed = load_results(session, [one.job_id for one in results if not one.measurements])
    rows = {job_id: Row.of(result) for job_id, result in untimed.items()}
    summary = ResultRow.document.op("-", return_type=JSONB)(array(_BULKY, type_=Text))
    for job_id, document in session.execute(
        select(ResultRow.job_id, summary).where(ResultRow.job_id.in_(timed))
    ):
        figures = {
            one.operation: Figures(median=one.median, stack_bytes=one.stack_bytes)
            for one in timed[job_id].measurements
        }
        kind = Kind.KEM if Operation.ENCAPS in figures else Kind.SIGNATURE
        row = Row.of(JobResult.model_validate(document))
        rows[job_id] = row.model_copy(update={"operations": figures, "kind": kind})
    return rows


def _tabulate(results: list[ResultRow], rows: dict[int, Row]) -> list[PlatformTable]:
    """One table for each platform and kind of scheme."""
    groups: dict[tuple[PlatformRow, Kind], list[tuple[ResultRow, Row]]] = defaultdict(list)
    for result in sorted(results, key=_by_name):
        if result.platform and (row := rows.get(result.job_id)):
            groups[result.platform, row.kind].append((result, row))
    tables = [PlatformTable(*key, entries) for key, entries in groups.items()]
    return sorted(tables, key=_by_origin)


def _by_name(result: ResultRow) -> tuple[str, str]:
    return natural_order(result.scheme), result.implementation


def _by_origin(table: PlatformTable) -> tuple[int, str, int, Kind]:
    platform = table.platform
    return list(Source).index(platform.source), platform.target, -platform.id, table.kind
