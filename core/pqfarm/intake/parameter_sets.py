"""Finds the parameter sets that a build option or a macro chooses among, by trying its values."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, product
from typing import TypeVar

from pqfarm.intake.interface import DeclaredApi

MAX_PARAMETER_SETS = 100

_Found = TypeVar("_Found")
_MAX_CHOICES = 8
_VALUES_TRIED = 3
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\b.*", re.M)
_COMPARED = re.compile(r"\b([A-Za-z]\w*)\)?[ \t]*==[ \t]*\(?(\d{1,9})\b")


def identity(api: DeclaredApi) -> tuple[object, ...]:
    return api.kind, api.algorithm, *sorted(api.sizes.items())


def is_readable(api: DeclaredApi) -> bool:
    return "public_key" in api.sizes


def macros_to_try(code: Iterable[str]) -> dict[str, list[str]]:
    """Those that conditions compare with several numbers, and that may be set from outside."""
    text = "\n".join(code)
    found: dict[str, dict[str, None]] = {}
    for name, value in _COMPARED.findall("\n".join(_CONDITION.findall(text))):
        found.setdefault(name, {})[value] = None

    def is_open(name: str) -> bool:
        has_default = re.search(rf"#[ \t]*(?:ifndef|if[ \t(]*![ \t]*defined)[ \t(]*{name}\b", text)
        return bool(has_default) or not re.search(rf"#[ \t]*define[ \t]+{name}\b", text)

    several = [name for name in found if len(found[name]) > 1 and not name.startswith("PQFARM_")]
    return {name: list(found[name]) for name in several[: 10 * _MAX_CHOICES] if is_open(name)}


def explore(
    choices: Mapping[str, Sequence[str]],
    usual: DeclaredApi,
    attempt: Callable[[dict[str, str]], list[_Found]],
    api_of: Callable[[_Found], DeclaredApi],
    announce: Callable[[list[str], int], None] = lambda *_: None,
) -> list[_Found]:
    """Every combination of the choices that change the sizes or the name. Each may stay unset."""

    def readable(settings: dict[str, str]) -> list[_Found]:
        return [one for one in attempt(settings) if is_readable(api_of(one))]

    def matters(name: str) -> bool:
        tried = (one for value in choices[name][:_VALUES_TRIED] for one in readable({name: value}))
        return any(identity(api_of(one)) != identity(usual) for one in tried)

    if not (names := list(filter(matters, islice(choices, _MAX_CHOICES)))):
        return []
    every = product(*([None, *choices[name]] for name in names))
    combinations = list(islice(every, 1, 2 * MAX_PARAMETER_SETS))
    announce(names, len(combinations))
    settings = ({k: v for k, v in zip(names, values, strict=True) if v} for values in combinations)
    return [one for chosen in settings for one in readable(chosen)]
