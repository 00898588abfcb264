"""Runs a host program on a list of commands under a tool, and keeps what the tool says."""

import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache as memoised
from typing import NamedTuple

import psutil

from pqfarm.catalogue.targets import host_target
from pqfarm.model.errors import FarmError
from pqfarm_agents.build.binaries.locations import Location, Locator
from pqfarm_agents.system import cache
from pqfarm_agents.system.processes import Child, as_text, require_not_killed, wait_for_exit
from pqfarm_agents.system.sandbox import Limits, Sandbox

PROGRAM = "./program"

_CPU_SECONDS = 400
_PATIENCE_SECONDS = 3 * _CPU_SECONDS
_IDLE_SECONDS = 5
_RESIDENT_BYTES = 2 * 2**30
# The tools reserve terabytes of address space, so resident memory is watched instead.
_LIMITS = Limits(
    cpu_seconds=_CPU_SECONDS,
    memory_bytes=None,
    processes=8,
    file_bytes=8 * 2**20,
    writable=False,
    procfs=True,
)


class ToolInspection(NamedTuple):
    finished: bool
    """The program obeyed every command."""
    report: str


def inspect(elf: bytes, command: Sequence[str], script: bytes, sandbox: Sandbox) -> ToolInspection:
    key = cache.key_of("inspection", elf, command, script)
    if kept := cache.load(key):
        return ToolInspection(True, as_text(kept["report"]))
    with sandbox.workspace() as workspace:
        workspace.put(PROGRAM, elf, executable=True)
        workspace.put("script", script)
        with (
            (workspace.root / "script").open("rb") as commands,
            (workspace.root / "report").open("w+b") as report,
        ):
            streams = {"stdin": commands, "stdout": subprocess.DEVNULL, "stderr": report}
            with workspace.start(command, _LIMITS, ".", **streams) as child:
                status = _watch(child)
            report.seek(0)
            said = report.read()
        if status != 0:
            workspace.require_room()
    if status == 0:
        cache.store(key, {"report": said})
    return ToolInspection(status == 0, as_text(said))


class Places:
    """Finds the author's line in a tool's backtrace."""

    def __init__(self, elf: bytes, sandbox: Sandbox) -> None:
        self._locate = memoised(Locator(elf, host_target(), sandbox).locate)

    def innermost(self, backtrace: Iterable[str]) -> Location | None:
        """`backtrace` holds addresses in hexadecimal, the innermost first."""
        places = (place for address in backtrace for place in self._locate(int(address, 16)))
        return next((place for place in places if place.in_implementation), None)


def _watch(child: Child) -> int | None:
    """Its exit status, or None if it has to be stopped."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    idle_since, cpu_seconds = time.monotonic(), 0.0
    while (status := wait_for_exit(child, 0.1)) is None:
        if time.monotonic() > deadline:
            raise FarmError("The host is too loaded: a check got almost no CPU time.")
        with suppress(psutil.Error):
            family = psutil.Process(child.pid).children(recursive=True)
            if sum(one.memory_info().rss for one in family) > _RESIDENT_BYTES:
                return None
            used = sum(sum(one.cpu_times()[:2]) for one in family)
            if used != cpu_seconds or any(one.status() != psutil.STATUS_SLEEPING for one in family):
                idle_since, cpu_seconds = time.monotonic(), used
        if time.monotonic() - idle_since > _IDLE_SECONDS:
            return None
    if cpu_seconds < _CPU_SECONDS:
        require_not_killed("A check's program", status)
    return status
