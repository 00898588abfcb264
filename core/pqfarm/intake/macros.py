"""The preprocessor's macros, and the constants that they come to. When in doubt, it says None."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_MAX_STEPS = 200_000
_MAX_TOKENS = 2_000
_TOKEN = re.compile(r'"[^"]*"|\w+|&&|\|\||[<>=!]=|<<|>>|\S')
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)")
_DEFINED = re.compile(r"\bdefined\b ?(?:\( ?(\w+) ?\)|(\w+))")
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]{1,16}|0|[1-9]\d{0,18})[uUlL]*")
_IN_DOUBT = "?"
_IN_PYTHON = {"&&": "and", "||": "or", "!": "not", "/": "//", _IN_DOUBT: "None"}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: lambda value, count: value << min(count, 64),
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Unknown(Exception):
    pass


@dataclass
class Budget:
    """Bounds the work that an upload can cause."""

    steps: int = _MAX_STEPS

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Unknown


class Macros:
    def __init__(
        self, defines: Mapping[str, str], is_undecided: Callable[[str], bool] = lambda _: False
    ) -> None:
        """`is_undecided` tells the macros that may or may not be there from the start."""
        self.budget = Budget()
        self._bodies = dict(defines)
        self._parameters: dict[str, list[str]] = {}
        self._is_undecided = is_undecided
        self._is_sure: dict[str, bool] = {}

    def obey(self, directive: str, rest: str, is_certain: bool) -> None:
        """A #define or an #undef."""
        if parts := _DEFINITION.match(rest):
            name = parts[1]
            self._is_sure[name] = is_certain
            self._bodies.pop(name, None)
            self._parameters.pop(name, None)
            if directive == "define" and is_certain:
                self._bodies[name] = parts[3]
                if parts[2] is not None:
                    self._parameters[name] = [one.strip() for one in parts[2].split(",")]

    def doubt_unless_defined(self, names: Iterable[str]) -> None:
        """After an #include that could not be followed."""
        for name in names:
            self.budget.spend()
            if name not in self._bodies:
                self._is_sure[name] = False

    def holds(self, directive: str, condition: str) -> bool | None:
        """An #if, an #ifdef or an #ifndef."""
        if directive != "if":
            condition = f"{'!' * (directive == 'ifndef')}defined {condition}"
        settled = _DEFINED.sub(
            lambda match: self._whether_defined(match[1] or match[2]), " ".join(condition.split())
        )
        with suppress(Unknown):
            return bool(self._evaluate(settled, undefined=0))
        return None

    def integer(self, name: str) -> int | None:
        with suppress(Unknown):
            return self._evaluate(name, undefined=None)
        return None

    def string(self, name: str) -> str | None:
        with suppress(Unknown):
            tokens = self._expand(name)
            if all(token.startswith('"') for token in tokens):
                return "".join(token.strip('"') for token in tokens)
        return None

    def _in_doubt(self, name: str) -> bool:
        return not self._is_sure[name] if name in self._is_sure else self._is_undecided(name)

    def _whether_defined(self, name: str) -> str:
        return _IN_DOUBT if self._in_doubt(name) else str(int(name in self._bodies))

    def _expand(self, text: str) -> list[str]:
        done: list[str] = []
        ahead = _TOKEN.findall(text)[::-1]
        while ahead:
            self.budget.spend()
            if len(done) + len(ahead) > _MAX_TOKENS:
                raise Unknown
            if (token := ahead.pop()) not in self._bodies or self._in_doubt(token):
                done.append(token)
            elif len(body := self._bodies[token]) > _MAX_TOKENS or "#" in body:
                raise Unknown
            else:
                bound = self._take_arguments(token, ahead) if token in self._parameters else {}
                words = [word for one in _TOKEN.findall(body) for word in bound.get(one, [one])]
                self.budget.spend(len(words))
                ahead += words[::-1]
        return done

    def _take_arguments(self, macro: str, ahead: list[str]) -> dict[str, list[str]]:
        """By parameter. `ahead` is in reverse, and loses the call's brackets and all within."""
        if not ahead or ahead.pop() != "(":
            raise Unknown
        arguments: list[list[str]] = [[]]
        depth = 0
        while ahead:
            self.budget.spend()
            token = ahead.pop()
            depth += (token == "(") - (token == ")")
            if depth < 0:
                break
            if token == "," and depth == 0:
                arguments.append([])
            else:
                arguments[-1].append(token)
        if depth >= 0 or len(arguments) != len(self._parameters[macro]):
            raise Unknown
        return dict(zip(self._parameters[macro], arguments, strict=True))

    def _evaluate(self, text: str, undefined: int | None) -> int:
        words = []
        for token in self._expand(text):
            if number := _INTEGER.fullmatch(token):
                words.append(number[1])
            elif token[0].isalnum() or token[0] in '_"':
                words.append(str(None if self._in_doubt(token) else undefined))
            else:
                words.append(_IN_PYTHON.get(token, token))
        try:
            return _value(ast.parse(" ".join(words), mode="eval").body)
        except (SyntaxError, ArithmeticError, ValueError, KeyError, RecursionError, MemoryError):
            raise Unknown from None


def _value(node: ast.expr) -> int:
    match node:
        case ast.Constant(value=int(value)):
            return value
        case ast.UnaryOp(op=op, operand=operand):
            return int(_OPERATORS[type(op)](_value(operand)))
        case (
            ast.BinOp(left=left, op=op, right=right)
            | ast.Compare(left=left, ops=[op], comparators=[right])
        ):
            return int(_OPERATORS[type(op)](_value(left), _value(right)))
        case ast.BoolOp(op=op, values=values):
            # One operand can settle it, whatever the others are.
            truths, settling = set(map(_truth, values)), isinstance(op, ast.Or)
            if settling in truths or None not in truths:
                return settling == (settling in truths)
    raise Unknown


def _truth(node: ast.expr) -> bool | None:
    with suppress(Unknown):
        return bool(_value(node))
    return None
