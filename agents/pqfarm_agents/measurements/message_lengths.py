"""Signing and verifying, timed over messages of several lengths."""

from dataclasses import replace

from pqfarm.model.operations import Operation
from pqfarm.model.results import MessageTiming, Source, Stage
from pqfarm.model.schemes import Kind
from pqfarm.model.statistics import summarise
from pqfarm_agents.build.adaptation import USUAL_ROOM, Adaptation
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.measurements.message_in_flash import timed_in_flash
from pqfarm_agents.measurements.turns import repeats_after
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import fixed_cases, fresh_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Timing
from pqfarm_agents.system.outcomes import Skipped, StackOverflow

_LONG_BYTES = 100_000
_LONG_RUNS = 5
"""Hashing then takes most of the time, and is the same on every seed."""


def _measure(context: Context) -> list[MessageTiming]:
    lengths = sorted(set(context.spec.options.message_lengths))
    roomy = replace(context, oracles=replace(context.oracles, longest_message=lengths[-1]))
    timings, built = list[MessageTiming](), None
    for length in reversed(lengths):
        runs = (
            context.budget.runs if length <= _LONG_BYTES else min(context.budget.runs, _LONG_RUNS)
        )
        rationed = replace(roomy, budget=replace(context.budget, runs=runs))
        try:
            adaptation = Adaptation(programs=(Program.SPEED,)).for_messages_of(length)
            built = built or context.rebuild(adaptation)
            timings.append(_timed(rationed, built, length))
        except (Skipped, StackOverflow):
            if not context.target.firmware or length <= USUAL_ROOM:
                raise
            built = None
            timings.append(timed_in_flash(rationed, length))
    return timings[::-1]


def _timed(context: Context, built: Build, length: int) -> MessageTiming:
    """In a program of its own, so that the peak memory is this length's."""
    on_host = context.target.source is Source.HOST
    seeds = fresh_cases(Kind.SIGNATURE) if on_host else fixed_cases(Kind.SIGNATURE, "timed")
    cases, repeats = (case.with_message("timing", case.seed, length) for case in seeds), 1
    with context.start(Program.SPEED, built) as harness:
        if on_host:
            repeats = repeats_after(context, context.checked_exchange(harness, next(cases)))
        rationed = context.budget.ration(cases, harness)
        timing = Timing([context.checked_exchange(harness, case, repeats) for case in rationed])
        peak = harness.peak_memory_bytes()
    sign = None if context.only_verifies else summarise(timing.samples(Operation.SIGN))
    verify = summarise(timing.samples(Operation.VERIFY))
    context.log(f"Messages of {length:,} bytes timed: {len(timing.exchanges)}.")
    return MessageTiming(message_bytes=length, sign=sign, verify=verify, peak_memory_bytes=peak)


def _applies(context: Context) -> bool:
    return context.kind is Kind.SIGNATURE and bool(context.spec.options.message_lengths)


ENTRY = RegistryEntry(Stage.SPEED, _measure, _applies, budgets.SPEED)
