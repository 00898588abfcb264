"""A job's dealings with its reference, which may be submitted code like any other."""

from collections.abc import Callable

from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobSpec
from pqfarm.model.references import ReferenceOrigin, ReferenceRecord
from pqfarm.model.results import Finding, JobResult, KatCoverage, Verdict
from pqfarm.model.schemes import Sizes
from pqfarm_agents.build.c.api_header import SIZE_MACROS
from pqfarm_agents.session.context import Session


def submitted_name(spec: JobSpec) -> str | None:
    is_bundled = spec.reference_origin is ReferenceOrigin.BUNDLED
    return spec.reference.name if spec.reference and not is_bundled else None


def despite_a_broken_sibling(spec: JobSpec, run: Callable[[JobSpec], JobResult]) -> JobResult:
    """Nobody asked for a sibling, so it must not cost the job its verdict."""
    result = run(spec)
    is_lost = result.verdict is Verdict.ERROR and result.has_broken_reference
    if not (is_lost and spec.own_reference is ReferenceOrigin.SIBLING):
        return result
    warnings = (
        Finding(kind=FindingKind.REFERENCE_UNUSED, message=f"It ran unverified. {one.message}")
        for one in result.findings
        if one.kind is FindingKind.BROKEN_REFERENCE
    )
    alone = run(spec.with_reference(None))
    return alone.model_copy(
        update={"findings": (*alone.findings, *warnings), "inputs_hash": result.inputs_hash}
    )


def require_same_sizes(session: Session, ours: Sizes) -> None:
    if session.oracles.is_bundled or not session.verifier:
        return
    # A signature's size is only a bound. Some code has its own form of secret key, or none.
    has_own_key = session.own_randomness or session.only_verifies
    free = ("signature", "secret_key") if has_own_key else ("signature",)
    for name, macro in SIZE_MACROS.items():
        theirs, wanted = getattr(session.verifier.sizes, name), getattr(ours, name)
        if theirs != wanted and name not in free:
            raise session.oracles.fault(
                f"is of another scheme or version: its {macro} is {theirs}, and not {wanted}."
            )


def require_same_variant(session: Session, digest: str) -> None:
    """Two right implementations may draw their randomness in different ways."""
    ours, theirs = session.variant, session.oracle.gives if session.oracle else None
    if ours and theirs and digest == ours.first != theirs.first:
        raise session.oracles.fault(
            f"gives the published answers of {theirs.variant}, and not those of {ours.variant}."
        )


def reference_record(
    spec: JobSpec, session: Session | None, kat: KatCoverage | None
) -> ReferenceRecord | None:
    if spec.reference is None:
        return None
    used = session.oracles.used if session else []
    record = ReferenceRecord(
        **dict(spec.reference),
        origin=spec.reference_origin,
        own_answers=next((one.own_answers[-300:] for one in used if one.own_answers), None),
    )
    if not any(one.gives for one in used):
        return record
    # It agreed with each of the implementation's records.
    gave_all = kat is not None and kat.published == "all"
    return record.model_copy(update={"published": "all" if gave_all else "first"})
