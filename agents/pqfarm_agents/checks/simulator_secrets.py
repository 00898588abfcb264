"""Has a virtual board follow secrets through one exchange, in the binary that is timed."""

from collections.abc import Iterable, Mapping

from pqfarm.catalogue.targets import virtual_twin
from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Secrecy
from pqfarm_agents.build.binaries.locations import Location
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.secret_uses import Trace, Use, public_values
from pqfarm_agents.drivers.events import SecretUse
from pqfarm_agents.drivers.watch import Secrets, Watch
from pqfarm_agents.session.bad_cases import BadCase
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import run_exchange

_SHORTEST_PUBLIC_VALUE = 8
"""A shorter one would turn up by chance."""


def trace_on_virtual_board(
    context: Context, secrecy: Secrecy, bad: Iterable[BadCase]
) -> Trace | None:
    if (twin := virtual_twin(context.target)) is None:
        return None
    values = [
        one for one in public_values(secrecy, context.first) if len(one) >= _SHORTEST_PUBLIC_VALUE
    ]
    watch = Watch(Secrets(secrecy.secret_key, values))
    with context.simulate(Program.SPEED, twin, watch) as harness:
        calls = list(run_exchange(harness, context.first.case).calls.items())
        for case in bad:
            harness.load(case.values)
            calls += [(Operation.DECAPS, harness.call(Operation.DECAPS, given=case.description))]
    traces = [(operation, call.seen.secrets) for operation, call in calls if call.seen.secrets]
    assert len(traces) == len(calls), "The simulator traces every call once it is given secrets."
    uses = [(operation, use) for operation, trace in traces for use in trace.uses]
    addresses = (address for _, use in uses for address in (use.pc, *use.callers))
    places = harness.locator.locate_all(addresses)
    found = zip(*(trace.public_values_found for _, trace in traces), strict=True)
    return Trace(
        uses=[_located(operation, use, places) for operation, use in uses],
        declassifies=any(trace.declassifies for _, trace in traces),
        public_values_found=sum(map(any, found)),
    )


def _located(operation: Operation, use: SecretUse, places: Mapping[int, list[Location]]) -> Use:
    within = None
    for place in (one for address in (use.pc, *use.callers) for one in places[address]):
        if place.in_implementation:
            return Use(operation, use.kind, place, within)
        within = place.function
    return Use(operation, use.kind, next(iter(places[use.pc]), None))
