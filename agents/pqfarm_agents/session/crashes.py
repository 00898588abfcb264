"""Says where in the author's source a program stopped."""

from collections.abc import Sequence

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding
from pqfarm_agents.architectures.faults import Stopped
from pqfarm_agents.build.binaries.locations import Location, Locator
from pqfarm_agents.system.outcomes import Failed, StackOverflow


def as_failure(doing: str, stopped: Stopped, locator: Locator) -> Failed:
    here = locator.locate(stopped.pc) if stopped.pc else []
    place = _authors(here)
    where = f" in {place}" if place else ""
    if not place:
        place = authors_place(_callers(stopped), locator)
        where = f" in {here[0]}" if here else ""
        if place:
            where += f", called from {place}" if here else f" in a call from {place}"
        place = place or next(iter(here), None)
    finding = Finding(
        kind=stopped.kind,
        message=f"{doing} {stopped.what}{where}.",
        function=place.function if place else None,
        file=place.file if place else None,
        line=place.line if place else None,
    )
    return StackOverflow(finding) if stopped.kind == FindingKind.STACK_OVERFLOW else Failed(finding)


def authors_place(chain: Sequence[int], locator: Locator) -> Location | None:
    places = locator.locate_all(chain)
    return _authors([place for address in chain for place in places[address]])


def _callers(stopped: Stopped) -> Sequence[int]:
    if stopped.callers is not None:
        return stopped.callers
    return [stopped.caller] if stopped.caller else []


def _authors(locations: list[Location]) -> Location | None:
    return next((location for location in locations if location.in_implementation), None)
