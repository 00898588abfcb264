"""A job's annotated disassembly, alone or beside another job's."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Self

from fastapi import Query, Response
from sqlalchemy.orm import Session

from pqfarm.gate.links import BASE
from pqfarm.model.disassembly import DISASSEMBLY_FILE, Disassembly
from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import JobSpec
from pqfarm.model.operations import Operation
from pqfarm.reports.annotation import annotate, cycles_by_function, stall_changes
from pqfarm.reports.listings import ReadFile, aligned, listing, reasons
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.pages.forms import page_router
from pqfarm_orchestrator.pages.rendering import Page
from pqfarm_orchestrator.queue.jobs import visible_job
from pqfarm_orchestrator.records.artifacts import read_artifact
from pqfarm_orchestrator.records.commits import require_committed_sources
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.records.sources import load_file
from pqfarm_orchestrator.refusals import Forbidden, NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.web.context import PathId, Transaction

router = page_router("/jobs/{job_id}")
_MOST_UNCHANGED = 50


@dataclass(frozen=True)
class Disassembled:
    job: JobRow
    code: Disassembly

    @classmethod
    def load(cls, session: Session, viewer: Caller | None, job_id: int) -> Self:
        job = visible_job(session, viewer, job_id)
        try:
            content = read_artifact(session, job_id, DISASSEMBLY_FILE)
        except NotFound:
            raise NotFound(
                f"Job {job_id} has no disassembly. One is kept, as long as the programs are, of a "
                "pass on a virtual board that was neither a quick run nor too slow to run twice."
            ) from None
        return cls(job, Disassembly.from_reply(content))


@router.get("/disassembly")
def disassembly_page(
    page: Page,
    job_id: PathId,
    session: Transaction,
    operation: Operation | None = None,
    function: Annotated[str, Query(max_length=2_000)] = "",
    against: Annotated[str, Query(max_length=40)] = "",
) -> Response:
    head = Disassembled.load(session, page.viewer, job_id)
    operation = operation or next(iter(head.code.costs), None)
    if operation is None or operation not in head.code.costs:
        raise NotFound(f"Job {job_id} has no disassembly of {operation or 'any operation'}.")
    base, problem = None, None
    try:
        if other := _other_job(session, head.job, against):
            base = _comparable(Disassembled.load(session, page.viewer, other), head)
    except (BadInput, NotFound) as error:
        problem = str(error)
    functions = cycles_by_function(head.code, operation)
    before = cycles_by_function(base.code, operation) if base else {}
    if function and function not in functions | before:
        problem, function = f"No function named {function} ran in {operation}.", ""
    new = annotate(head.code, operation, function or None)
    old = annotate(base.code, operation, function or None) if base else None
    return page.render(
        "disassembly.html",
        head=head,
        base=base,
        against=against,
        trouble=problem,
        operation=operation,
        functions=functions | {name: 0 for name in before if name not in functions},
        before=before,
        new=new,
        old=old,
        changes=stall_changes(old, new) if old else {},
        rows=aligned(old, new) if old else listing(new, _sources(session, page.viewer, head.job)),
        reasons=reasons,
    )


def _comparable(base: Disassembled, head: Disassembled) -> Disassembled:
    if base.job.target != head.job.target:
        raise BadInput(f"Job {base.job.id} ran on another target, {base.job.target}.")
    return base


def _other_job(session: Session, job: JobRow, typed: str) -> int | None:
    named = typed.strip().lower().removeprefix("job").strip(" #")
    if named == BASE:
        return _base_that_ran(session, job)
    if named and not (named.isascii() and named.isdecimal() and int(named) < 2**31):
        raise BadInput(f"To compare, give a job's number or “{BASE}”, not “{typed}”.")
    return int(named) if named else None


def _base_that_ran(session: Session, head: JobRow) -> int:
    """A base whose programs were those of its own base was not run again."""
    job: JobRow | None = head
    for _ in range(_MOST_UNCHANGED):
        baseline = JobSpec.model_validate(job.spec).baseline if job else None
        if not (baseline and baseline.job_id):
            break
        result = load_results(session, [baseline.job_id]).get(baseline.job_id)
        if not (result and result.comparison and result.comparison.unchanged):
            return baseline.job_id
        job = session.get(JobRow, baseline.job_id)
    raise NotFound(f"No job of its own measured a base of job {head.id}.")


def _sources(session: Session, viewer: Caller | None, job: JobRow) -> ReadFile:
    try:
        require_committed_sources(session, viewer, job)
    except Forbidden:
        return lambda _: None
    return partial(load_file, session, job.source_hash)
