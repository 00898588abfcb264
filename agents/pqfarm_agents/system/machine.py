"""The agent's own machine: its CPU, its cores, and what state it is in."""

import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pqfarm.model.errors import FarmError
from pqfarm.model.hosts import Conditions
from pqfarm_agents.system.cache import Files, cached, key_of
from pqfarm_agents.system.sandbox import Limits, Sandbox

_KINDS = {"cpu_core": "performance core", "cpu_atom": "efficiency core"}
"""The counting units of a hybrid Intel CPU, as Linux names them. Others have one, called cpu."""
_UNITS = Path("/sys/bus/event_source/devices")
_PARANOIA = Path("/proc/sys/kernel/perf_event_paranoid")
_CPUS = Path("/sys/devices/system/cpu")
_MHZ = 10**6
_CLOCK_PROGRAM = Path(__file__).with_name("clock_rate.c")


@dataclass(frozen=True)
class CoreKind:
    title: str
    pmu: int
    cores: frozenset[int]


def core_kinds(units: Path = _UNITS) -> list[CoreKind]:
    """The fastest first. Empty where all cores are alike."""
    return [
        CoreKind(
            title, int((units / name / "type").read_text()), _listed_cores(units / name / "cpus")
        )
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


def _listed_cores(path: Path) -> frozenset[int]:
    """Reads a list such as 0-7,16."""
    ranges = (part.split("-") for part in path.read_text().strip().split(",") if part)
    return frozenset(core for ends in ranges for core in range(int(ends[0]), int(ends[-1]) + 1))


def cpu_model() -> str:
    return _cpu_info("model name") or "unknown"


@cache
def cpu_flags() -> frozenset[str]:
    return frozenset(_cpu_info("flags").split())


@cache
def clock_hz() -> int:
    """The rate of the time-stamp counter, which is the CPU's nominal clock."""
    boot = _read(Path("/proc/sys/kernel/random/boot_id"))
    key = key_of("clock", cpu_model(), boot, _CLOCK_PROGRAM.read_bytes())
    return nominal(float(cached(key, _measure_clock)["hz"]))


def nominal(measured_hz: float) -> int:
    """The same for every measurement of one machine, since it is part of the platform.

    Clocks are sold in steps of 50 MHz, and run up to a few tenths of a percent off them.
    """
    sold_as = round(measured_hz / (50 * _MHZ)) * 50 * _MHZ
    if abs(sold_as - measured_hz) < 0.005 * measured_hz:
        return sold_as
    return round(measured_hz / (10 * _MHZ)) * 10 * _MHZ


def conditions(core: int, cpus: Path = _CPUS) -> Conditions:
    no_turbo = _switch(cpus / "intel_pstate/no_turbo")
    return Conditions(
        governor=_read(cpus / f"cpu{core}/cpufreq/scaling_governor"),
        turbo=_switch(cpus / "cpufreq/boost") if no_turbo is None else not no_turbo,
        smt=_switch(cpus / "smt/active"),
        cpus=os.cpu_count() or 1,
        load=round(os.getloadavg()[0], 2),
    )


def _measure_clock() -> Files:
    # The program is the farm's own, and is needed where there is no sandbox too.
    with Sandbox(isolated=False).workspace() as workspace:
        for command in (["gcc", "-O2", str(_CLOCK_PROGRAM), "-o", "clock_rate"], ["./clock_rate"]):
            finished = workspace.run(command, Limits())
            if finished.status != 0:
                raise FarmError(f"Cannot measure this host's clock: {finished.output}")
    return {"hz": finished.output.encode()}


def _cpu_info(name: str) -> str:
    found = re.search(rf"^{name}\s*:(.*)$", Path("/proc/cpuinfo").read_text(), re.M)
    return found[1].strip() if found else ""


def _switch(path: Path) -> bool | None:
    return {"0": False, "1": True}.get(_read(path) or "")


def _read(path: Path) -> str | None:
    try:
        return path.read_text().strip()
    except OSError:
        return None
