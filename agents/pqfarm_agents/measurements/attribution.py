"""Turns the simulator's cycles by address into cycles by function and by line."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pqfarm.model.profiles import (
    LONGEST_NAME,
    MOST_FRAMES,
    MOST_FUNCTIONS,
    MOST_LINES,
    Frame,
    FunctionCycles,
    LineCycles,
    Primitive,
    Profile,
    StackFrame,
)
from pqfarm_agents.build.binaries.layout import SymbolMap
from pqfarm_agents.build.binaries.locations import Location
from pqfarm_agents.build.c.symmetric_code import primitive_of
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.events import AddressProfile, FrameAtAddress

_NARROWEST_FRAME = 0.002
_DEEPEST_FRAME = 40
_OTHERS = "(others)"

_Function = tuple[str, str | None]
"""Its name and its file. The compiler's clones of a function are one with it."""


@dataclass
class _Node:
    function: _Function
    primitive: Primitive | None
    is_harness: bool
    calls: int = 0
    self_cycles: int = 0
    total_cycles: int = 0
    callees: dict[_Function, "_Node"] = field(default_factory=dict)


def addresses_in(seen: AddressProfile) -> Iterator[int]:
    yield from (address for address, _ in seen.instructions)
    yield from (node.function for node in seen.nodes)
    yield from (frame.pc for frame in seen.deepest_stack)


@dataclass(frozen=True)
class Attribution:
    exchange: str
    seen: AddressProfile
    """The simulator's profile of one call."""
    program: Program
    layout: SymbolMap
    places: Mapping[int, list[Location]]

    @cached_property
    def lines(self) -> list[LineCycles]:
        """The costliest, in order."""
        return self._by_line(self.seen.instructions, MOST_LINES)

    @property
    def function_names(self) -> set[str]:
        """With those that were inlined."""
        return {name for address, _ in self.seen.instructions for name in self._names_at(address)}

    def lines_of(self, function: str) -> list[LineCycles]:
        """An inlined function's lines each name the function that holds them."""
        return self._by_line(
            one for one in self.seen.instructions if function in self._names_at(one[0])
        )

    def _names_at(self, address: int) -> list[str]:
        inlined = (place.function for place in self.places[address][:-1])
        return [self.layout.name_at(address), *filter(None, inlined)]

    def _by_line(
        self, instructions: Iterable[tuple[int, int]], most: int | None = None
    ) -> list[LineCycles]:
        cycles: Counter[tuple[str, str, int]] = Counter()
        for address, count in instructions:
            place = next(iter(self.places[address]), None)
            if place and place.file and place.line:
                cycles[self.layout.name_at(address), _cut(place.file), place.line] += count
        return [
            LineCycles(function=function, file=file, line=line, cycles=count)
            for (function, file, line), count in cycles.most_common(most)
        ]

    @cached_property
    def profile(self) -> Profile:
        root = self._tree()
        return Profile(
            exchange=self.exchange,
            cycles=root.total_cycles,
            hashing=_hashing(root),
            functions=_functions(root),
            lines=tuple(self.lines),
            call_tree=_call_tree(root),
            deepest_stack=tuple(map(self._stack_frame, self.seen.deepest_stack)),
        )

    def _tree(self) -> _Node:
        harness_end = self.layout.address("pqfarm_harness_code_end")
        nodes: list[_Node] = []
        for seen in self.seen.nodes:
            start, caller = seen.function, seen.caller
            file = next((place.file for place in reversed(self.places[start])), None)
            function = self.layout.name_at(start), file and _cut(file)
            node = _Node(function, primitive_of(*function), start < harness_end)
            if caller is not None:
                node = nodes[caller].callees.setdefault(function, node)
            node.calls += seen.calls
            node.self_cycles += seen.cycles
            nodes.append(node)
        totals = [seen.cycles for seen in self.seen.nodes]
        for index, seen in reversed(list(enumerate(self.seen.nodes))):
            nodes[index].total_cycles += totals[index]
            if seen.caller is not None:
                totals[seen.caller] += totals[index]
        return nodes[0]

    def _stack_frame(self, seen: FrameAtAddress) -> StackFrame:
        place = next(reversed(self.places[seen.pc]), None)
        return StackFrame(
            function=self.layout.name_at(seen.pc),
            file=_cut(place.file) if place and place.file else None,
            line=place.line if place else None,
            stack_bytes=seen.bytes,
        )


def _cut(file: str) -> str:
    return file[-LONGEST_NAME:]


def _hashing(root: _Node) -> dict[Primitive, int]:
    """A primitive counts with all that it calls. The AES of NIST's generator is the harness's."""
    cycles = dict.fromkeys(Primitive, 0)
    pending = list(root.callees.values())
    while pending:
        node = pending.pop()
        if node.primitive and not node.is_harness:
            cycles[node.primitive] += node.total_cycles
        elif not node.is_harness:
            pending += node.callees.values()
    return cycles


def _functions(root: _Node) -> tuple[FunctionCycles, ...]:
    sums: dict[_Function, Counter[str]] = defaultdict(Counter)
    running: Counter[_Function] = Counter()
    pending = [(root, True)]
    while pending:
        node, entering = pending.pop()
        running[node.function] += 1 if entering else -1
        if entering:
            # A recursive call's cycles are already among those of the outermost.
            total = node.total_cycles if running[node.function] == 1 else 0
            sums[node.function].update(calls=node.calls, own=node.self_cycles, total=total)
            pending += [(node, False), *((callee, True) for callee in node.callees.values())]
    ranked = sorted(sums.items(), key=lambda item: (-item[1]["own"], item[0][0]))
    if len(ranked) > MOST_FUNCTIONS:
        rest = sum((counts for _, counts in ranked[MOST_FUNCTIONS - 1 :]), Counter[str]())
        rest["total"] = rest["own"]
        ranked[MOST_FUNCTIONS - 1 :] = [((_OTHERS, None), rest)]
    return tuple(
        FunctionCycles(
            function=name,
            file=file,
            calls=counts["calls"],
            self_cycles=counts["own"],
            total_cycles=counts["total"],
        )
        for (name, file), counts in ranked
    )


def _call_tree(root: _Node) -> tuple[Frame, ...]:
    narrowest = max(1, int(root.total_cycles * _NARROWEST_FRAME))
    while len(frames := tuple(_frames(root, 0, None, narrowest))) > MOST_FRAMES:
        narrowest *= 2
    return frames


def _frames(node: _Node, depth: int, within: Primitive | None, narrowest: int) -> Iterator[Frame]:
    primitive = within or (None if node.is_harness else node.primitive)
    yield Frame(
        function=node.function[0], depth=depth, cycles=node.total_cycles, primitive=primitive
    )
    for callee in sorted(node.callees.values(), key=lambda one: -one.total_cycles):
        if callee.total_cycles >= narrowest and depth < _DEEPEST_FRAME:
            yield from _frames(callee, depth + 1, primitive, narrowest)
