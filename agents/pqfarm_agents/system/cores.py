"""Which core of the agent's machine to time on, and what can count its cycles."""

import os
from dataclasses import dataclass
from pathlib import Path

_KINDS = {"cpu_core": "performance core", "cpu_atom": "efficiency core"}
"""The counting units of a hybrid Intel CPU, as Linux names them. Others have one, called cpu."""
_UNITS = Path("/sys/bus/event_source/devices")
_PARANOIA = Path("/proc/sys/kernel/perf_event_paranoid")


@dataclass(frozen=True)
class CoreKind:
    title: str
    pmu: int
    cores: frozenset[int]


def core_kinds(units: Path = _UNITS) -> list[CoreKind]:
    """The fastest first. Empty where all cores are alike."""
    return [
        CoreKind(title, int((units / name / "type").read_text()), _listed(units / name / "cpus"))
        for name, title in _KINDS.items()
        if (units / name / "cpus").exists()
    ]


def default_core(kinds: list[CoreKind]) -> int:
    """The last of the fastest kind, since the first takes most interrupts."""
    allowed = os.sched_getaffinity(0)
    return max(next(filter(None, (allowed & kind.cores for kind in kinds)), allowed))


def counter_advice(paranoia: Path = _PARANOIA) -> str | None:
    """Debian's and Ubuntu's kernels refuse every counter to a sandbox above level 2."""
    if paranoia.exists() and (level := int(paranoia.read_text())) > 2:
        return (
            f"kernel.perf_event_paranoid is {level}, so host figures are rdtsc ticks. "
            "For cycles, run: sudo sysctl kernel.perf_event_paranoid=2"
        )
    return None


def _listed(path: Path) -> frozenset[int]:
    """Reads a list such as 0-7,16."""
    ranges = (part.split("-") for part in path.read_text().strip().split(",") if part)
    return frozenset(core for ends in ranges for core in range(int(ends[0]), int(ends[-1]) + 1))
