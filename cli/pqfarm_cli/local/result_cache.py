"""Remembers what a command has done, in the agent's cache, so that it need not do it again."""

from contextlib import suppress
from secrets import token_bytes
from typing import TypeVar

from pydantic import ValidationError

from pqfarm.model.base import Model
from pqfarm_agents.system import cache

_Result = TypeVar("_Result", bound=Model)


class ResultCache:
    """The results of one command, until it is cleared."""

    def __init__(self, *command: object, fresh: bool = False) -> None:
        self._name = cache.key_of("results", *command)
        self._generation = cache.load(self._name)
        if fresh:
            self.clear()

    def load(self, key: str, model: type[_Result]) -> _Result | None:
        if entry := cache.load(cache.key_of(self._name, self._generation, key)):
            with suppress(ValidationError):
                return model.model_validate_json(entry["result"])
        return None

    def store(self, key: str, result: Model) -> None:
        entry = {"result": result.model_dump_json().encode()}
        cache.store(cache.key_of(self._name, self._generation, key), entry)

    def clear(self) -> None:
        """The entries can no longer be found, and the cache drops them in time."""
        self._generation = {"generation": token_bytes(16)}
        cache.store(self._name, self._generation)
