"""Reads a Makefile's variables and rules as text. Nothing in it is run."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from pqfarm.intake.c_text import SOURCE_SUFFIXES

FOR_TESTS = re.compile(r"(?<![a-z])(test|bench|example|fuzz|debug|nistkat|speed)", re.I)
"""In the name of a folder or of a target."""

_MAX_TEXT = 100_000
_MAX_EXPANSIONS = 2_000
_ASSIGNMENT = re.compile(r"(?:^|\s)(\w{1,80}) ?([:+?]?)= ?(.*)")
_RULE = re.compile(r"([^:=]+):(?!=)(.*)")
_INNERMOST_REFERENCE = re.compile(r"\$[({]([^(){}$]*)[)}]")


class Makefile:
    """What lies inside a conditional is left out, as it depends on who calls make."""

    def __init__(self, text: str, files: Collection[str]) -> None:
        self._files = files
        self._variables: dict[str, str] = {}
        self._rules: dict[str, str] = {}
        self._expansions = 0
        self._set_for_tests: list[re.Match[str]] = []
        depth = 0
        for typed in text[:_MAX_TEXT].replace("\\\n", " ").splitlines():
            line = " ".join(typed.partition("#")[0].split())
            depth += line.startswith(("ifeq", "ifneq", "ifdef", "ifndef")) - (line == "endif")
            if depth <= 0 and not typed.startswith("\t"):
                self._read(line)
        if self._set_for_tests and not self._builds_more_than_tests():
            for assignment in self._set_for_tests:
                self._assign(*assignment.groups())

    def words(self, *variables: str) -> list[str]:
        return self._expand(" ".join(self._variables.get(name, "") for name in variables))

    def has_rule(self, target: str) -> bool:
        return target in self._rules

    def sources_of(self, target: str) -> list[str]:
        return self._as_sources(self._expand(self._rules[target]))

    def all_sources(self) -> list[str]:
        everything = " ".join([*self._variables.values(), *self._rules.values()])
        return self._as_sources(self._expand(everything))

    def _builds_more_than_tests(self) -> bool:
        others = (target for target in self._rules if not FOR_TESTS.search(target))
        return any(self.sources_of(target) for target in others if not target.endswith(".o"))

    def _assign(self, name: str, how: str, value: str) -> None:
        before = self._variables.get(name, "")
        if how == ":":
            value = " ".join(self._expand(value))
        if how != "?" or not before:
            self._variables[name] = f"{before} {value}" if how == "+" else value

    def _read(self, line: str) -> None:
        if assignment := _ASSIGNMENT.search(line):
            targets = line[: assignment.start()].rpartition(":")[0].split()
            if targets and all(map(FOR_TESTS.search, targets)):
                self._set_for_tests.append(assignment)
            else:
                self._assign(*assignment.groups())
        elif rule := _RULE.match(line):
            for target in self._expand(rule[1]):
                self._rules[target] = f"{self._rules.get(target, '')} {rule[2]}"[:_MAX_TEXT]

    def _as_sources(self, words: list[str]) -> list[str]:
        found = []
        for word in (word.removeprefix("./") for word in words):
            stem = word.removesuffix(".o")
            stems = (stem, stem.removesuffix("_host"), PurePosixPath(stem).name)
            made_from = [one + suffix for one in stems for suffix in SOURCE_SUFFIXES]
            choices = made_from if word != stem else [word] * word.endswith(SOURCE_SUFFIXES)
            found += [choice for choice in choices if choice in self._files][:1]
        return sorted(set(found))

    def _expand(self, text: str) -> list[str]:
        while len(text) < _MAX_TEXT and self._expansions < _MAX_EXPANSIONS:
            if not (reference := _INNERMOST_REFERENCE.search(text)):
                return text.split()
            self._expansions += 1
            text = text[: reference.start()] + self._value(reference[1]) + text[reference.end() :]
        return []

    def _value(self, reference: str) -> str:
        function, _, arguments = reference.partition(" ")
        match function, arguments.split(","):
            case "wildcard", [patterns]:
                return " ".join(
                    name
                    for pattern in patterns.replace("./", "").split()[:20]
                    for name in self._files
                    if name.count("/") == pattern.count("/") and fnmatchcase(name, pattern)
                )
            case "patsubst", [old, new, words]:
                return _substitute(old.strip(), new.strip(), words.split())
            case "addprefix", [prefix, words]:
                return _substitute("%", f"{prefix.strip()}%", words.split())
        name, _, change = reference.partition(":")
        if not change:
            return self._variables.get(name, "")
        old, _, new = change.partition("=")
        mark = "" if "%" in old else "%"
        return f"$(patsubst {mark}{old},{mark}{new},$({name}))"


def _substitute(old: str, new: str, words: list[str]) -> str:
    start, _, end = old.partition("%")
    return " ".join(
        new[:200].replace("%", word[len(start) : len(word) - len(end)], 1)
        if word.startswith(start) and word.endswith(end)
        else word
        for word in words
    )
