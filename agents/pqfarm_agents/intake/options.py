"""Finds a build's options and their values, in the text of its scripts."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping

from pqfarm.intake.builds import BuildSystem

_VALUE = r"([A-Za-z0-9][\w.+-]{0,80})"
_COMPARED = {
    BuildSystem.MAKE: re.compile(
        rf"""ifn?eq[ \t]*[("']+\$[({{](\w+)[)}}]["']?[ \t]*,?[ \t]*["']?{_VALUE}["']?[ \t]*[)"']"""
    ),
    BuildSystem.CMAKE: re.compile(
        rf'[( ]"?(?:\$\{{)?(\w+)\}}?"?\s+(?:STREQUAL|MATCHES|EQUAL)\s+"?{_VALUE}"?\s*[) ]'
    ),
}
_LISTED = {
    BuildSystem.CMAKE: re.compile(
        r"set_property\(\s*CACHE\s+(\w+)\s+PROPERTY\s+STRINGS([^)]*)", re.I
    ),
    BuildSystem.MESON: re.compile(r"option\(\s*'([\w-]+)'[^()]*?choices\s*:\s*\[([^\]]*)"),
}
_NAMES_A_FILE = re.compile(
    rf"^(\w*(?:PARAM|VARIANT|SCHEME|LEVEL)\w*)[ \t]*[:?]?=[ \t]*{_VALUE}[ \t]*$", re.M | re.I
)
_SCRIPTS = {
    BuildSystem.MAKE: re.compile(r"(makefile[^/]*|\.mk|\.make)$", re.I),
    BuildSystem.CMAKE: re.compile(r"(CMakeLists\.txt|\.cmake)$"),
    BuildSystem.MESON: re.compile(r"meson[._]options(\.txt)?$"),
}
_SWITCH = re.compile(r"[01yn]|yes|no|on|off|true|false", re.I)
_IMPLEMENTATION = re.compile(
    r"ref(erence)?|opt(imi[sz]ed)?\d*|clean|portable|generic|avx\w*|s+e\d\w*|neon|(broad|has)well",
    re.I,
)
_SURROUNDINGS = re.compile(
    r"darwin|linux|win\w*|\w+bsd|x86\w*|i.86|amd64|arm\w*|aarch64\w*|gcc|gnu|\w*clang|msvc|debug"
    r"|release|system|auto|clean|all",
    re.I,
)
_NOT_THE_USERS = re.compile(r"CMAKE_\w+|MAKE\w+")


class Options:
    def __init__(self, system: BuildSystem, scripts: Mapping[str, str], paths: Collection[str]):
        names = filter(_SCRIPTS[system].search, scripts) if system in _SCRIPTS else ()
        text = "\n".join(re.sub(r"#.*", "", scripts[name]) for name in names)
        found: dict[str, dict[str, None]] = {}
        for name, value in _stated(system, text, paths):
            found.setdefault(name, {})[value] = None
        self._values = {
            name: list(values)
            for name, values in found.items()
            if not _NOT_THE_USERS.fullmatch(name)
            and not re.search(rf"\b{re.escape(name)}[ \t]*[:?]?=[^\n]*\$\(shell", text)
        }

    @property
    def of_implementations(self) -> dict[str, list[str]]:
        """Those that choose among `ref`, `avx2` and the like."""
        return {
            name: values
            for name, values in self._values.items()
            if sum(bool(_IMPLEMENTATION.fullmatch(value)) for value in values) > 1
        }

    @property
    def perhaps_of_parameters(self) -> dict[str, list[str]]:
        return {
            name: values
            for name, values in self._values.items()
            if not all(map(_SWITCH.fullmatch, values))
            and not any(map(_IMPLEMENTATION.fullmatch, values))
            and not any(map(_SURROUNDINGS.fullmatch, values))
        }


def _stated(system: BuildSystem, text: str, paths: Collection[str]) -> Iterator[tuple[str, str]]:
    if system in _COMPARED:
        yield from _COMPARED[system].findall(text)
    for name, listed in _LISTED[system].findall(text) if system in _LISTED else ():
        yield from ((name, value) for value in re.findall(_VALUE, listed))
    for name, usual in _NAMES_A_FILE.findall(text) if system is BuildSystem.MAKE else ():
        yield from ((name, value) for value in _named_alike(usual, paths))


def _named_alike(usual: str, paths: Collection[str]) -> Iterator[str]:
    """With `PARAMS = small` and params/small.h, the values for the files beside that one."""
    named = (one for one in sorted(paths) if len(usual) > 2 and usual in posixpath.basename(one))
    if path := next((one for one in named if one.endswith(".h")), None):
        before, _, after = path.rpartition(usual)
        pattern = re.compile(f"{re.escape(before)}{_VALUE}{re.escape(after)}")
        yield from (found[1] for one in sorted(paths) if (found := pattern.fullmatch(one)))
