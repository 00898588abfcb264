"""Counts a host program's instructions under callgrind. The count has no noise at all."""

import re

from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session.cases import fixed_cases
from pqfarm_agents.session.inspection import PROGRAM, inspect
from pqfarm_agents.session.scripts import script
from pqfarm_agents.system.sandbox import Sandbox

# One dump after each operation, and a last one at exit. Their folder ends with the sandbox.
_CALLGRIND = f"""
dumps=$(mktemp -d) && trap 'rm -r "$dumps"' EXIT &&
valgrind --quiet --vgdb=no --tool=callgrind --toggle-collect=pqfarm_host_call_on_stack \\
    --zero-before=pqfarm_board_measure --dump-after=pqfarm_board_measure \\
    --callgrind-out-file="$dumps/out" {PROGRAM} 2>/dev/null &&
grep --no-filename '^totals:' "$dumps"/out.? >&2
"""


def count_instructions(built: Build, kind: Kind, sandbox: Sandbox) -> dict[Operation, int]:
    """On the first timed seed. Empty without valgrind, or for code that it cannot run."""
    if built.language.is_out_of_process or built.own_randomness:
        return {}
    commands = script(kind, [next(fixed_cases(kind, "timed"))], probes=())
    elf = built.image(Program.SPEED).elf
    inspection = inspect(elf, ["sh", "-c", _CALLGRIND], commands, sandbox)
    totals = re.findall(r"^totals: (\d{1,18})$", inspection.report, re.M)
    if not inspection.finished or len(totals) != len(kind.operations):
        return {}
    return dict(zip(kind.operations, map(int, totals), strict=True))
