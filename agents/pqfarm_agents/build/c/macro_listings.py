"""Opens assembly macros up. Debug information names only the line that used the outermost."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pqfarm_agents.build.c.harness import public_headers
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.tools.keys import build_key
from pqfarm_agents.build.tools.tool_runs import LimitReached
from pqfarm_agents.build.tools.toolchain import ToolFailed, Tools
from pqfarm_agents.system.cache import Files, cached
from pqfarm_agents.system.processes import as_text
from pqfarm_agents.system.sandbox import Sandbox

_DEEPEST = 12
# The line's number, any offset and bytes, a ">" for each macro that it lies in, and its text.
_LINE = re.compile(r"^ *\d+ (?:([0-9a-f]{4,}) [0-9A-F]+)? *\t(>*)(.*)$", re.M)
_LABELS_AND_COMMENTS = re.compile(r"^(?:\s*[\w.$]+:)+|(?:@|//).*|/\*.*?(?:\*/|$)")
_SECTION = re.compile(r'\.(?:push)?section\s+"?([^\s,"]+)|(\.text|\.data|\.bss)\b')


class MacroExpansion(NamedTuple):
    """Of one instruction."""

    macros: tuple[str, ...]
    written: str | None


def expansions(
    library: Library, members: Iterable[str], sandbox: Sandbox
) -> dict[tuple[str, str, int], MacroExpansion]:
    """By member, section and offset. It assembles anew, as a listing can make a build fail."""
    named = {f"{source.replace('/', '%')}.o": source for source in library.sources}
    sources = {
        one: named[one] for one in sorted(members) if named.get(one, "").endswith((".s", ".S"))
    }

    def assemble() -> Files:
        rows = []
        with sandbox.workspace(public_headers()) as workspace:
            workspace.put_all("source", library.tree.files)
            tools = Tools(library.target.toolchain, workspace, "source")
            for member, source in sources.items():
                with suppress(ToolFailed, LimitReached):
                    flags = [*library.flags_for(source), "-Wa,-almc=../listing"]
                    tools.compile(source, "../listed.o", flags)
                    rows += [(member, *row) for row in _read(as_text(workspace.read("listing")))]
        return {"json": json.dumps(rows).encode()}

    rows = (
        json.loads(cached(build_key("macros", library.key, sources), assemble)["json"])
        if sources
        else []
    )
    return {
        (member, section, offset): MacroExpansion(tuple(macros), written)
        for member, section, offset, macros, written in rows
    }


def _read(listing: str) -> Iterator[tuple[str, int, list[str], str | None]]:
    section = previous = ".text"
    calls: list[str] = []
    for offset, marks, line in _LINE.findall(listing):
        text = " ".join(_LABELS_AND_COMMENTS.sub("", line).replace(",", ", ").split())
        if not text:
            continue
        calls[len(marks) :] = [text]
        if named := _SECTION.match(text):
            section, previous = named[1] or named[2], section
        elif text.startswith((".popsection", ".previous")):
            section, previous = previous, section
        elif offset:
            is_one_instruction = text[0].isalpha() and ";" not in text
            yield (
                section,
                int(offset, 16),
                calls[1:-1][:_DEEPEST],
                text if is_one_instruction else None,
            )
