"""Tells from a build's symbols whose hashes and ciphers it calls."""

import re

from pqfarm.model.profiles import Primitive
from pqfarm.model.symmetric import SymmetricCode
from pqfarm_agents.build.binaries.elf import find_symbols
from pqfarm_agents.build.binaries.hashing import primitive_of
from pqfarm_agents.build.c.harness import SYMMETRIC_LIBRARY
from pqfarm_agents.build.c.library import LIBRARY
from pqfarm_agents.build.tools.toolchain import Tools

_LINE = re.compile(r"^[^[\n]+\[(?P<member>.+)\.o\]: (?P<name>\S+) (?P<type>[TWU])", re.M)


def symmetric_code(tools: Tools, program: bytes) -> SymmetricCode:
    """What the linker left out of `program` does not count."""
    linked = find_symbols(program, "")
    offered = {
        one["name"]: primitive_of(one["name"], one["member"])
        for one in _LINE.finditer(tools.global_symbols(SYMMETRIC_LIBRARY))
        if one["type"] != "U"
    }
    symbols = [
        one for one in _LINE.finditer(tools.global_symbols(LIBRARY)) if one["name"] in linked
    ]
    defined = {
        # An object's name has "%" for each "/" of its source's path.
        one["name"]: primitive_of(one["name"], one["member"].rpartition("%")[2])
        for one in symbols
        if one["type"] != "U"
    }
    farm = {offered.get(one["name"]) for one in symbols if one["name"] not in defined}
    replaced = {offered.get(name) for name in defined}
    # Beside calls to the farm's, a function with a hash's name is most often a wrapper.
    own = replaced | (set(defined.values()) - farm)
    return SymmetricCode(
        farm=tuple(one for one in Primitive if one in farm),
        own=tuple(one for one in Primitive if one in own),
    )
