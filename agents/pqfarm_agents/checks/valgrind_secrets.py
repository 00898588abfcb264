"""Branches and addresses that depend on secrets, as valgrind finds them in the measured library."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Secrecy
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.secret_uses import MOST_SITES, Trace, Use, public_values
from pqfarm_agents.drivers.events import SecretUseKind
from pqfarm_agents.session import commands
from pqfarm_agents.session.bad_cases import BadCase
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.inspection import PROGRAM, Places, inspect
from pqfarm_agents.system.outcomes import Failed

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
    command = [*_VALGRIND, PROGRAM, *ranges, *map(bytes.hex, public_values(secrecy, honest))]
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
