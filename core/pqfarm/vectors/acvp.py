"""The JSON of NIST's ACVP tests: its groups and tests, with prompts joined to their results."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pqfarm.model.errors import BadInput

_Object = dict[str, Any]
_Value = TypeVar("_Value")

_ANSWERS = {
    "keyGen": ("ek", "dk", "pk", "sk"),
    "encapDecap": ("c", "k", "testPassed"),
    "sigGen": ("signature",),
    "sigVer": ("testPassed",),
}
_PAIR_HINT = ". A prompt.json and its expectedResults.json must lie side by side, under those names"


@dataclass(frozen=True)
class AcvpTest:
    """A test's own keys, over those of its group and of the file."""

    file: str
    keys: _Object
    is_paired: bool
    """It was joined from a prompt and its results."""

    @property
    def label(self) -> str:
        return f"case {self.keys['tcId']}"

    def has(self, key: str) -> bool:
        return self.keys.get(key) is not None

    def word(self, key: str, default: str | None = None) -> str:
        return self._typed(key, str, default, "text").strip()

    def flag(self, key: str, default: bool | None = None) -> bool:
        return self._typed(key, bool, default, "true or false")

    def octets(self, key: str, default: str | None = None) -> bytes:
        try:
            return bytes.fromhex(self.word(key, default))
        except ValueError:
            raise self.broken(f"`{key}` is not an even number of hexadecimal digits") from None

    def broken(self, problem: str) -> BadInput:
        return BadInput(f"{self.file}, tgId {self.keys['tgId']}, {self.label}: {problem}.")

    def _typed(self, key: str, wanted: type[_Value], default: object, described: str) -> _Value:
        value = self.keys[key] if self.has(key) else default
        if value is None:
            raise self.broken(f"`{key}` is missing{_PAIR_HINT * self._is_in_other_half(key)}")
        if not isinstance(value, wanted):
            raise self.broken(f"`{key}` must be {described}")
        return value

    def _is_in_other_half(self, key: str) -> bool:
        answers = _ANSWERS.get(str(self.keys.get("mode")), ())
        return not self.is_paired and (key in answers or not self.has("parameterSet"))


def read_tests(texts: dict[str, str]) -> list[AcvpTest]:
    """`texts` holds, by name, an internal projection, or else a prompt and its results."""
    joined: dict[tuple[int, int], _Object] = {}
    for name, text in texts.items():
        seen = set()
        for keys in _flattened(_vector_set(text, name), name):
            identity = keys["tgId"], keys["tcId"]
            if identity in seen:
                raise BadInput(f"{name} has tcId {identity[1]} twice in tgId {identity[0]}.")
            seen.add(identity)
            earlier = joined.setdefault(identity, {})
            for key in ("vsId", "algorithm", "mode"):
                if key in earlier and keys.get(key, earlier[key]) != earlier[key]:
                    raise BadInput(f"{' and '.join(texts)} differ in `{key}`: they are no pair.")
            earlier |= keys
    return [AcvpTest(next(iter(texts)), keys, len(texts) > 1) for keys in joined.values()]


def _vector_set(text: str, name: str) -> _Object:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"{name}, line {error.lineno}: not valid JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{name} is not an ACVP file: its JSON is too deep or too long.") from None
    # On the wire, a vector set follows an object that gives the protocol's version.
    parts = document if isinstance(document, list) else [document]
    found = [part for part in parts if isinstance(part, dict) and "testGroups" in part]
    if len(found) != 1:
        raise BadInput(f"{name} is not an ACVP file: it must have one object with `testGroups`.")
    return found[0]


def _flattened(vector_set: _Object, name: str) -> Iterator[_Object]:
    for group in _numbered(vector_set, "testGroups", "tgId", name):
        for test in _numbered(group, "tests", "tcId", name):
            yield vector_set | group | test


def _numbered(parent: _Object, key: str, number: str, name: str) -> list[_Object]:
    items = parent.get(key)
    if not isinstance(items, list) or not all(
        isinstance(item, dict) and isinstance(item.get(number), int) for item in items
    ):
        raise BadInput(f"{name}: `{key}` must list objects, each with an integer `{number}`.")
    return items
