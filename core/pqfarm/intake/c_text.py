"""What can be told of C sources from their text alone."""

import re
from collections.abc import Iterator

CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
SOURCE_SUFFIXES = (".c", ".s", ".S", *CPP_SUFFIXES)

_LITERAL = re.compile(r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'""")
_COMMENT_OR_LITERAL = re.compile(rf"//[^\n]*|/\*.*?(?:\*/|\Z)|({_LITERAL.pattern})", re.S)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)(.*)", re.M)
_DEFINITION = re.compile(
    r"\b(?!(?:if|for|while|switch)\b)(\w{1,200})\s{0,9}"
    r"\((?:[^(){};]|\([^(){};]{0,99}\)){0,999}\)\s{0,99}\{"
)
_NAMESPACED = re.compile(r"\b[A-Z_][A-Z0-9_]{0,99}\((\w{1,200})\)(?=\s{0,9}[(\[:])")
_DATA_OR_LABEL = re.compile(r"^(?:\w[\w *]{0,99}[ *])?(\w{1,200})(?:(?:\[[^\]\n]*\])+ ?=|:)", re.M)


def without_comments(text: str) -> str:
    return _COMMENT_OR_LITERAL.sub(lambda match: match[1] or " ", text.replace("\\\n", ""))


def pieces(code: str) -> Iterator[tuple[str, str]]:
    """Each directive's name and the rest of its line; and with no name, the code between them."""
    parts = _DIRECTIVE.split(code)
    for start in range(0, len(parts), 3):
        if between := parts[start].strip():
            yield "", _LITERAL.sub('""', between)
        if start + 1 < len(parts):
            yield parts[start + 1], parts[start + 2].strip()


def functions_defined(code: str) -> set[str]:
    return set(_DEFINITION.findall(code))


def symbols_defined(code: str) -> set[str]:
    """Functions, tables and labels. `NAMESPACE(name)` counts as `name`."""
    plain = _NAMESPACED.sub(r"\1", _LITERAL.sub('""', code))
    return functions_defined(plain) | set(_DATA_OR_LABEL.findall(plain))
