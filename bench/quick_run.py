"""What `pqfarm run --quick` costs on a new folder and on a repeat, beside another tool.

python -m bench.quick_run [--folder DIR] [--rounds 3] [--against SHELL-COMMAND]

The command must do its work afresh each time. What either tool builds once for all
implementations is built before the counting starts.
"""

import argparse
import ctypes
import json
import os
import shutil
import struct
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

from pqfarm.catalogue.schemes import find_scheme

_SCHEME = "ml-kem-768"
_PERF_EVENT_OPEN = 298  # On x86-64.


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    output: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help=f"Of {_SCHEME}; by default, the reference.")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--against", metavar="SHELL-COMMAND")
    arguments = parser.parse_args()
    costs: dict[str, list[Cost]] = {"new folder": [], "repeat": []}
    with TemporaryDirectory() as scratch:
        for number in range(1 + arguments.rounds):
            folder = _never_seen(Path(scratch, str(number), _SCHEME), arguments.folder)
            costs["new folder"].append(_quick_run(folder, remembered=False))
            costs["repeat"].append(_quick_run(folder, remembered=True))
            if arguments.against:
                costs.setdefault("other tool", []).append(_cost(["sh", "-c", arguments.against]))
    cpu = {name: median(one.cpu_seconds for one in runs[1:]) for name, runs in costs.items()}
    print(f"{'median seconds':14}{'CPU':>8}{'wall':>8}   (load {os.getloadavg()[0]:.1f})")
    for name, runs in costs.items():
        print(f"{name:14}{cpu[name]:8.2f}{median(one.wall_seconds for one in runs[1:]):8.2f}")
    if arguments.against:
        print(f"A new folder takes {cpu['new folder'] / cpu['other tool']:.2f} of the other's CPU.")


def _never_seen(folder: Path, original: Path | None) -> Path:
    """A comment in every source keeps each cache from knowing it."""
    if original:
        shutil.copytree(original, folder)
    else:
        find_scheme(_SCHEME).load("ref").tree.write_to(folder)
    for source in folder.rglob("*.[chS]"):
        with source.open("a") as file:
            file.write(f"\n/* {uuid4()} */\n")
    return folder


def _quick_run(folder: Path, remembered: bool) -> Cost:
    command = [str(Path(sys.executable).with_name("pqfarm")), "run", str(folder), "--quick"]
    cost = _cost([*command, "--scheme", _SCHEME, "--target", "virtual-stm32f4discovery", "--json"])
    (result,) = json.loads(cost.output)["results"]
    if result["cached"] != remembered:
        sys.exit(f"The run was {'not ' * remembered}answered from memory.")
    return cost


def _cost(command: Sequence[str]) -> Cost:
    with os.fdopen(_open_task_clock(), "rb", buffering=0) as clock:
        started = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, timeout=3600)
        wall_seconds = time.monotonic() - started
        nanoseconds = int.from_bytes(clock.read(8), sys.byteorder)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return Cost(nanoseconds / 1e9, wall_seconds, done.stdout)


def _open_task_clock() -> int:
    """It follows every descendant. `getrusage` loses those that end inside a sandbox."""
    software, task_clock, inherit, exclude_kernel = 1, 1, 1 << 1, 1 << 5
    # Leaving out the kernel needs no privilege, and only affects samples: this clock runs on.
    attributes = struct.pack("IIQ24xQ16x", software, 64, task_clock, inherit | exclude_kernel)
    libc = ctypes.CDLL(None, use_errno=True)
    descriptor: int = libc.syscall(_PERF_EVENT_OPEN, attributes, 0, -1, -1, 0)
    if descriptor < 0:
        sys.exit(f"Cannot count CPU time: perf_event_open: {os.strerror(ctypes.get_errno())}.")
    return descriptor


if __name__ == "__main__":
    main()
