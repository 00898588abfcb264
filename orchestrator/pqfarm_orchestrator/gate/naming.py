"""Gives each path of a project one name, whatever the checkout's folder is called.

Steps, charts, entries and nights then know an implementation by its project and that name.
"""

import posixpath
from collections.abc import Iterator, Sequence
from itertools import count

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.gate.projects import GateRequest
from pqfarm.model.implementations import MAX_NAME, name_from_path
from pqfarm.wire.submissions import SubmittedImplementation
from pqfarm_orchestrator.records.commits import commit_jobs
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import (
    CommitRow,
    ProjectImplementationRow,
    ProjectRow,
)

_TOP = "."


def with_project_names(session: Session, project: ProjectRow, request: GateRequest) -> GateRequest:
    sent = (*request.head.implementations, *request.base)
    names = {one: _name(session, project, one, sent) for one in dict.fromkeys(sent)}

    def named(some: Sequence[SubmittedImplementation]) -> tuple[SubmittedImplementation, ...]:
        return tuple(one.model_copy(update={"name": names[one]}) for one in some)

    head = request.head.model_copy(update={"implementations": named(request.head.implementations)})
    return request.model_copy(update={"head": head, "base": named(request.base)})


def _name(
    session: Session,
    project: ProjectRow,
    one: SubmittedImplementation,
    sent: Sequence[SubmittedImplementation],
) -> str:
    if one.path is None or one.source_hash is None:
        return one.name
    path = posixpath.normpath(one.path)
    scope = {"project_id": project.id, "scheme": one.scheme}
    at_path = select(ProjectImplementationRow.name).filter_by(**scope, path=path)
    wanted = one.name
    if not one.name_is_stated:
        if known := session.scalar(at_path.filter_by(name_is_stated=False).order_by("name")):
            return known
        if path == _TOP:
            wanted = _name_without_a_path(session, project, one, sent) or project.name

    def claim(name: str) -> bool:
        row = scope | {"name": name, "path": path, "name_is_stated": one.name_is_stated}
        session.execute(insert(ProjectImplementationRow).values(row).on_conflict_do_nothing())
        return session.scalar(at_path.filter_by(name=name)) is not None

    longer = posixpath.normpath(f"{path}/{wanted}") if one.name_is_stated or path == _TOP else path
    return next(filter(claim, _candidates(wanted, name_from_path(longer) or wanted)))


def _candidates(wanted: str, longer: str) -> Iterator[str]:
    yield from (wanted, longer)
    yield from (f"{longer}-{number}"[-MAX_NAME:] for number in count(2))


def _name_without_a_path(
    session: Session,
    project: ProjectRow,
    top: SubmittedImplementation,
    sent: Sequence[SubmittedImplementation],
) -> str | None:
    """Commits that were sent without paths have the top folder under some clone's name."""
    claimed = select(ProjectImplementationRow.name).filter_by(
        project_id=project.id, scheme=top.scheme
    )
    alike = [one for one in sent if one.scheme == top.scheme]
    earlier = session.execute(
        commit_jobs(CommitRow.project_id == project.id, JobRow.scheme == top.scheme)
        .with_only_columns(JobRow.implementation, JobRow.source_hash)
        .where(JobRow.implementation.not_in(claimed))
        .where(JobRow.implementation.not_in([one.name for one in alike if one.path != top.path]))
        .order_by(JobRow.id.desc())
    ).all()
    names = {name for name, _ in earlier}
    hashes = {one.source_hash for one in alike if one.path == top.path}
    likely = (
        *(name for name, source_hash in earlier if source_hash in hashes),
        *(name for name in (top.name, project.name) if name in names),
        *(names if len(names) == 1 else ()),
    )
    return next(iter(likely), None)
