"""Makes valgrind's memcheck see an x86-64 program divide secrets.

Memcheck reports a jump on an undefined value, and takes a quotient to be undefined if any bit of
an operand is. So each division becomes a trap, from which `harness/inspectors/secrets.c` goes to
a stub that divides, jumps on the result and comes back. No other instruction moves.
"""

import re
import struct
from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from pqfarm_agents.build.binaries.elf import find_symbols
from pqfarm_agents.build.binaries.instructions import Instruction

_STUB_BYTES = 64
"""The address of the division, in four bytes, and then code: `struct stub` in the inspector."""
_INTEGER = re.compile(r"i?div[bwlq]?\s")
_FLOAT = re.compile(r"v?(?:div|sqrt)(?P<shape>[sp])[sd]\s.*%(?P<width>[xy])mm(?P<number>\d+)\b")
_RELATIVE = re.compile(r"(-?0x[0-9a-f]+)\(%rip\)")
_TRAP = b"\xcc"
_SKIP_ON_RCX = b"\xe3\x01\x90"  # jrcxz over a nop, which changes no flag.


class Patched(NamedTuple):
    elf: bytes
    stubs: range
    divisions: list[int]
    """In the order of their stubs."""

    def division_at(self, address: int) -> int | None:
        """The division whose stub holds this address."""
        index = (address - self.stubs.start) // _STUB_BYTES
        return self.divisions[index] if 0 <= index < len(self.divisions) else None


class TooManyDivisions(Exception):
    pass


def with_stubs(elf: bytes, instructions: Iterable[Instruction]) -> Patched:
    symbols, file = find_symbols(elf, "pqfarm_division_"), ELFFile(BytesIO(elf))
    area, spare = symbols["pqfarm_division_stubs"], symbols["pqfarm_division_rcx"].address
    stubs = range(area.address, area.address + area.size, _STUB_BYTES)
    divisions = [(one, probe) for one in instructions if (probe := _result_to_rcx(one.text))]
    if len(divisions) >= len(stubs):  # An empty one ends the list.
        raise TooManyDivisions(f"It has {len(divisions):,} divisions, and {len(stubs) - 1:,} fit.")
    patched = bytearray(elf)
    for at, (division, probe) in zip(stubs, divisions, strict=False):
        for address, code in (division.address, _TRAP), (at, _stub(at, division, probe, spare)):
            offset = next(file.address_offsets(address))
            patched[offset : offset + len(code)] = code
    return Patched(bytes(patched), stubs, [one.address for one, _ in divisions])


def _result_to_rcx(text: str) -> bytes | None:
    """None unless this is a division or a square root."""
    if _INTEGER.match(text):
        return b"\x0f\xb6\xc8"  # movzbl %al, %ecx
    if not (found := _FLOAT.match(text)):
        return None
    high, low = divmod(int(found["number"]), 8)
    if found["shape"] == "s":  # movd
        return b"\x66" + b"\x44" * high + bytes([0x0F, 0x7E, 0xC1 | low << 3])
    if found["width"] == "x":  # movmskps, which takes a bit from every lane
        return b"\x41" * high + bytes([0x0F, 0x50, 0xC8 | low])
    return bytes([0xC4, 0xC1 if high else 0xE1, 0x7C, 0x50, 0xC8 | low])


def _stub(at: int, division: Instruction, probe: bytes, spare: int) -> bytes:
    code = bytes.fromhex(division.encoding)
    resume, site = division.address + len(code), struct.pack("<I", division.address)
    if relative := _RELATIVE.search(division.text):
        # No division has an immediate operand, so the displacement comes last.
        moved = int(relative[1], 16) + division.address - (at + len(site))
        code = code[:-4] + struct.pack("<i", moved)
    save, restore = (
        bytes([0x48, way, 0x0C, 0x25]) + struct.pack("<I", spare) for way in (0x89, 0x8B)
    )
    body = site + code + save + probe + _SKIP_ON_RCX + restore + b"\xe9"
    return body + struct.pack("<i", resume - (at + len(body) + 4))
