from sqlalchemy import func
from sqlalchemy.orm import Session

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.catalogue.targets import find_target
from pqfarm.catalogue.unknown_schemes import unknown_scheme
from pqfarm.model.errors import BadInput
from pqfarm.model.implementations import Implementation
from pqfarm.model.jobs import JobSpec
from pqfarm.model.references import OwnOrigin
from pqfarm.model.schemes import Scheme
from pqfarm.reports.builds import swept
from pqfarm.wire.submissions import (
    MAX_JOBS_PER_SUBMISSION,
    Submission,
    SubmissionRequest,
    SubmittedImplementation,
)
from pqfarm_orchestrator.identity.people import hardware_obstacle
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.queue.jobs import find_jobs
from pqfarm_orchestrator.queue.references import chosen_reference
from pqfarm_orchestrator.queue.turns import queue_jobs
from pqfarm_orchestrator.records.quotas import require_room
from pqfarm_orchestrator.records.sources import (
    keep_sources,
    load_recipe,
    note_submitted,
    store_source,
    uploaded_by,
)
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.jobs import NOT_NIGHTLY, JobRow, SubmissionRow

_Reference = tuple[Implementation | None, OwnOrigin | None]


def submit(session: Session, caller: Caller, request: SubmissionRequest) -> Submission:
    specs = fan_out(session, caller, request)
    all_bundled = all(named.source_hash is None for named in request.implementations)
    submission = SubmissionRow(
        owner_id=caller.user_id,
        licence=request.licence,
        credit=request.credit,
        published_at=func.now() if caller.is_admin and all_bundled else None,
    )
    session.add(submission)
    session.flush()
    queue_jobs(session, submission, specs, request.priority)
    note_submitted(session, caller.user_id, {spec.implementation.source_hash for spec in specs})
    return describe_submission(session, submission)


def describe_submission(session: Session, row: SubmissionRow) -> Submission:
    return Submission(
        id=row.id,
        owner=row.owner.name,
        licence=row.licence,
        credit=row.credit,
        created_at=row.created_at,
        published_at=row.published_at,
        jobs=tuple(find_jobs(session, (JobRow.submission_id == row.id) & NOT_NIGHTLY)),
    )


def fan_out(session: Session, caller: Caller, request: SubmissionRequest) -> list[JobSpec]:
    targets = [find_target(name).id for name in dict.fromkeys(request.targets)]
    wanted = list(dict.fromkeys(request.implementations))
    require_few_jobs(count := len(wanted) * len(targets))
    for target in targets:
        if obstacle := hardware_obstacle(session, caller.user_id, target):
            raise Forbidden(obstacle)
    require_room(session, caller, jobs=count)

    keep_sources(session)
    schemes = {named: _scheme_of(named) for named in wanted}
    for scheme in schemes.values():
        request.options.require_fit_for(scheme)
    by_id = {scheme.id: scheme for scheme in schemes.values()}
    references = {name: reference_of(session, scheme) for name, scheme in by_id.items()}
    if mixed := next((each.id for each in schemes.values() if each != by_id[each.id]), None):
        raise BadInput(f"{mixed} cannot be both a KEM and a signature scheme.")
    stored = {named: _resolve(session, caller, named) for named in wanted}
    own = {named: _own_reference(session, caller, named) for named in wanted}
    specs = [
        JobSpec(
            scheme=schemes[named],
            implementation=stored[named],
            reference=references[schemes[named].id],
            target=target,
            options=request.options,
        ).with_reference(*_first_of(references[schemes[named].id], own[named]))
        for named in wanted
        for target in targets
    ]
    if request.sweep:
        specs = [one for spec in specs for one in _each_build(session, spec)]
        require_few_jobs(len(specs))
        require_room(session, caller, jobs=len(specs))
    return specs


def require_few_jobs(jobs: int) -> None:
    if jobs > MAX_JOBS_PER_SUBMISSION:
        raise BadInput(f"That makes {jobs} jobs; the limit is {MAX_JOBS_PER_SUBMISSION}.")


def _each_build(session: Session, spec: JobSpec) -> list[JobSpec]:
    language = load_recipe(session, spec.implementation.source_hash).language
    builds = swept(spec.options, language, find_target(spec.target))
    return [spec.model_copy(update={"options": options}) for options in builds]


def _scheme_of(named: SubmittedImplementation) -> Scheme:
    if named.kind:
        return unknown_scheme(named.scheme, named.kind)
    return find_scheme(named.scheme).scheme


def reference_of(session: Session, scheme: Scheme) -> Implementation | None:
    if scheme.reference:
        return bundled_implementation(session, scheme.id, scheme.reference)
    return chosen_reference(session, scheme)


def bundled_implementation(session: Session, scheme_id: str, name: str) -> Implementation:
    """Bundled sources are stored too, so that the record outlives this release of them."""
    loaded = find_scheme(scheme_id).load(name)
    store_source(session, loaded.tree)
    return loaded.implementation


def _resolve(session: Session, caller: Caller, named: SubmittedImplementation) -> Implementation:
    if named.source_hash is None:
        return bundled_implementation(session, named.scheme, named.name)
    return _uploaded(session, caller, named.name, named.source_hash)


def _own_reference(session: Session, caller: Caller, named: SubmittedImplementation) -> _Reference:
    if (own := named.reference) is None:
        return None, None
    if own.source_hash == named.source_hash:
        raise BadInput(f"{named.scheme}/{named.name} cannot be its own reference.")
    return _uploaded(session, caller, own.name, own.source_hash), own.origin


def _first_of(the_farms: Implementation | None, own: _Reference) -> _Reference:
    return (the_farms, None) if the_farms else own


def _uploaded(session: Session, caller: Caller, name: str, source_hash: str) -> Implementation:
    if not uploaded_by(session, caller.user_id, source_hash):
        raise BadInput(f"You have no sources with the hash {source_hash}. Upload them first.")
    return Implementation(name=name, source_hash=source_hash)
