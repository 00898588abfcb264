"""Tells which text of a folder the compiler will read, by running pcpp on its directives.

Intake has no compiler, and serves every target at once. So a branch that turns on the compiler's
or the farm's own macros stays undecided: it may be compiled, and is not certain to be.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from itertools import product

import pcpp

from pqfarm.intake import c_text
from pqfarm.intake.outlines import UNREADABLE, Outlines, readable
from pqfarm.intake.pcpp_limits import BoundedCpp, PastLimit, Token

_CHARACTERS_A_UNIT = 1_000_000
_CHARACTERS_A_FOLDER = 3_000_000
_MAX_ASSUMPTIONS = 4
_MAX_STATEMENT = 4_000
_INCLUDED = re.compile(r'#[ \t]{0,9}include[ \t]{0,9}["<]([^">\n]{1,300})')
_FARMS_MACROS = re.compile(r"PQM4|MUPQ\w*|SUPERCOP|PQFARM_\w+|CRYPTO_(\w*NAMESPACE\w*|ALIGN)")
_OTHER_SYSTEMS = re.compile(r"_WIN(32|64)|_MSC_VER|__(APPLE|CYGWIN|MINGW\d+|\w+BSD)__")
# pcpp trips over a malformed directive, where a compiler would report it.
_GIVING_UP = (PastLimit, RecursionError, LookupError, AssertionError, AttributeError, TypeError)


@dataclass
class Unit:
    """A translation unit: some files, and all that they include."""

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


@dataclass(frozen=True)
class Expansion:
    """A header as a compiler with no macros of its own would see it."""

    text: str
    """The statements that were asked for, with their macros expanded."""
    macros: Collection[str]
    expand: Callable[[str], str]
    constant: Callable[[str], int | str | None]


class Preprocessor:
    def __init__(
        self,
        code: Mapping[str, str],
        defines: Mapping[str, str],
        include_folders: Sequence[str],
        undecided: Collection[str] = (),
    ) -> None:
        """`code` has each file's text, without comments. `undecided` macros go by the target."""
        self.code = code
        self._defines = defines
        self.include_folders = include_folders
        self._undecided = undecided
        self._budget = _CHARACTERS_A_FOLDER
        self._outlines = Outlines(code)
        self.unit = cache(self._unit)

    def constants(self, headers: Sequence[str], names: Iterable[str]) -> dict[str, int | str]:
        """Those that can be read, as a compiler with no macros of its own would see them."""
        return self._run(headers, lambda _: False, names)[1]

    def expansion(self, header: str, wanted: re.Pattern[str]) -> Expansion | None:
        """None if it is past the budget. `wanted` picks statements, since pcpp expands slowly."""
        allowed = min(_CHARACTERS_A_UNIT, self._budget)
        cpp = _ExpandingCpp(self._outlines, self.include_folders, wanted, allowed)
        try:
            cpp.read(self._defines, [header])
        except _GIVING_UP:
            return None
        finally:
            self._budget -= allowed - max(0, cpp.budget)
        return Expansion(" ".join(cpp.statements), cpp.defined, cpp.expanded, cpp.evaluated)

    def finds(self, pattern: re.Pattern[str], sources: Iterable[str]) -> bool:
        """Whether compiling the sources may meet the pattern."""
        if not any(map(pattern.search, self.code.values())):
            return False
        return any(pattern.search(self.unit(source).text) for source in sources)

    def _unit(self, *files: str) -> Unit:
        return self._run(files, self._goes_by_target)[0]

    def _run(
        self, files: Sequence[str], goes_by_target: Callable[[str], bool], names: Iterable[str] = ()
    ) -> tuple[Unit, dict[str, int | str]]:
        files = [path for path in files if path in self.code]
        allowed = min(_CHARACTERS_A_UNIT, self._budget)
        cpp = _TargetlessCpp(self._outlines, self.include_folders, goes_by_target, allowed)
        try:
            cpp.read(self._defines, files)
            values = {name: cpp.constant(name) for name in names if not cpp.unit.is_refused}
            return cpp.unit, {name: value for name, value in values.items() if value}
        except _GIVING_UP:
            # No branch is ruled out, and nothing is certain.
            reached = self._under_any_condition([*cpp.unit.possible, *files])
            return Unit({path: self.code[path] for path in reached}), {}
        finally:
            self._budget -= allowed - max(0, cpp.budget)

    def _under_any_condition(self, files: Sequence[str]) -> list[str]:
        """The files, and all that their text includes."""
        reached, ahead = dict[str, None](), list(reversed(files))
        while ahead:
            if (path := ahead.pop()) in self.code and path not in reached:
                reached[path] = None
                folders = (posixpath.dirname(path), "", *self.include_folders)
                names = dict.fromkeys(_INCLUDED.findall(self.code[path]))
                ahead += (posixpath.normpath(posixpath.join(f, n)) for n in names for f in folders)
        return list(reached)

    def _goes_by_target(self, macro: str) -> bool:
        if macro in self._undecided or _FARMS_MACROS.fullmatch(macro):
            return True
        # Many an include guard takes a name that is reserved for the compiler.
        is_reserved = macro.startswith("_") and macro not in self._outlines.macros
        return is_reserved and not _OTHER_SYSTEMS.fullmatch(macro)


