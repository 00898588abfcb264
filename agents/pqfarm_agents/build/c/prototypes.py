"""Asks gcc how wide a source file takes a function's length to be.

On a 32-bit core `size_t` and `unsigned long long` travel in different registers, and the linker
does not notice a caller and a function that disagree.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pqfarm_agents.build.tools.toolchain import ToolFailed, Tools
from pqfarm_agents.system.processes import as_text
from pqfarm_agents.system.sandbox import Workspace

_LISTING = "prototypes.txt"
_QUESTION = "question.c"


@dataclass(frozen=True)
class Parameter:
    is_wide: bool
    """It has 64 bits."""
    in_definition: bool
    """The file defines the function, and does not only declare it."""


def parameter_of(
    function: str, place: int, source: str, flags: Sequence[str], tools: Tools, workspace: Workspace
) -> Parameter | None:
    """None unless the file has a prototype of the function. `tools` works in `source/`."""
    if not _is_accepted(tools, source, [*flags, "-aux-info", f"../{_LISTING}"]):
        return None
    # gcc lists each declaration that it compiled; F marks a definition, which names its parameters.
    found = re.findall(
        rf":N([CF]) \*/ [^(\n]*\b{function} \(([^()\n]*)\);", as_text(workspace.read(_LISTING))
    )
    kind, parameters = max(found, default=("", ""))
    if place >= len(typed := parameters.split(", ")) or not kind:
        return None
    named = typed[place].rpartition(" ")[0] if kind == "F" else typed[place]
    if named.strip() == "size_t":
        return Parameter(is_wide=False, in_definition=kind == "F")
    # It may be a typedef, which only the compiler can follow.
    question = f'#include "source/{source}"\n_Static_assert(sizeof({named}) == 8, "");\n'
    workspace.put(_QUESTION, question.encode())
    return Parameter(_is_accepted(tools, f"../{_QUESTION}", flags), in_definition=kind == "F")


def _is_accepted(tools: Tools, source: str, flags: Sequence[str]) -> bool:
    try:
        tools.compile(source, "/dev/null", [*flags, "-w", "-fsyntax-only"])
    except ToolFailed:
        return False
    return True
