"""Where the linker put each section of one library."""

import re
from typing import NamedTuple

_PLACED = "\nLinker script and memory map\n"
_NOT_LOADED = (".debug", ".comment", ".ARM.attributes", ".note", ".gnu")


class PlacedSection(NamedTuple):
    member: str
    name: str
    address: int
    size: int


def placed_sections(link_map: str, library: str) -> list[PlacedSection]:
    """A long section name has a line to itself."""
    entry = rf"^ (\S+)\s+0x([0-9a-f]+) +0x([0-9a-f]+) {re.escape(library)}\((.+)\)$"
    entries = re.findall(entry, link_map.partition(_PLACED)[2], re.M)
    return [
        PlacedSection(member, name, int(address, 16), int(size, 16))
        for name, address, size, member in entries
        if int(size, 16) and not name.startswith(_NOT_LOADED)
    ]
