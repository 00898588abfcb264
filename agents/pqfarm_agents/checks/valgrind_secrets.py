"""Branches and addresses that depend on secrets, as valgrind finds them in the measured library."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Secrecy
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.builder import build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.probes import Probe
from pqfarm_agents.checks.secret_uses import MOST_SITES, Trace, Use, public_values
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.inspection import PROGRAM, Places, inspect
from pqfarm_agents.session.scripts import script
from pqfarm_agents.session.trial import Trial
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
_OPERATIONS = {operation.number: operation for operation in Operation}


def trace_under_valgrind(
    trial: Trial, secrecy: Secrecy, honest: Exchange, bad: Iterable[Probe]
) -> Trace | None:
    scheme, target, sandbox = trial.scheme, trial.driver.target, trial.driver.sandbox
    try:
        built = build(scheme, trial.tree, target, trial.spec.options, sandbox, _ADAPTATION)
    except Failed as failed:
        _log_not_checked(trial, str(failed))
        return None
    elf = built.image(Program.KAT).elf
    ranges = (f"{start}:{end}" for start, end in secrecy.secret_key)
    command = [*_VALGRIND, PROGRAM, *ranges, *map(bytes.hex, public_values(secrecy, honest))]
    inspection = inspect(elf, command, script(scheme.kind, [honest.case], bad), sandbox)
    report = inspection.report
    if not inspection.finished or "pqfarm: returned" not in report:
        _log_not_checked(trial, report[-300:])
        return None
    return Trace(
        uses=list(islice(_uses(report, Places(elf, sandbox)), 10 * MOST_SITES)),
        declassifies="pqfarm: declassifies" in report,
        public_values_found=report.count("pqfarm: public value found"),
    )


def _log_not_checked(trial: Trial, reason: str) -> None:
    trial.log(f"Not checked for constant time, as it does not run under valgrind:\n{reason}")


def _uses(report: str, places: Places) -> Iterator[Use]:
    operation = None
    for event in _EVENT.finditer(report):
        if not event["frames"]:
            operation = _OPERATIONS.get(int(event["operation"] or -1))
        elif operation:
            backtrace = dict.fromkeys(re.findall(r"(?:at|by) (0x[0-9A-F]+)", event["frames"]))
            what = "branch" if event["branch"] else "address"
            yield Use(operation, what, places.innermost(backtrace))
