"""Remembers the finished steps of a long command, so that it can resume."""

import json
from contextlib import suppress

from pqfarm.catalogue import paths
from pqfarm_agents.system.cache import key_of


class Journal:
    """A line a step. One that cannot be read or written costs time, and nothing else."""

    def __init__(self, *command: object, fresh: bool) -> None:
        self._path = paths.cache_folder() / "unfinished" / key_of(*command)
        self._steps: dict[str, str] = {}
        if fresh:
            self.close()
        with suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # Cut short by the interruption.
                    step, outcome = json.loads(line)
                    self._steps[step] = outcome

    def recall(self, step: str) -> str | None:
        return self._steps.get(step)

    def note(self, step: str, outcome: str) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.write(f"\n{json.dumps([step, outcome])}")

    def close(self) -> None:
        """The command has finished: the next one starts from nothing."""
        with suppress(OSError):
            self._path.unlink()
