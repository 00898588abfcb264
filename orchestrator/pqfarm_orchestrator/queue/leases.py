"""What an agent can do with a job that it has claimed. Each call is safe to repeat."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func
from sqlalchemy.orm import Session

from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import JobResult
from pqfarm.model.sources import SourceTree
from pqfarm.wire.leases import Artifacts, Heartbeat, HeartbeatReply, ResultReceipt
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.queue import lifecycle
from pqfarm_orchestrator.records.agreement import compared_with_other_targets
from pqfarm_orchestrator.records.artifacts import store_artifacts
from pqfarm_orchestrator.records.consistency import check_result
from pqfarm_orchestrator.records.logs import append_log
from pqfarm_orchestrator.records.sources import load_source
from pqfarm_orchestrator.refusals import Conflict, Forbidden
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow, Outcome
from pqfarm_orchestrator.storage.text import storable_model


@dataclass(frozen=True)
class Claim:
    job: JobRow
    attempt: AttemptRow

    @property
    def holds(self) -> bool:
        return self.attempt.outcome is None


def own_claim(session: Session, agent: Caller, job_id: int, fence: int) -> Claim:
    job = lifecycle.lock_job(session, job_id)
    attempt = session.get(AttemptRow, (job_id, fence))
    if attempt is None or attempt.board.token_id != agent.token_id:
        raise Forbidden(f"This agent has no claim {fence} on job {job_id}.")
    return Claim(job, attempt)


def read_source(session: Session, claim: Claim, source_hash: str) -> SourceTree:
    job = claim.job
    if source_hash not in (job.source_hash, job.reference_hash, job.baseline_hash):
        raise Forbidden(f"Job {claim.job.id} does not use those sources.")
    if not claim.holds:
        raise Conflict(f"The lease on job {claim.job.id} has ended.")
    return load_source(session, source_hash)


def renew(session: Session, claim: Claim, beat: Heartbeat, length: timedelta) -> HeartbeatReply:
    if claim.holds:
        append_log(session, claim.attempt, beat.log_offset, beat.log)
        claim.attempt.stages = {stage.value: ended.value for stage, ended in beat.stages.items()}
        claim.attempt.running_stage = beat.running_stage.value if beat.running_stage else None
        claim.attempt.expires_at = func.now() + length
    return HeartbeatReply(carry_on=claim.holds)


def keep_artifacts(session: Session, claim: Claim, artifacts: Artifacts) -> None:
    if claim.holds:
        store_artifacts(session, claim.job.id, artifacts)


def finish(session: Session, claim: Claim, result: JobResult) -> ResultReceipt:
    if claim.holds:
        check_result(JobSpec.model_validate(claim.job.spec), result)
        result = compared_with_other_targets(session, claim.job, storable_model(result))
        lifecycle.end_with_result(session, claim.job, claim.attempt, result)
    return ResultReceipt(accepted=claim.attempt.outcome in (Outcome.FINISHED, Outcome.ERROR))


def release(session: Session, claim: Claim) -> None:
    if claim.holds:
        lifecycle.end_released(session, claim.job, claim.attempt)
