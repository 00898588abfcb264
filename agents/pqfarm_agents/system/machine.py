"""What the agent's own machine is, and what state it is in."""

import os
import re
from functools import cache
from pathlib import Path

from pqfarm.model.errors import FarmError
from pqfarm.model.hosts import Conditions
from pqfarm_agents.system.cache import Files, cached, key_of
from pqfarm_agents.system.sandbox import Limits, Sandbox

_CPUS = Path("/sys/devices/system/cpu")
_MHZ = 10**6
_CLOCK_PROGRAM = Path(__file__).with_name("clock_rate.c")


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
        workspace.put("clock_rate.c", _CLOCK_PROGRAM.read_bytes())
        for command in (["gcc", "-O2", "clock_rate.c", "-o", "clock_rate"], ["./clock_rate"]):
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
