"""Lays out an annotated function for reading: alone under its source lines, or beside another."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby, zip_longest
from typing import NamedTuple

from pqfarm.reports.annotation import AnnotatedInstruction, Annotation

ReadFile = Callable[[str], bytes | None]

_LONGEST_SOURCE = 100
_MOST_TO_ALIGN = 10_000
"""Aligning takes quadratic time, so longer functions are only set side by side."""
# What an edit elsewhere changes: a branch's target, and the distance to a literal.
_POSITION = re.compile(r"[0-9a-f]+ <([^+>]*)[^>]*>|\[pc, #-?\d+\]")


class Heading(NamedTuple):
    """The function, source line or macro call that the instructions below it came from."""

    depth: int
    text: str
    cycles: int | None
    """Of those instructions, if there are several."""


class Indented(NamedTuple):
    depth: int
    instruction: AnnotatedInstruction


class Pair(NamedTuple):
    base: AnnotatedInstruction | None
    head: AnnotatedInstruction | None

    @property
    def differs(self) -> bool:
        if self.base is None or self.head is None:
            return True
        return (_essence(self.base), self.base.cycles) != (_essence(self.head), self.head.cycles)


def listing(annotation: Annotation, read: ReadFile) -> list[Heading | Indented]:
    @cache
    def lines_of(file: str) -> list[bytes]:
        return (read(posixpath.normpath(file)) or b"").splitlines()

    def origins(one: AnnotatedInstruction) -> tuple[str, ...]:
        holder = [f"In {one.within}"] if annotation.inlined_into else []
        if not (one.file and one.line):
            return (*holder, *one.macros)
        text = b"".join(lines_of(one.file)[one.line - 1 : one.line]).decode(errors="replace")
        inlined = [name for name in one.inlined[-1:] if name != annotation.function]
        place = " in ".join((f"{one.file}:{one.line}", *inlined))
        return (
            *holder,
            f"{place}  {' '.join(text.split())[:_LONGEST_SOURCE]}".rstrip(),
            *one.macros,
        )

    return list(_nested([(origins(one), one) for one in annotation.instructions], 0))


def _nested(
    rows: Sequence[tuple[tuple[str, ...], AnnotatedInstruction]], depth: int
) -> Iterator[Heading | Indented]:
    for origin, grouped in groupby(rows, lambda row: row[0][depth : depth + 1]):
        group = list(grouped)
        if origin:
            cycles = sum(one.cycles for _, one in group) if len(group) > 1 else None
            yield Heading(depth, origin[0], cycles)
            yield from _nested(group, depth + 1)
        else:
            yield from (Indented(depth, one) for _, one in group)


def reasons(instruction: AnnotatedInstruction) -> list[str]:
    return [f"{cycles:+,} {rule.reason}" for rule, cycles in instruction.stalls.items()]


def aligned(base: Annotation, head: Annotation) -> list[Pair]:
    old, new = base.instructions, head.instructions
    spans = [(0, len(old), 0, len(new))]
    if max(len(old), len(new)) <= _MOST_TO_ALIGN:
        matcher = SequenceMatcher(None, [*map(_essence, old)], [*map(_essence, new)])
        spans = [opcode[1:] for opcode in matcher.get_opcodes()]
    return [Pair(*both) for a, b, c, d in spans for both in zip_longest(old[a:b], new[c:d])]


def _essence(instruction: AnnotatedInstruction) -> str:
    return _POSITION.sub(r"<\1>", instruction.text)
