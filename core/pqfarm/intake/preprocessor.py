"""Follows #if and #include, to tell which text of a folder the compiler will read.

Intake has no compiler, and serves every target at once. So a branch that turns on the compiler's
or the farm's own macros stays undecided: it may be compiled, and is not certain to be.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from pqfarm.intake import c_text
from pqfarm.intake.macros import Budget, Macros, Unknown

_MAX_INCLUDE_DEPTH = 20
_MAX_READINGS = 4
_CHARACTERS_A_STEP = 200
_STEPS_A_UNIT = 200_000
_STEPS_A_FOLDER = 1_000_000
_FARMS_MACROS = re.compile(r"PQM4|MUPQ\w*|SUPERCOP|PQFARM_\w+|CRYPTO_(\w*NAMESPACE\w*|ALIGN)")
_OTHER_SYSTEMS = re.compile(r"_WIN(32|64)|_MSC_VER|__(APPLE|CYGWIN|MINGW\d+|\w+BSD)__")
_DEFINED_NAME = re.compile(r"#[ \t]{0,99}define[ \t]{1,99}(\w+)")


@dataclass
class Unit:
    """A translation unit: some files, and all that they include."""

    macros: Macros
    possible: dict[str, str] = field(default_factory=dict)
    """By file, the text that is compiled for some target. Strings are emptied."""
    certain: dict[str, str] = field(default_factory=dict)
    """The same, for every target."""
    absent: set[str] = field(default_factory=set)
    """The headers that it is certain to include, and that are not in the folder."""
    is_refused: bool = False
    """It is certain to meet an #error."""

    @property
    def text(self) -> str:
        return "\n".join(self.possible.values())


