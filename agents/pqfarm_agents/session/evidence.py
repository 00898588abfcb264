"""What checks and measurements give back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median_low
from typing import NamedTuple

from pqfarm.model.hosts import HostRecord
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.operations import Operation
from pqfarm.model.residue import Residue
from pqfarm.model.results import Doubt, Finding, FunctionTiming, KatCoverage, MessageTiming, Tested
from pqfarm.model.vectors import VectorReport
from pqfarm_agents.session.exchanges import Exchange


class Labelled(NamedTuple):
    name: Label
    value: LabelValue


class OfOperation(NamedTuple):
    """A figure of one operation, which the result finds by its type."""

    operation: Operation
    figure: object


@dataclass(frozen=True)
class Timing:
    exchanges: Sequence[Exchange] = ()
    ratios: Mapping[Operation, float] = field(default_factory=dict)
    """To the reference, on a host."""
    host: HostRecord | None = None
    doubt: Doubt | None = None

    def samples(self, operation: Operation) -> tuple[int, ...]:
        """In the order of the seeds."""
        return tuple(count for one in self.exchanges for count in one.calls[operation].cycles)

    @property
    def constructor_cycles(self) -> int:
        return median_low([one.constructor_cycles for one in self.exchanges] or [0])


Evidence = (
    Finding
    | Labelled
    | VectorReport
    | KatCoverage
    | Tested
    | Timing
    | MessageTiming
    | FunctionTiming
    | OfOperation
    | Residue
)
