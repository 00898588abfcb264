"""The two ways in which a call can go wrong without any implementation being at fault."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class BadInput(Exception):
    """The call or its input is wrong. Exit status 2."""


class FarmError(Exception):
    """The farm could not tell: its tools, services or boards let it down. Exit status 3."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> BadInput:
    names = sorted(known)
    if nearest := get_close_matches(name.lower(), names, n=3, cutoff=0.4):
        return BadInput(f"Unknown {what} {name!r}. The nearest are: {', '.join(nearest)}.")
    return BadInput(f"Unknown {what} {name!r}. Choose from: {', '.join(names) or 'none'}.")


@contextmanager
def reading(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot read {error.filename or path}: {error.strerror}.") from None
