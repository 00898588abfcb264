"""Joins the simulator's cycles by address to the program's instructions."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from pqfarm.model.disassembly import CodeLine, Cost, Disassembly, FunctionCode
from pqfarm.model.operations import Operation
from pqfarm.model.timing_rules import Rule
from pqfarm_agents.build.binaries.instructions import Instruction, disassemble
from pqfarm_agents.build.binaries.layout import UNNAMED, layout_of
from pqfarm_agents.build.binaries.locations import Location, Locator
from pqfarm_agents.build.builder import Image
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.c.macro_listings import MacroExpansion, expansions
from pqfarm_agents.drivers.events import AddressProfile
from pqfarm_agents.system.sandbox import Sandbox

_NO_MACRO = MacroExpansion((), None)
_UNKNOWN = "(not among the program's code)"


def disassembly_of(
    exchange: str,
    profiles: Mapping[Operation, AddressProfile],
    image: Image,
    library: Library,
    sandbox: Sandbox,
) -> Disassembly:
    """`profiles` come from a driver that was asked for stalls."""
    costs = {operation: _costs(seen) for operation, seen in profiles.items()}
    ran = {address for by_address in costs.values() for address in by_address}
    layout = layout_of(image.elf)
    starts = set(map(layout.start_of, ran))
    # Code that ran from RAM, or that the assembler was given as data, has cycles too.
    instructions = {address: Instruction(address, "", _UNKNOWN) for address in ran}
    for section in disassemble(image.elf, library.target, sandbox):
        instructions |= {
            one.address: one
            for one in section.instructions
            if layout.start_of(one.address) in starts
        }
    places = Locator(image.elf, library.target, sandbox).locate_all(instructions)
    expanded = _expansions(image, library, starts, sandbox)
    by_start = defaultdict(list)
    for address, one in sorted(instructions.items()):
        line = _line(one, places[address], expanded.get(address, _NO_MACRO))
        by_start[layout.start_of(address)].append(line)
    functions = (FunctionCode(layout.name_at(at), tuple(lines)) for at, lines in by_start.items())
    return Disassembly(exchange=exchange, functions=tuple(functions), costs=costs)


def _costs(seen: AddressProfile) -> dict[int, Cost]:
    cycles = dict(seen.instructions)
    stalls: dict[int, dict[Rule, int]] = defaultdict(dict)
    for address, rule, count in seen.stalls:
        stalls[address][rule] = count
    return {at: Cost(runs, cycles.get(at, 0), stalls.get(at, {})) for at, runs in seen.runs}


def _expansions(
    image: Image, library: Library, starts: Collection[int], sandbox: Sandbox
) -> dict[int, MacroExpansion]:
    placed = {
        (one.member, one.name): one.address
        for one in image.sections
        if any(one.address <= start < one.address + one.size for start in starts)
    }
    listed = expansions(library, {member for member, _ in placed}, sandbox)
    return {
        placed[member, section] + offset: expansion
        for (member, section, offset), expansion in listed.items()
        if (member, section) in placed
    }


def _line(instruction: Instruction, chain: list[Location], expansion: MacroExpansion) -> CodeLine:
    # A line of a system header, such as an intrinsic's, tells its author less than their own.
    place = next((one for one in chain if one.file), None)
    return CodeLine(
        instruction.address,
        " ".join(instruction.text.partition("\t@")[0].split()),
        place.file if place else None,
        place.line if place else None,
        tuple(one.function or UNNAMED for one in reversed(chain[:-1])),
        *expansion,
    )
