"""Cycle counts, of operations whose answers are checked."""

from pqfarm.model.results import Effort, Source
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.bad_input import require_rejection
from pqfarm_agents.measurements.host_speed import time_on_host
from pqfarm_agents.measurements.stored_answers import check_against_fresh_seeds
from pqfarm_agents.measurements.timing import Timing
from pqfarm_agents.session.cases import fixed_cases, fresh_case
from pqfarm_agents.session.trial import Trial


def run_speed(trial: Trial) -> Timing:
    if trial.driver.target.source is Source.HOST:
        return time_on_host(trial)
    if trial.sole_exchange:
        return Timing.of([trial.sole_exchange])
    kind, allowance = trial.scheme.kind, trial.plan.speed
    with trial.start(Program.SPEED) as harness:
        # Answers to fixed seeds could be stored. This one is not counted, so that figures repeat.
        fresh = trial.checked_exchange(harness, fresh_case(kind))
        exchanges = [
            trial.checked_exchange(harness, case)
            for case in allowance.ration(fixed_cases(kind, "timed"), harness)
        ]
        if trial.spec.options.effort is not Effort.QUICK:
            check_against_fresh_seeds(trial, harness, exchanges)
            require_rejection(trial, harness, fresh)
    trial.log(f"Seeds timed: {len(exchanges)} of {allowance.exchanges}.")
    return Timing.of(exchanges)
