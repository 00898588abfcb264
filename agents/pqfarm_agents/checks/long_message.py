"""A message whose length does not fit 16 bits, signed and opened apart and in place."""

from pqfarm.model.results import Finding, Stage, Tested
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.adaptation import USUAL_ROOM, Adaptation
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import problems_in, run_exchange
from pqfarm_agents.session.placed import can_be_placed, problems_in_place
from pqfarm_agents.system.outcomes import Skipped, StackOverflow

_PAST_16_BITS = 2**16 + 301
_COPIES = 3
"""The message, the signed message and the opened message."""


def _length(context: Context) -> int:
    """A small board gets one that is just longer than a signature, to overlap itself in place."""
    firmware, signature = context.target.firmware, context.harness.hello.sizes.signature or 0
    if firmware and firmware.ram.bytes < _COPIES * (_PAST_16_BITS + signature):
        return signature + 301
    return _PAST_16_BITS


def _check(context: Context) -> list[Finding] | list[Tested]:
    if (length := _length(context)) <= USUAL_ROOM:
        return []
    case = context.first.case.with_message("test", b"long", length)
    expected = None
    if context.oracle and not context.own_randomness:
        expected = context.oracle.extended((), length).answers(case)
    roomy = Adaptation(programs=(Program.TEST,)).for_messages_of(length)
    try:
        with context.start_aside(Program.TEST, context.rebuild(roomy)) as harness:
            apart = run_exchange(harness, case, expected or {})
            problems = problems_in(apart, expected)
            if context.verifier and not (problems or expected):
                context.verifier.extended((), length).require_sound(apart)
            problems = problems or problems_in_place(context, harness, case, apart.values)
    except (Skipped, StackOverflow):
        context.log(f"There is no room for a message of {length:,} bytes.")
        return []
    context.log(f"The longest message: {length:,} bytes.")
    return problems or [Tested(exchanges=2)]


def _applies(context: Context) -> bool:
    return context.kind is Kind.SIGNATURE and can_be_placed(context)


ENTRY = RegistryEntry(Stage.TEST, _check, _applies, budgets.ONE_MORE_EXCHANGE, only_if_passing=True)
