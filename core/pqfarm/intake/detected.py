"""What was found in a folder or an archive."""

from pqfarm.model.base import Model
from pqfarm.model.loaded import LoadedImplementation


class Unusable(Model):
    """A folder that looks like an implementation, and cannot be taken in."""

    path: str
    reason: str


class Intake(Model):
    implementations: tuple[LoadedImplementation, ...]
    unusable: tuple[Unusable, ...] = ()
