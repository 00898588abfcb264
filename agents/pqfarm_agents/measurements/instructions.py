"""Counts a host program's instructions under Callgrind, by operation and by function."""

import re
from collections import Counter

from pqfarm.model.operations import Operation
from pqfarm.model.profiles import LONGEST_NAME
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session.cases import fixed_cases
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.inspection import PROGRAM, inspect

# One dump after each operation, and a last one at exit. Their folder ends with the sandbox.
_CALLGRIND = f"""
dumps=$(mktemp -d) && trap 'rm -r "$dumps"' EXIT &&
valgrind --quiet --vgdb=no --tool=callgrind --toggle-collect=pqfarm_host_call_on_stack \\
    --zero-before=pqfarm_board_measure --dump-after=pqfarm_board_measure \\
    --compress-strings=no --callgrind-out-file="$dumps/out" {PROGRAM} 2>/dev/null &&
grep --no-filename -E '^(fn=|calls=|totals:|[0-9+*-])' "$dumps"/out.? >&2
"""
_COST = re.compile(r"\S+ (\d{1,18})")
_CLONE_OR_DEPTH = re.compile(r"(\.(constprop|isra|part|cold)(\.\d+)?|'\d+)+$")


def count_instructions(built: Build, context: Context) -> dict[Operation, Counter[str]]:
    """On the first timed seed. Empty without valgrind, or for code that it cannot run."""
    if built.language.is_out_of_process or built.own_randomness:
        return {}
    steps = context.script([next(fixed_cases(context.kind, "timed"))])
    elf = built.image(Program.SPEED).elf
    inspection = inspect(elf, ["sh", "-c", _CALLGRIND], steps, context.driver.sandbox)
    dumps = re.split(r"^totals: \d+$", inspection.report, flags=re.M)[:-1]
    if not inspection.finished or len(dumps) != len(context.operations):
        return {}
    return dict(zip(context.operations, map(_own_instructions, dumps), strict=True))


def _own_instructions(dump: str) -> Counter[str]:
    """In Callgrind's format, the cost that follows a `calls=` line is the callee's."""
    counts, function, previous = Counter[str](), "", ""
    for line in dump.splitlines():
        if line.startswith("fn="):
            function = _CLONE_OR_DEPTH.sub("", line.removeprefix("fn=")[:LONGEST_NAME])
        elif not (line.startswith("calls=") or previous.startswith("calls=")) and (
            cost := _COST.fullmatch(line)
        ):
            counts[function] += int(cost[1])
        previous = line
    return counts
