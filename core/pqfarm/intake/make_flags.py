"""The flags in a Makefile that is not run: PQClean's, pqm4's config.mk, or one beside a recipe."""

import re

from pqfarm.intake.upload import FOR_TESTS

_MAX_TEXT = 100_000
_MAX_EXPANSIONS = 2_000
_ASSIGNMENT = re.compile(r"(?:^|\s)(\w{1,80}) ?([:+?]?)= ?(.*)")
_BUILT_FROM_SOURCES = re.compile(r"^([^\s:=%#]+)(?<!\.o) ?:[^=\n]{0,999}(?:\.[co]\b|\$[({])", re.M)
_REFERENCE = re.compile(r"\$[({]([^(){}$]*)[)}]")


class MakeVariables:
    """What lies inside a conditional is left out, as it depends on who calls make. So is what is
    set for a test alone, unless nothing else is built."""

    def __init__(self, text: str) -> None:
        self._values: dict[str, str] = {}
        self._expansions = 0
        depth, for_tests = 0, []
        for typed in text[:_MAX_TEXT].replace("\\\n", " ").splitlines():
            line = " ".join(typed.partition("#")[0].split())
            depth += line.startswith(("ifeq", "ifneq", "ifdef", "ifndef")) - (line == "endif")
            if depth <= 0 and not typed.startswith("\t") and (found := _ASSIGNMENT.search(line)):
                targets = line[: found.start()].rpartition(":")[0].split()
                if targets and all(map(FOR_TESTS.search, targets)):
                    for_tests.append(found)
                else:
                    self._assign(*found.groups())
        if all(map(FOR_TESTS.search, _BUILT_FROM_SOURCES.findall(text[:_MAX_TEXT]))):
            for found in for_tests:
                self._assign(*found.groups())

    def words(self, *variables: str) -> list[str]:
        return self._expand(" ".join(self._values.get(name, "") for name in variables))

    def _assign(self, name: str, how: str, value: str) -> None:
        before = self._values.get(name, "")
        if how == ":":
            value = " ".join(self._expand(value))
        if how != "?" or not before:
            self._values[name] = f"{before} {value}" if how == "+" else value

    def _expand(self, text: str) -> list[str]:
        while len(text) < _MAX_TEXT and self._expansions < _MAX_EXPANSIONS:
            if not (found := _REFERENCE.search(text)):
                return text.split()
            self._expansions += 1
            text = text[: found.start()] + self._values.get(found[1], "") + text[found.end() :]
        return []