class Preprocessor:
    def __init__(
        self,
        code: Mapping[str, str],
        defines: Mapping[str, str],
        include_folders: Sequence[str],
        undecided: Collection[str] = (),
    ) -> None:
        """`code` has each file's text, without comments. `undecided` macros go by the target."""
        self._code = code
        self._defines = defines
        self._include_folders = include_folders
        self._undecided = undecided
        self._steps_left = _STEPS_A_FOLDER
        self._pieces = cache(lambda path: list(c_text.pieces(code[path])))
        self._units: dict[tuple[str, ...], Unit] = {}

    def unit(self, *files: str) -> Unit:
        if files not in self._units:
            self._units[files] = self._preprocess(
                files, Macros(self._defines, self._goes_by_target)
            )
        return self._units[files]

    def constants(self, *headers: str) -> Macros:
        """As a compiler with no macros of its own would see them."""
        unit = self._preprocess(headers, Macros(self._defines))
        return Macros({}) if unit.is_refused else unit.macros

    def finds(self, pattern: re.Pattern[str], sources: Iterable[str]) -> bool:
        """Whether compiling the sources may meet the pattern."""
        if not any(map(pattern.search, self._code.values())):
            return False
        return any(pattern.search(self.unit(source).text) for source in sources)

    def _preprocess(self, files: Sequence[str], macros: Macros) -> Unit:
        unit, readings = Unit(macros), Counter[str]()
        macros.budget = Budget(allowed := min(_STEPS_A_UNIT, self._steps_left))
        try:
            for path in files:
                self._read(path, unit, readings, is_certain=True, depth=0)
        except Unknown:
            # No branch is ruled out. Past the whole folder's budget, no #include is followed.
            reached = self._reached(files) if allowed else filter(self._code.__contains__, files)
            unit = Unit(Macros({}), {path: self._code[path] for path in reached})
        self._steps_left -= allowed - max(0, macros.budget.steps)
        macros.budget = Budget(_STEPS_A_UNIT)
        return unit

    def _read(
        self, path: str, unit: Unit, readings: Counter[str], is_certain: bool, depth: int
    ) -> None:
        if path not in self._code or readings[path] >= _MAX_READINGS or depth > _MAX_INCLUDE_DEPTH:
            return
        readings[path] += 1
        possible: list[str] = []
        certain: list[str] = []
        branches = _Branches(is_certain)
        for name, rest in self._pieces(path):
            unit.macros.budget.spend(1 + len(rest) // _CHARACTERS_A_STEP)
            if branches.follow(name, rest, unit.macros) or branches.is_compiled is False:
                continue
            sure = bool(branches.is_compiled)
            line = f"#{name} {rest}" if name else rest
            possible.append(line)
            certain.append(line if sure else "")
            if name == "include":
                self._include(rest, path, unit, readings, sure, depth)
            elif name == "pragma" and rest == "once" and sure:
                readings[path] = _MAX_READINGS
            elif name in ("define", "undef"):
                unit.macros.obey(name, rest, sure)
            unit.is_refused |= sure and name == "error"
        for texts, lines in ((unit.possible, possible), (unit.certain, certain)):
            texts[path] = "\n".join([texts.get(path, ""), *lines])

    def _include(
        self, argument: str, path: str, unit: Unit, readings: Counter[str], sure: bool, depth: int
    ) -> None:
        wanted = c_text.included_name(argument) or unit.macros.string(argument)
        if not wanted:
            unit.macros.doubt_unless_defined(self._own_macros)
        elif found := self._find(wanted, path):
            self._read(found, unit, readings, sure, depth + 1)
        elif sure:
            unit.absent.add(wanted)

    def _find(self, wanted: str, includer: str) -> str | None:
        folders = (posixpath.dirname(includer), "", *self._include_folders)
        paths = (posixpath.normpath(posixpath.join(folder, wanted)) for folder in folders)
        return next((path for path in paths if path in self._code), None)

    def _reached(self, files: Sequence[str]) -> list[str]:
        """Through every branch."""
        reached = [path for path in files if path in self._code]
        for path in reached:
            names = (
                c_text.included_name(rest) for key, rest in self._pieces(path) if key == "include"
            )
            found = {self._find(name, path) for name in names if name}
            reached += sorted(filter(None, found - set(reached)))
        return reached

    @cached_property
    def _own_macros(self) -> set[str]:
        return {name for text in self._code.values() for name in _DEFINED_NAME.findall(text)}

    def _goes_by_target(self, macro: str) -> bool:
        if macro in self._undecided or _FARMS_MACROS.fullmatch(macro):
            return True
        # Many an include guard takes a name that is reserved for the compiler.
        is_reserved = macro.startswith("_") and macro not in self._own_macros
        return is_reserved and not _OTHER_SYSTEMS.fullmatch(macro)


class _Branches:
    """The open #if directives of a file. None stands for undecided."""

    def __init__(self, is_certain: bool) -> None:
        # For each: whether this branch is compiled, and whether it or an earlier one was chosen.
        self._open: list[tuple[bool | None, bool | None]] = [(is_certain or None, True)]

    @property
    def is_compiled(self) -> bool | None:
        return self._open[-1][0]

    def follow(self, name: str, rest: str, macros: Macros) -> bool:
        """Whether the directive was a conditional one."""
        if name in ("if", "ifdef", "ifndef"):
            self._enter(name, rest, macros, chosen_before=False)
        elif name in ("elif", "elifdef", "elifndef", "else", "endif"):
            if len(self._open) > 1:
                chosen_before = self._open.pop()[1]
                if name != "endif":
                    condition = ("if", "1") if name == "else" else (name.removeprefix("el"), rest)
                    self._enter(*condition, macros, chosen_before)
        else:
            return False
        return True

    def _enter(self, name: str, rest: str, macros: Macros, chosen_before: bool | None) -> None:
        if self.is_compiled is False or chosen_before:
            self._open.append((False, True))
            return
        holds = macros.holds(name, rest)
        is_sure = self.is_compiled and chosen_before is False
        chosen = holds if holds is not False else chosen_before
        self._open.append((None if holds and not is_sure else holds, chosen))
