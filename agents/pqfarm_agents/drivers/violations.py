"""Puts into words what the simulator saw an implementation do that it must not."""

from collections.abc import Sequence

from pqfarm.model.findings import FindingKind, Severity
from pqfarm.model.results import Finding
from pqfarm_agents.architectures.faults import Stopped
from pqfarm_agents.build.binaries.locations import Locator
from pqfarm_agents.drivers.events import AbiViolation, RuleViolation

_SYSTEM_SPACE = 0xE000_0000
_MOST_WARNINGS = 5


def violation(event: RuleViolation) -> Stopped:
    return Stopped(event.kind, _describe(event), event.pc, callers=event.callers)


def abi_warnings(events: Sequence[AbiViolation], locator: Locator) -> list[Finding]:
    """Routines in assembly may agree on registers among themselves, but a compiler cannot."""
    places = locator.locate_all(address for one in events for address in (one.site, one.function))
    findings: dict[int, Finding] = {}
    for event in events:
        site, callee = places[event.site][:1], places[event.function][-1:]
        if site and callee and site[0].in_implementation and (site[0].file or "").endswith(".c"):
            finding = Finding(
                kind=FindingKind.CLOBBERED_REGISTER,
                message=f"{callee[0].function} returned with {_listed(event.registers)} "
                f"changed, to {site[0]}. Compiled code counts on r4 to r11 and sp being preserved.",
                severity=Severity.WARNING,
                function=callee[0].function,
                file=callee[0].file,
                line=callee[0].line,
            )
            findings.setdefault(event.function, finding)
    return list(findings.values())[:_MOST_WARNINGS]


def _describe(event: RuleViolation) -> str:
    verb = "wrote" if event.writes else "read"
    match event.kind:
        case FindingKind.CLOBBERED_REGISTER:
            first, *others = event.registers
            blame = f". {first if others else 'It'} was overwritten" if event.pc else ""
            changed = _listed(event.registers)
            return f"returned with {changed} changed, which a function must preserve{blame}"
        case FindingKind.UNBALANCED_STACK:
            way = "higher" if event.bytes > 0 else "lower"
            blame = ". The first return with sp out of place was" if event.pc else ""
            return f"returned with sp {abs(event.bytes):,} bytes {way} than it found it{blame}"
        case FindingKind.BELOW_STACK_POINTER:
            return (
                f"{verb} data {event.bytes:,} bytes below sp, "
                "which an interrupt may overwrite at any time,"
            )
        case FindingKind.PERIPHERAL_ACCESS:
            is_system = event.address >= _SYSTEM_SPACE
            owner = "the core's system control space" if is_system else "a peripheral"
            return f"{verb} {event.address:#010x}, which belongs to {owner},"
        case _:
            return f"wrote {event.address:#010x}, which is not in the RAM that it is given,"


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
