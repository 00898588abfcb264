"""Turns what the sanitizers print into findings."""

import re
from collections.abc import Iterator
from itertools import islice

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer
from pqfarm.model.results import Finding
from pqfarm_agents.build.binaries.locations import Location
from pqfarm_agents.session.crashes import finding_at
from pqfarm_agents.session.inspection import Places

GUARD_BYTES = 4096
"""As in harness/inspectors/sanitize.c."""

_MOST_FINDINGS = 5
_HEADING = re.compile(
    r"ERROR: AddressSanitizer: (?:attempting )?(?P<memory>[\w-]+)|runtime error: (?P<other>.+)"
)
_BACKTRACE = re.compile(r"(?:^ +#\d+ .*\n)+", re.M)
_ACCESS = re.compile(r"^(READ|WRITE) of size (\d+)", re.M)
_ADDRESS = re.compile(r".* address (0x[0-9a-f]+)")
_VARIABLE = re.compile(r"of global variable '(\w+)'|'(\w+)'.* <== Memory access")
_BUFFER = re.compile(r"pqfarm: buffer (\d) at (0x[0-9a-f]+), (\d{1,10}) bytes")

_Buffers = dict[Buffer, range]


def read_findings(report: str, places: Places) -> list[Finding]:
    # AddressSanitizer's report ends the run, so it is the last, and it must not be crowded out.
    found = sorted(_reports(report), key=lambda one: one[0].is_warning)
    by_place: dict[Location | None, Finding] = {}
    for finding, backtrace in found[:_MOST_FINDINGS]:
        place = places.innermost(backtrace)
        message = f"{finding.message}{f', in {place}' if place else ''}."
        by_place.setdefault(place, finding_at(place, FindingKind(finding.kind), message))
    return list(by_place.values())


def _reports(report: str) -> Iterator[tuple[Finding, list[str]]]:
    buffers = {
        Buffer(int(number)): range(int(start, 16), int(start, 16) + int(size))
        for number, start, size in _BUFFER.findall(report)
        if int(number) in set(Buffer)
    }
    for heading in islice(_HEADING.finditer(report), 1_000):
        details = report[heading.end() : heading.end() + 20_000]
        frames = _BACKTRACE.search(details)
        backtrace = re.findall(r"#\d+ (0x[0-9a-f]+)", frames[0])[:12] if frames else []
        if heading["other"]:
            yield _undefined(heading["other"]), backtrace
        elif finding := _bad_access(heading["memory"], details, buffers):
            yield finding, backtrace


def _undefined(what: str) -> Finding:
    """A bad index fails. Other undefined behaviour is common in code that works, and warns."""
    message = f"UndefinedBehaviorSanitizer: {re.sub(r' 0x[0-9a-f]+', '', what)[:200]}"
    if "out of bounds" in what:
        return Finding(kind=FindingKind.MEMORY_ERROR, message=message)
    return Finding(kind=FindingKind.UNDEFINED_BEHAVIOUR, message=message)


def _bad_access(kind: str, details: str, buffers: _Buffers) -> Finding | None:
    access, variable = _ACCESS.search(details), _VARIABLE.search(details)
    what = f"a {access[2]}-byte {access[1].lower()}" if access else "an access"
    address = int(stated[1], 16) if (stated := _ADDRESS.match(details)) else -1
    for buffer, span in buffers.items():
        if span.start - GUARD_BYTES <= address < span.stop + GUARD_BYTES:
            offset = f"at offset {address - span.start}"
            if kind == "SEGV" and address in span:
                message = f"It writes to its input, the {buffer.title}, {offset}"
                return Finding(kind=FindingKind.INPUT_CHANGED, message=message)
            message = f"AddressSanitizer: {what} outside the {buffer.title}, {offset}"
            return Finding(kind=FindingKind.MEMORY_ERROR, message=message)
    if kind in (
        "SEGV",
        FindingKind.STACK_OVERFLOW,
    ):  # Right code for a board may take pointers for 32 bits.
        return None
    outside = f" outside `{variable[1] or variable[2]}`" if variable else ""
    return Finding(
        kind=FindingKind.MEMORY_ERROR, message=f"AddressSanitizer: {kind}, {what}{outside}"
    )
