"""Picks out, from all that a build makes, the programs and libraries that hold a scheme's API."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from pqfarm.intake import c_text
from pqfarm.intake.builds import CompiledSource, Product, Purpose
from pqfarm.intake.repository import BuiltRepository
from pqfarm.intake.upload import FOR_TESTS
from pqfarm_agents.intake.commands import CommandOutput

_NIST_ENTRY = re.compile(r"crypto_(kem|sign)\w*_keypair$")
_MAKES_KEYS = re.compile(r"key_?(pair|gen)|gen(erate)?_?key", re.I)
_LAST_CALL = re.compile(r"(?<![a-z])(dec(aps?|apsulate)?|verify|open)$", re.I)
_INNER_SCHEME = re.compile(r"cpa|pke", re.I)
_INCLUDED_SOURCE = re.compile(r'#[ \t]*include[ \t]*"([^"\n]+\.c)"')
_FOR_ANSWERS = re.compile(r"kat|vector", re.I)
_FOR_TIMING = re.compile(r"bench|speed|stack|prof", re.I)
_NO_ENTRY, _NIST_NAMES = 0, 4


class Products:
    def __init__(self, repository: BuiltRepository) -> None:
        self._repository = repository
        self._defined: Callable[[str], frozenset[str]] = cache(self._read_definitions)

    def among(self, outputs: Sequence[CommandOutput]) -> list[Product]:
        """The most telling first."""
        loose = [one for one in outputs if one.path.endswith(".o") and not one.is_used]
        whole = [one for one in outputs if not one.path.endswith(".o")]
        whole.append(CommandOutput(path="", sources=tuple(s for one in loose for s in one.sources)))
        shared = [
            source
            for one in whole
            if not (one.is_program or self._entries(self._there(one.sources), _NIST_NAMES))
            for source in self._there(one.sources)
        ]
        found = [product for one in whole for product in self._of(one, shared)]
        # A library that the NIST API wraps is no implementation of its own.
        best = max((self.claim(one.entry.path) for one in found), default=_NO_ENTRY)
        kept = (one for one in found if self.claim(one.entry.path) == best)
        return sorted(kept, key=lambda product: product.purpose)

    def claim(self, path: str) -> int:
        """How surely the source defines the API."""
        names = self._defined(path)
        if any(map(_NIST_ENTRY.search, names)):
            return _NIST_NAMES
        makers = [name for name in names if _MAKES_KEYS.search(name)]
        if not makers or "main" in names:
            return _NO_ENTRY
        return 1 + any(map(_LAST_CALL.search, names)) + (not all(map(_INNER_SCHEME.search, makers)))

    def _of(self, output: CommandOutput, shared: Sequence[CompiledSource]) -> Iterator[Product]:
        sources = self._there(output.sources)
        entries = self._entries(sources)
        mains = [one for one in sources if "main" in self._defined(one.path) and one not in entries]
        main = None
        if output.is_program and mains:
            main = next((one for one in mains if FOR_TESTS.search(one.path)), mains[0])
        has_nist_names = bool(self._entries(entries, _NIST_NAMES))
        for entry in entries:
            others = [
                one
                for one in (*sources, *(() if output.is_program else shared))
                if one is not main
                and not (has_nist_names and one in entries)
                and not (one.path.endswith(c_text.CPP_SUFFIXES) and FOR_TESTS.search(one.path))
            ]
            yield Product(self._purpose(output, main), _one_of_each(entry, others), main)

    def _entries(self, sources: Sequence[CompiledSource], least: int = 1) -> list[CompiledSource]:
        best = max((self.claim(one.path) for one in sources), default=_NO_ENTRY)
        found = [one for one in sources if self.claim(one.path) == best >= least]
        return found if best == _NIST_NAMES else [one for one in found if one.path == found[0].path]

    def _there(self, sources: Sequence[CompiledSource]) -> list[CompiledSource]:
        return [one for one in sources if one.path in self._repository]

    def _purpose(self, output: CommandOutput, main: CompiledSource | None) -> Purpose:
        name = f"{posixpath.basename(output.path)} {posixpath.basename(main.path) if main else ''}"
        if not output.is_program:
            return Purpose.LIBRARY
        if _FOR_TIMING.search(name):
            return Purpose.BENCHMARK
        return Purpose.KNOWN_ANSWERS if _FOR_ANSWERS.search(name) else Purpose.PROGRAM

    def _read_definitions(self, path: str) -> frozenset[str]:
        """With those of the sources that it includes."""
        code, folder = self._repository.code(path), posixpath.dirname(path)
        parts = (
            posixpath.normpath(f"{folder}/{one}".lstrip("/"))
            for one in _INCLUDED_SOURCE.findall(code)
        )
        texts = [code, *(self._repository.code(one) for one in parts if one in self._repository)]
        telling = (text for text in texts if "main" in text or _MAKES_KEYS.search(text))
        return frozenset(name for text in telling for name in _symbols(text))


_symbols = cache(c_text.symbols_defined)


def difference(one: CompiledSource, other: CompiledSource) -> int:
    return len(one.defines.items() ^ other.defines.items())


def _one_of_each(
    entry: CompiledSource, others: Sequence[CompiledSource]
) -> tuple[CompiledSource, ...]:
    """Of a source that is compiled several times, the way that is most like the API's."""
    chosen = {entry.path: entry}
    for source in others:
        earlier = chosen.setdefault(source.path, source)
        if difference(source, entry) < difference(earlier, entry):
            chosen[source.path] = source
    return tuple(chosen.values())
