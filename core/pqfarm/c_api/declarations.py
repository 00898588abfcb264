"""The functions that preprocessed C declares, as far as a caller needs to know them."""

import re
from dataclasses import dataclass
from enum import Enum, auto

_NESTED = r"(?:[^(){};]|\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\))*+"
_ATTRIBUTE = re.compile(rf"\b(?:__attribute__|__declspec)\s*+\({_NESTED}\)")
_PROTOTYPE = re.compile(rf"([\w\s*]++)\(({_NESTED})\)[^=]*+")
_MAX_STATEMENT = 2_000
_QUALIFIERS = {"const", "volatile", "restrict", "__restrict", "__restrict__", "register"}
_BYTE = re.compile(r"(unsigned |signed )?char|void|u?int8(_t)?|u8|u?byte|uchar|u_char", re.I)
_INTEGER = re.compile(r"((unsigned|long|int|short) ?)+|size_t|u?int(16|32|64)_t|u(32|64)|word32")
_TYPE_WORDS = {"char", "int", "long", "short", "unsigned", "void"}


class Shape(Enum):
    BYTES = auto()
    INTEGER = auto()
    INTEGER_POINTER = auto()
    OTHER = auto()


class Returns(Enum):
    STATUS = auto()
    """Zero for success."""
    TRUTH = auto()
    NOTHING = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Argument:
    name: str
    """Empty if the prototype gives none."""
    shape: Shape
    type: str = ""
    is_const: bool = False
    array_size: str = ""


@dataclass(frozen=True)
class Function:
    name: str
    returns: Returns
    arguments: tuple[Argument, ...]
    is_static: bool = False


def functions_in(text: str) -> dict[str, Function]:
    """`text` has no directives or comments."""
    found: dict[str, Function] = {}
    for statement in re.split(r"[;{}]", text):
        if "(" not in statement or len(statement := " ".join(statement.split())) > _MAX_STATEMENT:
            continue
        if prototype := _PROTOTYPE.fullmatch(_ATTRIBUTE.sub(" ", statement)):
            *before, name = ["", *re.findall(r"\w+|\*", prototype[1])]
            if any(before) and {"return", "typedef", "else"}.isdisjoint(before):
                listed = [one for one in prototype[2].split(",") if one.strip() not in ("", "void")]
                arguments = tuple(map(_argument, listed))
                function = Function(name, _returns(before), arguments, "static" in before)
                found.setdefault(name, function)
    return found


def _returns(words: list[str]) -> Returns:
    if "*" in words or "size_t" in words:
        return Returns.OTHER
    if "void" in words:
        return Returns.NOTHING
    return Returns.TRUTH if {"bool", "_Bool"} & set(words) else Returns.STATUS


def _argument(text: str) -> Argument:
    declared, bracket, size = text.partition("[")
    everything = re.findall(r"\w+", declared)
    words = [word for word in everything if word not in _QUALIFIERS]
    name = words.pop() if len(words) > 1 and words[-1] not in _TYPE_WORDS else ""
    type_, depth = " ".join(words), declared.count("*") + text.count("[")
    shape = Shape.OTHER
    if depth == 1 and _BYTE.fullmatch(type_):
        shape = Shape.BYTES
    elif depth <= 1 and len(words) < 5 and _INTEGER.fullmatch(type_):
        shape = Shape.INTEGER_POINTER if depth else Shape.INTEGER
    size = size.partition("]")[0].strip().removeprefix("static ") if bracket else ""
    is_const = bool(re.search(r"\bconst\b", declared.partition("*")[0]))
    return Argument(name, shape, type_, is_const, size)
