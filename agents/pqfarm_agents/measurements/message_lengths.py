"""Signing and verifying, timed over messages of several lengths."""

import hashlib
from dataclasses import replace

from pqfarm.model.operations import Operation
from pqfarm.model.results import MessageTiming, Source
from pqfarm.model.schemes import Kind
from pqfarm.model.statistics import summarise
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.builder import Build, build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.measurements.turns import repeats_after
from pqfarm_agents.session.cases import Case, fixed_cases, fresh_cases
from pqfarm_agents.session.trial import Trial


def time_messages(trial: Trial) -> list[MessageTiming]:
    lengths = sorted(set(trial.spec.options.message_lengths))
    if not lengths or trial.scheme.kind is not Kind.SIGNATURE:
        return []
    roomy, driver = trial.for_messages_of(lengths[-1]), trial.driver
    adaptation = Adaptation(programs=(Program.SPEED,)).for_messages_of(lengths[-1])
    built = build(
        trial.scheme, trial.tree, driver.target, trial.spec.options, driver.sandbox, adaptation
    )
    return [_timed(roomy, built, length) for length in lengths]


def _timed(trial: Trial, built: Build, length: int) -> MessageTiming:
    """In a program of its own, so that the peak memory is this length's."""
    on_host = trial.driver.target.source is Source.HOST
    seeds = fresh_cases(Kind.SIGNATURE) if on_host else fixed_cases(Kind.SIGNATURE, "timed")
    cases = (_with_message(case, length) for case in seeds)
    with trial.start(Program.SPEED, built) as harness:
        repeats = (
            repeats_after(trial, trial.checked_exchange(harness, next(cases))) if on_host else 1
        )
        exchanges = [
            trial.checked_exchange(harness, case, repeats)
            for case in trial.plan.speed.ration(cases, harness)
        ]
        peak = harness.peak_memory_bytes()
    sign, verify = (
        summarise([count for one in exchanges for count in one.calls[operation].cycles])
        for operation in (Operation.SIGN, Operation.VERIFY)
    )
    trial.log(f"Messages of {length:,} bytes timed: {len(exchanges)}.")
    return MessageTiming(message_bytes=length, sign=sign, verify=verify, peak_memory_bytes=peak)


def _with_message(case: Case, length: int) -> Case:
    message = hashlib.shake_256(case.seed).digest(length)
    label = f"the timing of a message of {length:,} bytes"
    return replace(case, label=label, message=message, replay_seed=None)
