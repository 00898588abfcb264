"""The timing model's counts for an image that a physical board ran, and how far off they are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated

from pydantic import Field

from pqfarm.model.base import Model, Sha256, Slug
from pqfarm.model.operations import Operation


class Prediction(Model):
    target: Slug
    timing_model: str
    image: Sha256
    """Of the ELF file that both boards timed."""
    samples: dict[Operation, tuple[Annotated[int, Field(ge=0, lt=2**63)], ...]]


@dataclass(frozen=True)
class ModelError:
    operation: Operation
    silicon: int
    model: int

    @property
    def error(self) -> float:
        """As a share of the count on silicon. It is positive where the model counts more."""
        return self.model / max(1, self.silicon) - 1


def model_errors(counted: Mapping[Operation, Sequence[int]], twin: Prediction) -> list[ModelError]:
    """Means, over the seeds that both ran: one board may have spent its budget sooner."""
    errors = []
    for operation in Operation:
        silicon, model = counted.get(operation, ()), twin.samples.get(operation, ())
        if shared := min(len(silicon), len(model)):
            means = round(fmean(silicon[:shared])), round(fmean(model[:shared]))
            errors.append(ModelError(operation, *means))
    return errors
