"""One function's share of a disassembly, with its cycles summed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pqfarm.model.base import Model
from pqfarm.model.disassembly import Cost, Disassembly
from pqfarm.model.errors import BadInput
from pqfarm.model.operations import Operation
from pqfarm.model.timing_rules import Rule

_NEVER_RAN = Cost(0, 0, {})


class AnnotatedInstruction(Model):
    address: int
    text: str
    within: str
    """The function of the binary that holds it."""
    file: str | None
    line: int | None
    inlined: tuple[str, ...]
    macros: tuple[str, ...]
    written: str | None
    runs: int
    cycles: int
    stalls: dict[Rule, int]

    @property
    def shown(self) -> str:
        return self.written or self.text


class Annotation(Model):
    """`cycles` is `runs` plus all of `stalls`, here and in each instruction."""

    function: str | None
    """None for the whole operation, whose instructions are not listed."""
    cycles: int
    runs: int
    stalls: dict[Rule, int]
    """The costliest cause first."""
    instructions: tuple[AnnotatedInstruction, ...] = ()

    @property
    def inlined_into(self) -> list[str]:
        holders = dict.fromkeys(one.within for one in self.instructions)
        return [name for name in holders if name != self.function]


def annotate(disassembly: Disassembly, operation: Operation, function: str | None) -> Annotation:
    """It takes in every copy of the function, inlined or not, that is in a function which ran."""
    costs = disassembly.costs.get(operation, {})
    if function is None:
        return _summed(None, costs.values(), ())
    instructions = [
        AnnotatedInstruction(
            within=code.name, **line._asdict(), **costs.get(line.address, _NEVER_RAN)._asdict()
        )
        for code in disassembly.functions
        if any(line.address in costs for line in code.lines)
        for line in code.lines
        if function == code.name or function in line.inlined
    ]
    return _summed(
        function, (costs.get(one.address, _NEVER_RAN) for one in instructions), instructions
    )


def cycles_by_function(disassembly: Disassembly, operation: Operation) -> dict[str, int]:
    """The costliest first. An inlined function's cycles are also among those of its holder."""
    costs, cycles = disassembly.costs.get(operation, {}), Counter[str]()
    for code in disassembly.functions:
        for line in code.lines:
            if cost := costs.get(line.address):
                for name in dict.fromkeys((code.name, *line.inlined)):
                    cycles[name] += cost.cycles
    return dict(cycles.most_common())


def no_such_function(function: str, known: Iterable[str]) -> BadInput:
    names = sorted(known)
    near = [name for name in names if function in name] or get_close_matches(function, names)
    hint = f"Did you mean {' or '.join(near[:3])}?" if near else "Nor was one inlined."
    return BadInput(f"No function named {function[:200]} ran. {hint}")


def stall_changes(base: Annotation, head: Annotation) -> Mapping[Rule, tuple[int, int]]:
    """Each cause with its cycles in both, the largest change first."""
    rules = dict.fromkeys([*head.stalls, *base.stalls])
    both = {rule: (base.stalls.get(rule, 0), head.stalls.get(rule, 0)) for rule in rules}
    return dict(sorted(both.items(), key=lambda item: -abs(item[1][1] - item[1][0])))


def _summed(
    function: str | None, costs: Iterable[Cost], instructions: Iterable[AnnotatedInstruction]
) -> Annotation:
    cycles, runs, stalls = 0, 0, Counter[Rule]()
    for cost in costs:
        cycles, runs = cycles + cost.cycles, runs + cost.runs
        stalls.update(cost.stalls)
    return Annotation(
        function=function,
        cycles=cycles,
        runs=runs,
        stalls=dict(stalls.most_common()),
        instructions=tuple(instructions),
    )
