"""pcpp, made fit for uploads: it opens no file, prints nothing, and does bounded work."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import pcpp

Token = Any

_MAX_EXPANSION = 10_000
_MAX_INCLUDE_DEPTH = 20
_MAX_READINGS = 4
_MAX_SHIFT = 64
_ENDS_A_SHIFT = {*"<>&|^?:,", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}


class PastLimit(Exception):
    pass


class BoundedCpp(pcpp.Preprocessor):  # type: ignore[misc]
    def __init__(
        self, read: Callable[[str], str | None], include_folders: Sequence[str], budget: int
    ) -> None:
        """`read` gives a file's text, if it exists. `budget` counts characters."""
        super().__init__()
        self.budget = budget
        self.path = ["/", *(f"/{folder}" for folder in include_folders)]
        self.temp_path = ["/"]
        self.macros.clear()
        self.auto_pragma_once_enabled = self.expand_filemacro = False
        self.expand_linemacro = self.expand_countermacro = False
        self._read = read
        self._readings = Counter[str]()
        self._evaluate_unchecked, self.evaluator = self.evaluator, self._evaluate  # type: ignore[has-type]

    def spend(self, characters: int) -> None:
        self.budget -= characters
        if self.budget < 0:
            raise PastLimit

    def on_error(self, file: str, line: int, message: str) -> None:
        self.return_code += 1

    def on_file_open(self, is_system_include: bool, path: str) -> io.StringIO:
        self.spend(len(path))
        if (text := self._read(path.lstrip("/"))) is None:
            raise FileNotFoundError(path)
        self._readings[path] += 1
        if self._readings[path] > _MAX_READINGS:
            return io.StringIO()
        if self.include_depth > _MAX_INCLUDE_DEPTH:
            raise PastLimit
        self.spend(len(text))
        return io.StringIO(text)

    def include(self, tokens: list[Token], line: list[Token]) -> Iterator[Token]:
        """Only the nearest includer's folder is searched, as by GCC. pcpp would try each one's."""
        includers, self.temp_path = self.temp_path, self.temp_path[:1]
        yield from super().include(tokens, line)
        self.temp_path = includers

    def expand_macros(self, tokens: list[Token], expanding_from: Sequence[str] = ()) -> list[Token]:
        return self._weighed(super().expand_macros(self._weighed(tokens), list(expanding_from)))

    def _weighed(self, tokens: list[Token]) -> list[Token]:
        length = sum(len(token.value) for token in tokens)
        self.spend(1 + length)
        if length > _MAX_EXPANSION:
            raise PastLimit
        return tokens

    def _evaluate(self, tokens: list[Token], **names: Any) -> Any:
        """pcpp would take a gigabyte for `1 << 8000000000`, so each count is looked at first."""
        for place in reversed(range(len(tokens))):
            if tokens[place].value == "<<":
                count = self._weighed(_shift_count(tokens[place + 1 :]))
                if not 0 <= self._evaluate_unchecked(count, **names).value() <= _MAX_SHIFT:
                    raise OverflowError
        return self._evaluate_unchecked(tokens, **names)


def _shift_count(tokens: list[Token]) -> list[Token]:
    depths = accumulate((token.value == "(") - (token.value == ")") for token in tokens)
    for place, depth in enumerate(depths):
        if depth < 0 or (depth == 0 and tokens[place].value in _ENDS_A_SHIFT):
            return tokens[:place]
    return tokens
