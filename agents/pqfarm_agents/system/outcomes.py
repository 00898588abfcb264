"""The ways in which a job ends early on account of the implementation."""

from collections.abc import Iterator
from contextlib import contextmanager

from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding


class Failed(Exception):
    """The implementation is at fault."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(findings[0].message)
        self.findings = findings


class Skipped(Exception):
    """The implementation cannot run on this target."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


class StackOverflow(Failed):
    """A failure, unless a larger stack turns out to be all that the implementation needs."""


class BrokenReference(FarmError):
    """The reference is submitted code, so no other try and no other board will do better."""


def failure(kind: FindingKind, message: str) -> Failed:
    return Failed(Finding(kind=kind, message=message))


@contextmanager
def as_farm_error(what: str, fault: type[FarmError] = FarmError) -> Iterator[None]:
    """Around code that is not the implementation, and so cannot fail it."""
    try:
        yield
    except (Failed, Skipped) as error:
        raise fault(f"{what} {error}") from None
