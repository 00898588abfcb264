"""Says where in the author's source a program stopped."""

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding
from pqfarm_agents.architectures.faults import Stopped
from pqfarm_agents.build.binaries.locations import Location, Locator
from pqfarm_agents.system.outcomes import Failed, StackOverflow


def finding_at(place: Location | None, kind: FindingKind, message: str) -> Finding:
    function, file, line = (place.function, place.file, place.line) if place else (None,) * 3
    return Finding(kind=kind, message=message, function=function, file=file, line=line)


def as_failure(doing: str, stopped: Stopped, locator: Locator) -> Failed:
    here = locator.locate(stopped.pc) if stopped.pc else []
    place = _authors(here)
    where = f" in {place}" if place else ""
    if not place:
        known = [stopped.caller] if stopped.caller else []
        callers = known if stopped.callers is None else stopped.callers
        places = locator.locate_all(callers)
        place = _authors([one for address in callers for one in places[address]])
        where = f" in {here[0]}" if here else ""
        if place:
            where += f", called from {place}" if here else f" in a call from {place}"
        place = place or next(iter(here), None)
    finding = finding_at(place, stopped.kind, f"{doing} {stopped.what}{where}.")
    return StackOverflow(finding) if stopped.kind == FindingKind.STACK_OVERFLOW else Failed(finding)


def _authors(locations: list[Location]) -> Location | None:
    return next((location for location in locations if location.in_implementation), None)
