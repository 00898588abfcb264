"""What was found in an upload, while its sender decides what to run.

A draft comes back in the form, so nothing in it is trusted: it becomes an ordinary request, and is
checked as one.
"""

from collections.abc import Mapping, Sequence
from typing import Self

from pqfarm.catalogue.targets import DEFAULT_TARGETS
from pqfarm.catalogue.unknown_schemes import NEW, chosen_scheme
from pqfarm.intake.inspection import Intake
from pqfarm.model.attribution import joint_credit, joint_licence
from pqfarm.model.base import Model, Sha256
from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation, Unusable
from pqfarm.model.results import Effort
from pqfarm.model.schemes import Kind
from pqfarm.wire.submissions import SubmissionRequest, SubmittedImplementation

_CHOSEN_UNASKED = 12
"""Past this many it is a whole checkout, of which most people want a few."""


class Found(Model):
    path: str
    layout: str
    kind: Kind
    source_hash: Sha256
    files: int
    candidates: tuple[str, ...]
    licence: str | None
    credit: str | None
    warnings: tuple[str, ...]
    name: str
    scheme: str
    """As a person would type it. Empty until they have, if it could not be told."""
    chosen: bool

    @classmethod
    def of(cls, detected: LoadedImplementation, chosen: bool) -> Self:
        scheme = detected.identified
        prefix = NEW if scheme and not scheme.is_known else ""
        return cls(
            **detected.model_dump(
                include={"path", "layout", "kind", "candidates", "licence", "credit", "warnings"}
            ),
            source_hash=detected.tree.hash,
            files=len(detected.tree.files),
            name=detected.name,
            scheme=prefix + scheme.id if scheme else "",
            chosen=chosen,
        )

    def as_submitted(self) -> SubmittedImplementation:
        name = self.name.strip()
        if not name or "/" in name:
            raise BadInput(f"Give {self.path or 'the implementation'} a name, without a slash.")
        if not self.scheme.strip():
            raise BadInput(f"Say which scheme {self.path or name} implements.")
        scheme = chosen_scheme(self.scheme, self.kind)
        if scheme.kind is not self.kind:
            raise BadInput(f"{scheme.id} is a {scheme.kind} scheme, and {name} is a {self.kind}.")
        kind = None if scheme.is_known else scheme.kind
        return SubmittedImplementation(
            scheme=scheme.id, kind=kind, name=name, source_hash=self.source_hash
        )


class Draft(Model):
    found: tuple[Found, ...]
    unusable: tuple[Unusable, ...]
    targets: tuple[str, ...] = DEFAULT_TARGETS
    effort: Effort = Effort.STANDARD

    @classmethod
    def of(cls, intake: Intake) -> Self:
        few = len(intake.implementations) <= _CHOSEN_UNASKED
        found = tuple(Found.of(detected, few) for detected in intake.implementations)
        return cls(found=found, unusable=intake.unusable)

    def answered(self, fields: Mapping[str, str], targets: Sequence[str], effort: Effort) -> Self:
        found = tuple(
            each.model_copy(
                update={
                    "chosen": f"chosen-{index}" in fields,
                    "name": fields.get(f"name-{index}", each.name),
                    "scheme": fields.get(f"scheme-{index}", each.scheme),
                }
            )
            for index, each in enumerate(self.found)
        )
        return self.model_copy(update={"found": found, "targets": tuple(targets), "effort": effort})

    def request(self) -> SubmissionRequest:
        chosen = [each for each in self.found if each.chosen]
        if not chosen:
            raise BadInput("Choose at least one implementation.")
        if not self.targets:
            raise BadInput("Choose at least one target.")
        return SubmissionRequest(
            implementations=tuple(each.as_submitted() for each in chosen),
            targets=self.targets,
            options=JobOptions(effort=self.effort),
            licence=joint_licence(each.licence for each in chosen),
            credit=joint_credit(each.credit for each in chosen),
        )
