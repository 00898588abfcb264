"""Exchanges on seeds: those that a job names, and the soak's fresh ones."""

from collections.abc import Iterable

from pqfarm.model.results import Finding
from pqfarm.model.vectors import VectorReport
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.allowances import checks_for
from pqfarm_agents.session.cases import fresh_cases, seeded_case
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.exchanges import problem_in, run_exchange
from pqfarm_agents.session.trial import Trial


def run_seeds(
    trial: Trial, harness: Harness, name: str, seeds: Iterable[str]
) -> tuple[VectorReport, list[Finding]]:
    """Goes on after a wrong answer, so that every seed has its digests."""
    digests, findings = {}, []
    for seed in dict.fromkeys(seeds):
        case = seeded_case(trial.scheme.kind, bytes.fromhex(seed))
        expected = trial.expected(case)
        exchange = run_exchange(harness, case, expected)
        digests[seed] = {
            buffer.name.lower(): output.digest.hex() for buffer, output in exchange.outputs.items()
        }
        if problem := problem_in(exchange, expected):
            findings.append(problem)
    return VectorReport(
        name=name, ran=len(digests), failed=len(findings), digests=digests
    ), findings


def soak(trial: Trial) -> None:
    kind = trial.scheme.kind
    if (allowance := checks_for(trial.spec.options.effort, kind).soak) is None:
        return
    done = 0
    try:
        with trial.start(Program.KAT) as harness:
            for case in allowance.ration(fresh_cases(kind), harness):
                done += 1
                trial.checked_exchange(harness, case)
    finally:
        trial.log(f"Soak: {done:,} exchanges on fresh seeds, of {allowance.exchanges:,}.")
    trial.vector_reports.append(VectorReport(name="soak", ran=done))
