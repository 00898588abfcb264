"""An inspection finds the implementations in an archive. An agent does it if a build must run."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated, Self

from pydantic import Field, StringConstraints

from pqfarm.model.base import Model, Sha256, Slug, invalid_as_bad_input
from pqfarm.model.errors import BadInput
from pqfarm.model.hints import NO_HINTS, Hints
from pqfarm.model.loaded import Detected, LoadedImplementation, Unusable
from pqfarm.model.recipes import InnerPath, Recipe
from pqfarm.model.sources import SourceTree
from pqfarm.wire.submissions import JobState, RowId

MAX_LOG = 64_000
MAX_REPORTED_BYTES = 64 * 2**20

_Line = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f\x7f]+$", max_length=255)]
_Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=MAX_LOG)]


class InspectionRequest(Model):
    name: _Line
    """Of the archive, such as `MAYO-C.zip`."""
    archive: bytes
    """A zip or a tar, in base64."""
    folder: InnerPath = "."
    """Within it, where to look. A licence or known answers may lie above."""
    scheme: _Line | None = None
    """A scheme's id or `new:NAME`, to choose among those that are found."""
    hints: Hints = NO_HINTS


class FoundImplementation(Detected):
    source_hash: Sha256
    """A submission can name it, as the sources are stored."""
    files: int
    architectures: tuple[Slug, ...] = ()
    """The only ones that it is for. Empty if it is portable."""

    @classmethod
    def of(cls, loaded: LoadedImplementation) -> Self:
        return cls(
            **{name: getattr(loaded, name) for name in Detected.model_fields},
            source_hash=loaded.tree.hash,
            files=len(loaded.tree.files),
            architectures=Recipe.of(loaded.tree).architectures,
        )


class InspectionOutcome(Model):
    implementations: tuple[FoundImplementation, ...] = ()
    unusable: tuple[Unusable, ...] = ()
    problem: str | None = None
    """Why nothing was found."""
    is_farms_fault: bool = False


class Inspection(InspectionOutcome):
    id: RowId
    name: str
    state: JobState
    agent: str | None = None
    """The board whose agent has it, or had it last."""
    obstacle: str | None = None
    """While it is queued, and no agent can take it: why not."""
    log: str = ""


class InspectionLease(Model):
    id: RowId
    fence: RowId
    seconds: float
    request: InspectionRequest


class InspectionNews(Model):
    log: _Text
    """All of it so far."""


class ReportedImplementation(Detected):
    files: dict[str, Sha256]
    """Each one's key in `contents`."""


class InspectionReport(InspectionNews):
    implementations: tuple[ReportedImplementation, ...] = Field(default=(), max_length=1_000)
    contents: dict[Sha256, bytes] = {}
    """Parameter sets share most of their files."""
    unusable: tuple[Unusable, ...] = ()
    problem: _Text | None = None
    is_farms_fault: bool = False

    @classmethod
    def of(
        cls, found: Sequence[LoadedImplementation], unusable: Sequence[Unusable], log: str
    ) -> Self:
        keys = {text: sha256(text).hexdigest() for one in found for text in one.tree.files.values()}
        if sum(map(len, keys)) > MAX_REPORTED_BYTES:
            raise BadInput(
                f"Its sources are past the limit of {MAX_REPORTED_BYTES >> 20} MiB in all."
            )
        reported = (
            ReportedImplementation(
                **{name: getattr(one, name) for name in Detected.model_fields},
                files={path: keys[content] for path, content in one.tree.files.items()},
            )
            for one in found
        )
        contents = {key: content for content, key in keys.items()}
        return cls(
            log=log, implementations=tuple(reported), contents=contents, unusable=tuple(unusable)
        )

    def loaded(self) -> list[LoadedImplementation]:
        if any(
            key not in self.contents for one in self.implementations for key in one.files.values()
        ):
            raise BadInput("The report names a file whose content it lacks.")
        with invalid_as_bad_input("The report is not valid"):
            return [
                LoadedImplementation(
                    **{name: getattr(one, name) for name in Detected.model_fields},
                    tree=SourceTree(
                        files={path: self.contents[key] for path, key in one.files.items()}
                    ),
                )
                for one in self.implementations
            ]
