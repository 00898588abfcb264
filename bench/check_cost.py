"""The CPU time that the default checks add to a job: `python -m bench.check_cost`.

All of the `test` stage is counted as checks, though its round trips are not new work. The sources
differ on each run, as a submission's do, so only the farm's own builds come from the cache.
"""

import ctypes
import os
import secrets
import struct
from collections.abc import Mapping

from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.results import Stage, Verdict
from pqfarm.model.sources import SourceTree
from pqfarm_agents.pipeline.job import run_job
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.arguments.selection import select
from pqfarm_cli.local.jobs import job_for

WHAT, TARGET = "ml-kem-768/ref", "virtual-stm32f4discovery"

_PERF_EVENT_OPEN = 298
_SOFTWARE, _TASK_CLOCK = 1, 1
_INHERIT, _EXCLUDE_KERNEL = 1 << 1, 1 << 5


class StageClock:
    """Counts every descendant. `getrusage` misses those that die with their sandbox."""

    def __init__(self) -> None:
        attributes = ctypes.create_string_buffer(128)
        flags = _INHERIT | _EXCLUDE_KERNEL  # The task clock counts the kernel's time regardless.
        struct.pack_into("<IIQ24xQ", attributes, 0, _SOFTWARE, 128, _TASK_CLOCK, flags)
        self._counter = ctypes.CDLL(None).syscall(_PERF_EVENT_OPEN, attributes, 0, -1, -1, 0)
        if self._counter < 0:
            raise SystemExit("This needs perf_event_open. See kernel.perf_event_paranoid.")
        self._started = 0.0
        self.seconds: dict[Stage, float] = {}

    def _now(self) -> float:
        return int.from_bytes(os.read(self._counter, 8), "little") / 1e9

    def stage_started(self, stage: Stage) -> None:
        self._started = self._now()

    def stage_ended(self, stage: Stage, verdict: Verdict) -> None:
        self.seconds[stage] = self._now() - self._started

    def built(self, programs: Mapping[str, bytes]) -> None:
        pass

    def log(self, text: str) -> None:
        pass


def measure(clock: StageClock) -> Mapping[str, str]:
    (bundled,) = select(WHAT, None)
    salt = f"const unsigned salt = {secrets.randbits(31)};\n"
    tree = SourceTree(
        files={**bundled.tree.files, "kem.c": bundled.tree.files["kem.c"] + salt.encode()}
    )
    selected = bundled.model_copy(update={"tree": tree})
    spec, sources = job_for(selected, TARGET, JobOptions(via=Via.DIRECT))
    result = run_job(spec, sources, Board(name="bench", target=TARGET), Sandbox(), clock)
    if result.verdict is not Verdict.PASS:
        raise SystemExit(f"The job did not pass: {result.findings}")
    return result.labels


def main() -> None:
    clock = StageClock()
    for run in ("warming the cache", "measured"):
        labels = measure(clock)
        print(f"{run}:", ", ".join(f"{one} {time:.2f} s" for one, time in clock.seconds.items()))
    checks, whole = clock.seconds[Stage.TEST], sum(clock.seconds.values())
    print(f"{labels}\nChecks: {checks:.1f} s of CPU, {checks / (whole - checks):.2f} of the rest.")


if __name__ == "__main__":
    main()
