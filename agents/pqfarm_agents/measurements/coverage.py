"""Adds up what the programs of a job ran of the implementation's library.

Each program has the library's sections at addresses of its own, so an instruction is known here by
its section and its offset.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from pqfarm.model.coverage import (
    MOST_PLACES,
    BranchDirection,
    Coverage,
    MissedDirection,
    MissedLine,
    SourcePlace,
)
from pqfarm.model.profiles import LONGEST_NAME
from pqfarm_agents.build.binaries.instructions import disassemble
from pqfarm_agents.build.binaries.layout import UNNAMED
from pqfarm_agents.build.binaries.locations import Location, Locator
from pqfarm_agents.build.c.library import LIBRARY
from pqfarm_agents.build.tools.keys import build_key
from pqfarm_agents.drivers.virtual import Trail
from pqfarm_agents.session.context import Session
from pqfarm_agents.system.cache import cached

_Place = tuple[str, str | None, int | None]
Placed = TypeVar("Placed", bound=SourcePlace)


class _Spot(NamedTuple):
    """An instruction, in the first program that holds it."""

    elf: bytes
    address: int


def coverage_of(session: Session, trails: Sequence[Trail]) -> Coverage:
    library = session.build.files[LIBRARY]
    holders: dict[tuple[str, str], list[tuple[Trail, int]]] = {}
    for trail in trails:
        for one in trail.image.sections if trail.image.library == library else ():
            holders.setdefault((one.member, one.name), []).append((trail, one.address))
    instructions = branches = 0
    missed: list[_Spot] = []
    one_way: list[tuple[_Spot, BranchDirection]] = []
    for member, name, offsets, nops in _sections(session, library):
        if not (placed := holders.get((member, name))):
            continue
        elf, start = placed[0][0].image.elf, placed[0][1]
        everything = {*offsets, *nops}
        executed = _among(everything, ((trail.ran.executed, at) for trail, at in placed))
        taken = _among(executed, ((trail.ran.taken, at) for trail, at in placed))
        not_taken = _among(executed, ((trail.ran.not_taken, at) for trail, at in placed))
        # A nop that never ran is padding.
        unrun = [_Spot(elf, start + offset) for offset in offsets if offset not in executed]
        missed += unrun
        instructions += len(executed) + len(unrun)
        branches += len(taken | not_taken)
        for offset in sorted(taken ^ not_taken):
            direction = BranchDirection.NOT_TAKEN if offset in taken else BranchDirection.TAKEN
            one_way.append((_Spot(elf, start + offset), direction))
    places = _locate(session, [*missed, *(spot for spot, _ in one_way)])
    lines = Counter(places[spot] for spot in missed)
    directions = Counter((*places[spot], direction) for spot, direction in one_way)
    return Coverage(
        instructions=instructions,
        executed=instructions - len(missed),
        missed=_in_order(
            MissedLine(function=function, file=file, line=line, instructions=count)
            for (function, file, line), count in lines.most_common(MOST_PLACES)
        ),
        branches=branches,
        both_ways=branches - len(one_way),
        missed_directions=_in_order(
            MissedDirection(function=function, file=file, line=line, direction=way, branches=count)
            for (function, file, line, way), count in directions.most_common(MOST_PLACES)
        ),
    )


def _in_order(places: Iterable[Placed]) -> tuple[Placed, ...]:
    return tuple(sorted(places, key=lambda one: (one.file or "", one.line or 0)))


def _among(offsets: set[int], programs: Iterable[tuple[frozenset[int], int]]) -> set[int]:
    """Those that are among the addresses of any program, each given with the section's start."""
    left = offsets
    for addresses, start in programs:
        left = {offset for offset in left if start + offset not in addresses}
    return offsets - left


def _sections(session: Session, library: bytes) -> list[tuple[str, str, list[int], list[int]]]:
    """Each with its member, its name, and the offsets of its other instructions and of its nops."""

    def read() -> dict[str, bytes]:
        rows = []
        for member, name, listed in disassemble(library, session.target, session.driver.sandbox):
            nops = [one.address for one in listed if one.text.startswith("nop")]
            others = [one.address for one in listed if not one.text.startswith("nop")]
            rows.append((member, name, others, nops))
        return {"json": json.dumps(rows).encode()}

    return list(map(tuple, json.loads(cached(build_key("instructions", library), read)["json"])))


def _locate(session: Session, spots: Sequence[_Spot]) -> dict[_Spot, _Place]:
    places: dict[_Spot, _Place] = {}
    for elf in {spot.elf for spot in spots}:
        locator = Locator(elf, session.target, session.driver.sandbox)
        found = locator.locate_all(spot.address for spot in spots if spot.elf == elf)
        places |= {_Spot(elf, address): _place(chain) for address, chain in found.items()}
    return places


def _place(chain: Sequence[Location]) -> _Place:
    own = [one for one in chain if one.in_implementation] or chain
    if not own:
        return UNNAMED, None, None
    function, file = own[0].function or UNNAMED, own[0].file
    return function[:LONGEST_NAME], file and file[-LONGEST_NAME:], own[0].line
