"""Cuts each file down to its conditionals and includes, since pcpp reads slowly."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from pqfarm.intake import c_text

UNREADABLE = "PQFARM_UNREADABLE"
"""Stands for a condition or a macro's body that pcpp is not shown."""

_MAX_LINE = 2_000
# With these, pcpp's lexer can run on into the next line, or take quadratic time.
_UNSAFE = re.compile(r"/\*|\\|\?\?/")
_DEFINED_NAME = re.compile(r"#[ \t]{0,99}define[ \t]{1,99}(\w+)")
_CONDITIONAL = re.compile(r"(if|elif)(n?def)?|else|endif")
_TESTS = {"def": "defined ", "ndef": "!defined ", None: ""}
_LONG_LONG = re.compile(r"\b(\d\w{0,20}?)ll(?=u?\b)", re.I)
"""pcpp knows only the suffix L."""


@dataclass
class Passage:
    """A file's text, up to its next conditional or #include. In an outline it is `#passage N`."""

    path: str
    text: str = ""
    macros: dict[str, str | None] = field(default_factory=dict)
    """The rest of each #define, or None for an #undef."""
    has_error: bool = False


class Outlines:
    def __init__(self, code: Mapping[str, str]) -> None:
        self._code = code
        self.passages: list[Passage] = []
        self.of = cache(lambda path: "\n".join(self._lines(path)) if path in code else None)

    @cached_property
    def macros(self) -> set[str]:
        """All that any file defines."""
        return {name for text in self._code.values() for name in _DEFINED_NAME.findall(text)}

    def _lines(self, path: str) -> Iterator[str]:
        passage, lines = Passage(path), list[str]()
        for name, rest in c_text.pieces(self._code[path]):
            if not (conditional := _CONDITIONAL.fullmatch(name)):
                lines.append(f"#{name} {rest}" if name else rest)
            if conditional or name == "include":
                yield self._closed(passage, lines)
                passage, lines = Passage(path), []
            passage.has_error |= name == "error"
            if conditional and conditional[1]:
                test = readable(_TESTS[conditional[2]] + rest)
                yield f"#{conditional[1]} {test or UNREADABLE}"
            elif conditional:
                yield f"#{name}"
            elif name in ("define", "undef") and (macro := re.match(r"\w+", rest)):
                definition = readable(rest) or f"{macro[0]} {UNREADABLE}"
                passage.macros[macro[0]] = definition if name == "define" else None
            elif name == "include" or (name, rest) == ("pragma", "once"):
                yield f"#{name} {readable(rest) or UNREADABLE}"
        yield self._closed(passage, lines)

    def _closed(self, passage: Passage, lines: list[str]) -> str:
        passage.text = "\n".join(lines)
        self.passages.append(passage)
        return f"#passage {len(self.passages) - 1}"


def readable(text: str) -> str | None:
    line = " ".join(text.split())
    return None if len(line) > _MAX_LINE or _UNSAFE.search(line) else _LONG_LONG.sub(r"\1L", line)