class _TargetlessCpp(BoundedCpp):
    """pcpp enters both branches of an undecided #if, and passes its directives through."""

    def __init__(
        self,
        outlines: Outlines,
        include_folders: Sequence[str],
        goes_by_target: Callable[[str], bool],
        budget: int,
    ) -> None:
        super().__init__(outlines.of, include_folders, budget)
        self.unit = Unit()
        self._outlines = outlines
        self._goes_by_target = goes_by_target
        self._undecided_ifs = 0
        self._follows_undecided = False
        self._definitions: dict[str, str | None] = {}
        self._is_sure: dict[str, bool] = {}
        self._assumed: dict[str, bool] = {}
        self._undefined_is_zero = True

    def read(self, defines: Mapping[str, str], files: Sequence[str]) -> None:
        stated = {name.partition("(")[0]: f"{name} {value}" for name, value in defines.items()}
        self._note(stated, sure=True)
        for path in files:
            text = self.on_file_open(False, f"/{path}").read()
            self.temp_path = [f"/{path.rpartition('/')[0]}"]
            for token in self.parsegen(text, path, f"/{path}"):
                self._undecided_ifs += (token.value == "if") - (token.value == "endif")

    def constant(self, name: str) -> int | str | None:
        self._undefined_is_zero = False
        tokens = self.expand_macros(self.tokenize(name))
        words = [token.value for token in tokens if token.value.strip()]
        if all(word.startswith('"') for word in words):
            return "".join(word.strip('"') for word in words)
        return self._value(tokens, {})

    def expand_macros(self, tokens: list[Token], expanding_from: Sequence[str] = ()) -> list[Token]:
        """Few macros are ever used in a directive, so each is parsed only then."""
        for token in tokens:
            if token.value not in self.macros and (text := self._definitions.get(token.value)):
                self.spend(len(text))
                self.define(text)
        return super().expand_macros(tokens, expanding_from)

    def evalexpr(self, tokens: list[Token]) -> tuple[int, list[Token] | None]:
        """It is decided if it is the same whichever of the doubtful macros are defined."""
        doubtful = sorted({token.value for token in tokens if self._in_doubt(token.value)})
        doubtful = doubtful[:_MAX_ASSUMPTIONS]
        values = (
            self._value(tokens, dict(zip(doubtful, assumed, strict=True)))
            for assumed in product((False, True), repeat=len(doubtful))
        )
        truths = {None if value is None else bool(value) for value in values}
        # pcpp can lose a true #elif that follows an undecided #if.
        if truths == {False} or (truths == {True} and not self._follows_undecided):
            return int(True in truths), None
        return 0, []

    def on_directive_handle(
        self, directive: Token, arguments: list[Token], is_undecided: bool, before: list[Token]
    ) -> bool:
        self._follows_undecided = is_undecided and directive.value == "elif"
        return True

    def on_directive_unknown(self, directive: Token, arguments: list[Token], *_: object) -> bool:
        """`#passage N`, in a branch that is compiled."""
        passage, sure = self._outlines.passages[int(arguments[0].value)], not self._undecided_ifs
        self.spend(len(self.unit.possible.get(passage.path, "") + passage.text) // 1_000)
        for texts in (self.unit.possible, self.unit.certain)[: 1 + sure]:
            texts[passage.path] = f"{texts.pop(passage.path, '')}\n{passage.text}"
        self.unit.is_refused |= sure and passage.has_error
        self._note(passage.macros, sure)
        return True

    def on_include_not_found(self, is_malformed: bool, _: bool, folder: str, name: str) -> None:
        if is_malformed:  # It might have defined anything.
            self.spend(len(self._outlines.macros))
            undefined = (one for one in self._outlines.macros if not self._definitions.get(one))
            self._is_sure |= dict.fromkeys(undefined, False)
        elif not self._undecided_ifs:
            self.unit.absent.add(name)
        raise pcpp.OutputDirective(pcpp.Action.IgnoreAndRemove)

    def on_unknown_macro_in_defined_expr(self, token: Token) -> bool | None:
        if self._in_doubt(token.value):
            return self._assumed.get(token.value)
        return bool(self._definitions.get(token.value))

    def on_unknown_macro_in_expr(self, name: str) -> int:
        """An error counts only if `&&` or `||` does not pass over it."""
        if self._in_doubt(name) or name == UNREADABLE or not self._undefined_is_zero:
            raise NameError(name)
        return 0

    def on_unknown_macro_function_in_expr(self, name: str) -> None:
        raise NameError(name)

    def _note(self, definitions: Mapping[str, str | None], sure: bool) -> None:
        self.spend(len(definitions))
        for name, text in definitions.items():
            self.macros.pop(name, None)
            self._definitions[name], self._is_sure[name] = text if sure else None, sure

    def _in_doubt(self, name: str) -> bool:
        return not self._is_sure[name] if name in self._is_sure else self._goes_by_target(name)

    def _value(self, tokens: list[Token], assumed: dict[str, bool]) -> int | None:
        self._assumed, errors = assumed, self.return_code
        value, partial = super().evalexpr(list(map(copy, tokens)))
        return int(value) if partial is None and errors == self.return_code else None


class _ExpandingCpp(_TargetlessCpp):
    """Expands code where it stands, as a header may undefine a macro once it has used it."""

    def __init__(
        self,
        outlines: Outlines,
        include_folders: Sequence[str],
        wanted: re.Pattern[str],
        budget: int,
    ) -> None:
        super().__init__(outlines, include_folders, lambda _: False, budget)
        self.statements: list[str] = []
        self._wanted = wanted
        self._unfinished = ""

    @property
    def defined(self) -> list[str]:
        return [name for name, text in self._definitions.items() if text]

    def expanded(self, text: str) -> str:
        try:
            return "".join(token.value for token in self.expand_macros(self.tokenize(text)))
        except _GIVING_UP:
            return ""

    def evaluated(self, text: str) -> int | str | None:
        try:
            return self.constant(text)
        except _GIVING_UP:
            return None

    def on_directive_unknown(self, directive: Token, arguments: list[Token], *_: object) -> bool:
        passage = self._outlines.passages[int(arguments[0].value)]
        self.spend(len(passage.text) // 100)
        for name, rest in c_text.pieces(passage.text):
            macro = re.match(r"\w+", rest) if name in ("define", "undef") else None
            if macro:
                self._note({macro[0]: readable(rest) if name == "define" else None}, sure=True)
            elif not name:
                *finished, unfinished = re.split(r"[;{}]", f"{self._unfinished} {rest}")
                self._unfinished = unfinished[-_MAX_STATEMENT:]
                for statement in filter(self._wanted.search, finished):
                    self.statements.append(f"{self.expanded(readable(statement) or '')};")
        return True
