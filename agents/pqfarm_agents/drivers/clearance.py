"""Which images a physical board may be given.

It is kept beside the call stack, so that it holds for whatever builds and starts a program.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pqfarm.model.errors import FarmError
from pqfarm_agents.build.builder import Image

_simulated: ContextVar[set[bytes] | None] = ContextVar("simulated", default=None)
_cleared: ContextVar[frozenset[bytes]] = ContextVar("cleared", default=frozenset())


@contextmanager
def simulated_programs() -> Iterator[set[bytes]]:
    """Gathers the ELF files that virtual boards start."""
    programs: set[bytes] = set()
    token = _simulated.set(programs)
    try:
        yield programs
    finally:
        _simulated.reset(token)


def note_simulated(image: Image) -> None:
    if (programs := _simulated.get()) is not None:
        programs.add(image.elf)


@contextmanager
def only_programs(programs: Iterable[bytes]) -> Iterator[None]:
    token = _cleared.set(frozenset(programs))
    try:
        yield
    finally:
        _cleared.reset(token)


def require_cleared(image: Image) -> None:
    if image.elf not in _cleared.get():
        raise FarmError(
            f"This {image.program} image has not passed on the virtual twin, so it is not flashed."
        )
