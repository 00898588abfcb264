"""What was found in a folder or an archive."""

from pqfarm.model.base import Model, Slug
from pqfarm.model.implementations import Implementation, ImplementationName
from pqfarm.model.recipes import Layout
from pqfarm.model.schemes import Kind, Scheme
from pqfarm.model.sources import SourceTree


class Detected(Model):
    """One implementation."""

    path: str
    """Of its folder within the upload; empty at the top."""
    layout: Layout
    name: ImplementationName
    name_is_stated: bool = False
    """By a `pqfarm.toml`. Otherwise it comes from the names of folders."""
    kind: Kind
    scheme: Scheme | None
    """None if somebody must choose among `candidates`."""
    candidates: tuple[Slug, ...] = ()
    licence: str | None = None
    """An SPDX expression. Text that is not a well-known licence gets a `LicenseRef-`."""
    credit: str | None = None
    warnings: tuple[str, ...] = ()
    tree: SourceTree
    """All that a job needs: the recipe is in it."""

    @property
    def implementation(self) -> Implementation:
        return Implementation(name=self.name, source_hash=self.tree.hash)


class Unusable(Model):
    """A folder that looks like an implementation, and cannot be taken in."""

    path: str
    reason: str


class Intake(Model):
    implementations: tuple[Detected, ...]
    unusable: tuple[Unusable, ...] = ()
