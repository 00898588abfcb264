"""One-line edits of C and assembly, of the kinds that people make by mistake."""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from pqfarm.model.sources import SourceTree

Operator = tuple[re.Pattern[str], Callable[[re.Match[str]], tuple[str, ...]]]
"""What it finds in a line, and all that it may put there."""

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*|^\s*#\s*(?:include|if|el|end|pragma)[^\n]*", re.S | re.M)
_ASSEMBLY_SUFFIXES = (".S", ".inc")


def _swaps(table: Mapping[str, str], before: str = " ", after: str = " ") -> Operator:
    words = "|".join(map(re.escape, table))
    return re.compile(f"(?<={before})({words})(?={after})"), lambda found: (table[found[0]],)


def _neighbours(found: re.Match[str]) -> tuple[str, ...]:
    value, form = int(found[0], 0), hex if "x" in found[0] else str
    return tuple(form(one) for one in (value - 1, value + 1) if one >= 0)


_NUMBER = re.compile(r"(?<![\w.])(0x[0-9A-Fa-f]+|[1-9]\d*|0)(?![\w:.])")
_OF_C: tuple[Operator, ...] = (
    _swaps({"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}),
    _swaps({"+": "-", "-": "+", "+=": "-=", "-=": "+=", "<<": ">>", ">>": "<<"}),
    _swaps({"&": "|", "|": "^", "^": "|", "&&": "||", "||": "&&", "|=": "=", "&=": "="}),
    _swaps({"uint32_t": "uint16_t", "int32_t": "int16_t", "uint16_t": "uint8_t"}, r"\b", r"\b"),
    (_NUMBER, _neighbours),
    (re.compile(r"(?<=    )(\w+\(.*\)|[\w\[\].>*-]+ [-+|&^]?= .*);$"), lambda _: (";",)),
)
_MNEMONICS = {"add": "sub", "sub": "add", "lsr": "asr", "asr": "lsr", "mla": "mls", "mls": "mla"}
_MNEMONICS |= {"uadd16": "usub16", "usub16": "uadd16", "smmulr": "smmul", "ubfx": "sbfx"}
_MNEMONICS |= {"blo": "bls", "smulwb": "smulwt", "smlabb": "smlatb", "smuad": "smusd"}
_OF_ASSEMBLY: tuple[Operator, ...] = (
    _swaps(_MNEMONICS, after=r"[ .]"),
    (_NUMBER, _neighbours),
    (re.compile(r"(?<=, )([\\\w]+), ([\\\w]+)$"), lambda found: (f"{found[2]}, {found[1]}",)),
    (re.compile(r"(?<=^    )[a-z\\].*"), lambda _: ("",)),
)


@dataclass(frozen=True)
class Edit:
    file: str
    line: int
    old: str
    new: str

    def applied_to(self, tree: SourceTree) -> SourceTree:
        lines = tree.files[self.file].decode().split("\n")
        lines[self.line - 1] = self.new
        return SourceTree(files={**tree.files, self.file: "\n".join(lines).encode()})


def edits_of(
    files: Mapping[str, bytes], is_assembly: bool, chance: random.Random
) -> Iterator[Edit]:
    """All that there are. The operators take turns, so that no table of numbers crowds them out."""
    suffixes, operators = (
        (_ASSEMBLY_SUFFIXES, _OF_ASSEMBLY) if is_assembly else ((".c", ".h"), _OF_C)
    )
    chosen = {name: files[name].decode() for name in sorted(files) if name.endswith(suffixes)}
    groups = [list(_sites(chosen, operator)) for operator in operators]
    for group in groups:
        chance.shuffle(group)
    while groups := [group for group in groups if group]:
        yield from (group.pop() for group in groups)


def _sites(files: Mapping[str, str], operator: Operator) -> Iterator[Edit]:
    pattern, replacements = operator
    for name, text in files.items():
        code = _COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
        for number, (line, bare) in enumerate(zip(*map(str.splitlines, (text, code)), strict=True)):
            for found in pattern.finditer(bare.rstrip()):
                start, end = line[: found.start()], line[found.end() :]
                for new in replacements(found):
                    yield Edit(name, number + 1, line, start + new + end)
