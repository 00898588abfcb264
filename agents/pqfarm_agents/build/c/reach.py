"""For `link = "needed"`: what the API reaches, with the farm's generator in place of the code's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pqfarm.intake import c_text
from pqfarm.model.sources import SourceTree
from pqfarm.model.text import decode
from pqfarm_agents.build.tools.toolchain import Tools

GENERATORS = ("randombytes", "PQCLEAN_randombytes")
REFUSED = "refused.json"
"""What the compiler said of each source that it refused."""

_THE_HARNESS_HAS = ("main", "randombytes_init")
_SYMBOL = re.compile(r"^\S[^\n]*: (\S+) ([A-Za-z])\b", re.M)
_RENAMED = re.compile(r"#[ \t]*define[ \t]+randombytes\b(?:[ \t]+(\w+)[ \t]*$)?", re.M)
_LONGER_NAME = re.compile(r"\b\w{1,200}randombytes\b")


@dataclass(frozen=True)
class Symbols:
    defined: frozenset[str]
    undefined: frozenset[str]


def symbols_of(path: str, tools: Tools) -> Symbols:
    """`path` starts at the top of the workspace."""
    listed = _SYMBOL.findall(tools.global_symbols(path))
    undefined = frozenset(name for name, kind in listed if kind == "U")
    return Symbols(frozenset(name for name, _ in listed) - undefined, undefined)


@dataclass(frozen=True)
class GeneratorNames:
    """Tells `randombytes` under a namespace from another function whose name ends alike."""

    tree: SourceTree

    def __contains__(self, symbol: str) -> bool:
        aliases = _RENAMED.findall(self._text)
        if symbol in GENERATORS or symbol in aliases:
            return True
        is_spelt_out = any(map(symbol.endswith, _LONGER_NAME.findall(self._text)))
        return bool(aliases) and symbol.endswith("randombytes") and not is_spelt_out

    @cached_property
    def _text(self) -> str:
        texts = (text for text in self.tree.files.values() if b"randombytes" in text)
        return "\n".join(c_text.without_comments(decode(text)) for text in texts)


def may_clash(compiled: bytes) -> bool:
    return b"randombytes" in compiled or b"\0main\0" in compiled


def without_own_generator(symbols: Symbols, names: GeneratorNames) -> dict[str, str]:
    """The macros that set an object's generator and `main` aside, and call the farm's generator."""
    own = [name for name in symbols.defined if name in _THE_HARNESS_HAS or name in names]
    called = [name for name in symbols.undefined if name in names and name not in GENERATORS]
    return {name: f"own_{name}" for name in own} | dict.fromkeys(called, GENERATORS[0])


def reached_part(library: str, binding: str, tools: Tools) -> str:
    """One object, of the library's members that the binding reaches."""
    output = "reached.o"
    tools.extract(library, sorted(symbols_of(binding, tools).undefined), output)
    return output


def refused_and_needed(
    refused: Mapping[str, str], missing: frozenset[str], tree: SourceTree
) -> str | None:
    """The first refused source that defines a missing symbol, with or without a namespace."""
    wanted = [name for name in missing if "randombytes" not in name]
    for source in refused:
        defined = c_text.symbols_defined(c_text.without_comments(decode(tree.files[source])))
        if any(name == own or name.endswith(f"_{own}") for own in defined for name in wanted):
            return source
    return None
