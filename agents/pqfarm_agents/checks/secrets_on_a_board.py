"""Follows secrets through the timed image, on a virtual board."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pqfarm.catalogue.targets import Target, virtual_twin
from pqfarm.model.operations import Operation
from pqfarm.model.profiles import LONGEST_NAME
from pqfarm.model.residue import MOST_RESIDUES, MemoryKind, Residue
from pqfarm.model.schemes import Secrecy
from pqfarm_agents.build.binaries.layout import SymbolMap, layout_of
from pqfarm_agents.build.binaries.locations import Location, Locator
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.secret_traces import Trace, Use, lone_calls, public_values
from pqfarm_agents.drivers.events import SecretTrace, SecretUse
from pqfarm_agents.drivers.watch import FollowedInPart, Secrets, Watch
from pqfarm_agents.session.bad_cases import BadCase
from pqfarm_agents.session.client import Call
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import run_exchange

_SHORTEST_PUBLIC_VALUE = 8
"""A shorter one would turn up by chance."""

_Traced = tuple[Operation, SecretTrace]
_Places = Mapping[int, list[Location]]


def trace_on_virtual_board(
    context: Context, secrecy: Secrecy, bad: Iterable[BadCase], is_bounded: bool
) -> Trace | None:
    if (twin := virtual_twin(context.target)) is None:
        return None
    values = public_values(secrecy, context.first)
    findable = [one for one in values if len(one) >= _SHORTEST_PUBLIC_VALUE]
    follow = _in_part if is_bounded else _whole
    traces = list(follow(context, twin, Secrets(secrecy.secret_key, findable), bad))
    uses = [(operation, use) for operation, trace in traces for use in trace.uses]
    addresses = [address for _, use in uses for address in (use.pc, *use.callers)]
    addresses += (left.function for _, trace in traces for left in trace.residue)
    elf = context.build.image(Program.SPEED).elf
    places = Locator(elf, twin, context.driver.sandbox).locate_all(addresses)
    found = zip(*(trace.public_values_found for _, trace in traces), strict=True)
    return Trace(
        uses=[_located(operation, use, places) for operation, use in uses],
        declassifies=any(trace.declassifies for _, trace in traces),
        public_values_found=sum(map(any, found)),
        cut_short=[operation for operation, trace in traces if trace.partial],
        residue=_residue(traces, layout_of(elf), places),
    )


def _whole(
    context: Context, twin: Target, secrets: Secrets, bad: Iterable[BadCase]
) -> Iterator[_Traced]:
    with context.simulate(Program.SPEED, twin, Watch(secrets)) as harness:
        for operation, call in run_exchange(harness, context.first.case).calls.items():
            yield operation, _trace_of(call)
        for case in bad:
            harness.load(case.values)
            call = harness.call(Operation.DECAPS, given=case.description)
            yield Operation.DECAPS, _trace_of(call)


def _in_part(
    context: Context, twin: Target, secrets: Secrets, bad: Iterable[BadCase]
) -> Iterator[_Traced]:
    """The board halts in a call that has used its share, so each call gets a board of its own."""
    calls = list(lone_calls(context, bad))
    watch = Watch(secrets._replace(followed_cycles=context.budget.cycles // len(calls)))
    for call in calls:
        with context.simulate(Program.SPEED, twin, watch) as harness:
            harness.seed(call.generator, call.seed)
            harness.load(call.inputs)
            try:
                trace = _trace_of(harness.call(call.operation))
            except FollowedInPart as part:
                trace = part.trace
        yield call.operation, trace


def _trace_of(call: Call) -> SecretTrace:
    assert call.seen.secrets, "The simulator traces every call once it is given secrets."
    return call.seen.secrets


def _located(operation: Operation, use: SecretUse, places: _Places) -> Use:
    within = None
    for place in (one for address in (use.pc, *use.callers) for one in places[address]):
        if place.in_implementation:
            return Use(operation, use.kind, place, within)
        within = place.function
    return Use(operation, use.kind, next(iter(places[use.pc]), None))


def _residue(traces: Sequence[_Traced], layout: SymbolMap, places: _Places) -> list[Residue]:
    """Of an operation that ran twice, the more that each function left."""
    most: dict[Operation, dict[tuple[int, MemoryKind], int]] = {}
    for operation, trace in traces:
        counts = most.setdefault(operation, {})
        for left in trace.residue:
            owner = left.function, left.memory
            counts[owner] = max(left.bytes, counts.get(owner, 0))
    found = []
    for operation, counts in most.items():
        largest = sorted(counts.items(), key=lambda item: -item[1])[: MOST_RESIDUES // len(most)]
        for (start, memory), count in largest:
            file = next((place.file for place in reversed(places[start])), None)
            found.append(
                Residue(
                    operation=operation,
                    function=layout.name_at(start),
                    file=file and file[-LONGEST_NAME:],
                    memory=memory,
                    secret_bytes=count,
                )
            )
    return found
