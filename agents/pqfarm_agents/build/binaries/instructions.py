"""The instructions of a library or a program, as objdump reads them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pqfarm.catalogue.targets import Target
from pqfarm.model.errors import FarmError
from pqfarm_agents.system.processes import as_text
from pqfarm_agents.system.sandbox import Limits, Sandbox

_LIMITS = Limits(cpu_seconds=120)
_HEADING = re.compile(r"^(?:(.+): +file format \S+|Disassembly of section (.+):)$", re.M)
# Data among the code has a directive, such as `.word`, in the place of a mnemonic.
_INSTRUCTION = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t([a-z].*)$", re.M)


class Instruction(NamedTuple):
    address: int
    """In a library, from the start of its section."""
    encoding: str
    """In hexadecimal, as objdump groups it."""
    text: str


class Section(NamedTuple):
    member: str
    name: str
    instructions: list[Instruction]


def disassemble(binary: bytes, target: Target, sandbox: Sandbox) -> Iterator[Section]:
    objdump = f"{target.toolchain.prefix}objdump", "--disassemble", "--insn-width=16", "binary"
    with sandbox.workspace({"binary": binary}) as workspace:
        finished = workspace.run(objdump, _LIMITS, into="listing")
        if finished.status != 0:
            raise FarmError(f"Cannot disassemble the code: {finished.output.strip()}")
        parts = _HEADING.split(as_text(workspace.read("listing")))
    member = ""
    for new_member, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        member = new_member or member
        if name:
            rows = _INSTRUCTION.findall(body)
            found = [Instruction(int(at, 16), code.rstrip(), text) for at, code, text in rows]
            yield Section(member, name, found)
