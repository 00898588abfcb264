"""What a result from a host records, beside its platform."""

from typing import Annotated

from pydantic import Field, StringConstraints

from pqfarm.model.base import Model, Slug

START_UP = "start-up"
"""The step from starting a separate process until it is ready for its first operation."""
MAX_STEPS = 8

Nanoseconds = Annotated[int, Field(ge=0, lt=2**63)]


class Conditions(Model):
    """The state of the machine. None stands for what its kernel does not tell."""

    governor: Annotated[str, StringConstraints(max_length=40)] | None
    turbo: bool | None
    smt: bool | None
    cpus: int = Field(ge=1, lt=2**20)
    load: float = Field(ge=0, lt=1e6)
    """The average of the minute in which the timing ended."""

    @property
    def summary(self) -> str:
        state = {True: "on", False: "off", None: "unknown"}
        return (
            f"governor {self.governor or 'unknown'}, turbo {state[self.turbo]}, "
            f"SMT {state[self.smt]}, load {self.load:.1f} on {self.cpus} CPUs"
        )

    @property
    def warning(self) -> str | None:
        # With SMT, work on half of the CPUs can already share the timed program's core.
        room = max(self.cpus / 2 if self.smt else self.cpus, 1) + 0.5
        causes = {
            f"the load is {self.load:.1f} on {self.cpus} CPUs": self.load > room,
            f"the governor is {self.governor}": self.governor not in (None, "performance"),
            "turbo is on": bool(self.turbo),
        }
        found = ", ".join(cause for cause, holds in causes.items() if holds)
        return f"This host is noisy, so its times may not repeat: {found}." if found else None


class HostRecord(Model):
    conditions: Conditions
    peak_memory_bytes: int | None = Field(ge=0, lt=2**63)
    """Resident, in the whole process that ran the operations: with an interpreter, if any."""
    steps: dict[Slug, Nanoseconds] = Field(default={}, max_length=MAX_STEPS)
    """The median time of the start-up, and of whatever else an adapter timed apart."""
    yardstick: int | None = Field(default=None, gt=0, lt=2**63)
    """The count for one fixed piece of work, the same in every job, timed in turns with the
    operations. It tells how fast the host was then, so that different schemes can be ranked."""
    turns: Slug | None = None
    """Names the timing in which `pqfarm compare` had it take turns with others."""
