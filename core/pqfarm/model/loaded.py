"""An implementation with its sources at hand, from the catalogue or from an upload."""

from typing import Self

from pydantic import Field

from pqfarm.model.base import Model, Slug
from pqfarm.model.errors import BadInput
from pqfarm.model.implementations import Implementation, ImplementationName
from pqfarm.model.recipes import Layout
from pqfarm.model.references import OwnOrigin
from pqfarm.model.schemes import Kind, Scheme
from pqfarm.model.sources import SourceTree


class Unusable(Model):
    """A folder that looks like an implementation, and cannot be taken in."""

    path: str
    reason: str


class Detected(Model):
    """What was found out about an implementation."""

    path: str = ""
    """Of its folder within the upload; empty at the top."""
    layout: Layout = Layout.PLAIN
    built_with: str | None = None
    """The build system that was asked, such as `CMake`."""
    folder: str = ""
    """Within the upload, where the paths of its tree start."""
    name: ImplementationName
    name_is_stated: bool = False
    """By a `pqfarm.toml`. Otherwise it comes from the names of folders."""
    kind: Kind
    identified: Scheme | None
    """None if somebody must choose among `candidates`."""
    candidates: tuple[Slug, ...] = ()
    sizes: dict[str, int] = {}
    """Those that its headers or its known answers tell."""
    licence: str | None = None
    """An SPDX expression. Text that is not a well-known licence gets a `LicenseRef-`."""
    credit: str | None = None
    warnings: tuple[str, ...] = ()
    sibling: Implementation | None = None
    """The `ref` or `clean` of the same upload that can serve as its reference."""

    @property
    def scheme(self) -> Scheme:
        if self.identified is None:
            raise BadInput(f"Say which scheme {self.path or self.name} implements.")
        return self.identified

    @property
    def title(self) -> str:
        return f"{self.scheme.id}/{self.name}"


class LoadedImplementation(Detected):
    bundled: bool = False
    tree: SourceTree
    """All that a job needs: the recipe is in it."""
    reference: "OwnReference | None" = Field(default=None, exclude=True)
    """For a scheme that has no bundled one."""

    @property
    def implementation(self) -> Implementation:
        """As a job names it."""
        return Implementation(name=self.name, source_hash=self.tree.hash)

    def checked_against(self, other: "LoadedImplementation", origin: OwnOrigin) -> Self:
        return self.model_copy(update={"reference": OwnReference(loaded=other, origin=origin)})

    def checked_alone(self) -> Self:
        return self.model_copy(update={"reference": None})


class OwnReference(Model):
    loaded: LoadedImplementation
    origin: OwnOrigin
