"""What the speed stage found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from pqfarm.model.findings import FindingKind
from pqfarm.model.hosts import HostRecord
from pqfarm.model.operations import Operation
from pqfarm.model.results import Doubt, Finding
from pqfarm_agents.session.exchanges import Exchange


@dataclass(frozen=True)
class Doubtful:
    doubt: Doubt
    reason: str

    @property
    def warning(self) -> Finding:
        message = f"{self.reason} These figures are not ranked."
        return Finding(kind=FindingKind(f"{self.doubt}-timing"), message=message)


@dataclass(frozen=True)
class Timing:
    samples: Mapping[Operation, Sequence[int]]
    """In the order of the seeds."""
    constructor_cycles: int = 0
    ratios: Mapping[Operation, float] | None = None
    """To the reference, on a host."""
    host: HostRecord | None = None
    doubt: Doubtful | None = None

    @classmethod
    def of(
        cls,
        exchanges: Sequence[Exchange],
        ratios: Mapping[Operation, float] | None = None,
        host: HostRecord | None = None,
        doubt: Doubtful | None = None,
    ) -> "Timing":
        samples = {
            operation: [count for one in exchanges for count in one.calls[operation].cycles]
            for operation in exchanges[0].calls
        }
        constructors = median_low(one.constructor_cycles for one in exchanges)
        return cls(samples, constructors, ratios, host, doubt)
