"""Follows secrets through one exchange of the timed code: on a virtual board, or under valgrind."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from pqfarm.catalogue.targets import virtual_twin
from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Secrecy
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.binaries.locations import Location
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.events import SecretUse, SecretUseKind
from pqfarm_agents.drivers.watch import Secrets, Watch
from pqfarm_agents.session import commands
from pqfarm_agents.session.bad_cases import BadCase
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import Exchange, run_exchange
from pqfarm_agents.session.inspection import PROGRAM, Places, inspect
from pqfarm_agents.system.outcomes import Failed

MOST_SITES = 40

_SHORTEST_PUBLIC_VALUE = 8
"""A shorter one would turn up by chance."""

_WRAPPED = (
    *("randombytes", "PQCLEAN_randombytes"),
    *("crypto_declassify", "pqfarm_keccak_permute", "pqfarm_board_measure"),
)
_ADAPTATION = Adaptation(
    programs=(Program.KAT,),
    main="inspectors/secrets.c",
    link_flags=tuple(f"-Wl,--wrap={name}" for name in _WRAPPED),
)
_VALGRIND = ("valgrind", "--quiet", "--vgdb=no", "--leak-check=no", "--num-callers=12")
# An address has 8 bytes. Memcheck also reports the 1-byte count of a vector shift: no leak.
_EVENT = re.compile(
    r"pqfarm: operation (?P<operation>\d)|pqfarm: (?P<returned>returned)"
    r"|(?:(?P<branch>Conditional jump or move depends)|Use of uninitialised value of size 8).*\n"
    r"(?P<frames>(?:==\d+== +(?:at|by) 0x.*\n)+)"
)
_NOT_CHECKED = "Not checked for constant time, as it does not run under valgrind:\n"
_OPERATIONS = {operation.number: operation for operation in Operation}


@dataclass(frozen=True)
class Use:
    operation: Operation
    what: SecretUseKind
    place: Location | None
    """The innermost in the implementation's own sources."""
    within: str | None = None
    """The library function that the implementation had called there, if any."""


@dataclass(frozen=True)
class Trace:
    uses: Sequence[Use]
    declassifies: bool
    public_values_found: int


def trace_on_virtual_board(
    context: Context, secrecy: Secrecy, bad: Iterable[BadCase]
) -> Trace | None:
    if (twin := virtual_twin(context.target)) is None:
        return None
    values = [
        one for one in _public_values(secrecy, context.first) if len(one) >= _SHORTEST_PUBLIC_VALUE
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


def trace_under_valgrind(
    context: Context, secrecy: Secrecy, bad: Iterable[BadCase]
) -> Trace | None:
    honest, sandbox = context.first, context.driver.sandbox
    try:
        elf = context.rebuild(_ADAPTATION).image(Program.KAT).elf
    except Failed as failed:
        context.log(f"{_NOT_CHECKED}{failed}")
        return None
    ranges = (f"{start}:{end}" for start, end in secrecy.secret_key)
    command = [*_VALGRIND, PROGRAM, *ranges, *map(bytes.hex, _public_values(secrecy, honest))]
    steps = commands.script(context.kind, [honest.case], (one.values for one in bad))
    finished, report = inspect(elf, command, steps, sandbox)
    if not finished or "pqfarm: returned" not in report:
        context.log(f"{_NOT_CHECKED}{report[-300:]}")
        return None
    return Trace(
        uses=list(islice(_uses(report, Places(elf, sandbox)), 10 * MOST_SITES)),
        declassifies="pqfarm: declassifies" in report,
        public_values_found=report.count("pqfarm: public value found"),
    )


def _uses(report: str, places: Places) -> Iterator[Use]:
    operation = None
    for event in _EVENT.finditer(report):
        if not event["frames"]:
            operation = _OPERATIONS.get(int(event["operation"] or -1))
        elif operation:
            backtrace = dict.fromkeys(re.findall(r"(?:at|by) (0x[0-9A-F]+)", event["frames"]))
            what = SecretUseKind.BRANCH if event["branch"] else SecretUseKind.ADDRESS
            yield Use(operation, what, places.innermost(backtrace))


def _public_values(secrecy: Secrecy, honest: Exchange) -> list[bytes]:
    fields = {buffer.field: value for buffer, value in honest.values.items()}
    return [fields[value.field][slice(*value.range)] for value in secrecy.public_values]
