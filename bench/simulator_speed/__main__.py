"""Compares the CPU time of one image of ML-KEM-768 on the simulator, timing on, and on QEMU.

python -m bench.simulator_speed [--sources FOLDER] [--exchanges N] [--pairs N]
"""

import argparse
import json
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.symmetric.bare_program import library_sources
from pqfarm.catalogue import paths
from pqfarm.catalogue.targets import Target, find_target
from pqfarm_agents.build.binaries.elf import find_symbols

_HERE = Path(__file__).parent
_REFERENCE = paths.SCHEMES / "ml-kem" / "ref"
_SECONDS = 1800


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, default=_REFERENCE, metavar="FOLDER")
    parser.add_argument("--exchanges", type=int, default=500)
    parser.add_argument("--pairs", type=int, default=3, help="of runs; the median ratio counts")
    arguments = parser.parse_args()
    if arguments.exchanges < 2 or arguments.pairs < 1:
        parser.error("it takes at least two exchanges and one pair")
    code = arguments.sources.resolve()
    if not (code / "api.h").is_file():
        parser.error(f"{code} has no api.h")
    target = find_target("virtual-stm32f4discovery")
    ratios = []
    with TemporaryDirectory() as folder:
        short, long = _build(target, code, Path(folder), [1, arguments.exchanges])

        def seconds(run: Callable[[Path], object]) -> float:
            """Without the start, and without the first translation of the code."""
            return _cpu_seconds(run, long) - _cpu_seconds(run, short)

        cycles = _on_simulator(target, long) - _on_simulator(target, short)
        for _ in range(arguments.pairs):
            ours = seconds(lambda image: _on_simulator(target, image))
            theirs = seconds(_on_qemu)
            ratios.append(theirs / ours)
            print(
                f"Million cycles a CPU second: simulator {cycles / ours / 1e6:.0f}, "
                f"QEMU {cycles / theirs / 1e6:.0f}"
            )
    print(f"The simulator runs at {median(ratios):.2f} times the speed of QEMU.")


def _build(target: Target, code: Path, folder: Path, exchanges: list[int]) -> list[Path]:
    toolchain = target.toolchain
    gcc = [f"{toolchain.prefix}gcc", *toolchain.flags, "-O3", "-DPQFARM_MLKEM_K=3"]
    gcc += ["-ffunction-sections", f"-I{code}", f"-I{paths.HARNESS / 'include'}"]
    sources = [*code.glob("*.[cS]"), *library_sources(toolchain.architecture)]
    subprocess.run([*gcc, "-c", *sources], cwd=folder, check=True, timeout=_SECONDS)
    gcc += [*toolchain.link_flags, "-Wl,--gc-sections", f"-T{_HERE / 'memory.ld'}"]
    inputs = [_HERE / "exchanges.c", *sorted(folder.glob("*.o"))]
    images = [folder / f"{count}.elf" for count in exchanges]
    for count, image in zip(exchanges, images, strict=True):
        command = [*gcc, f"-DEXCHANGES={count}", *map(str, inputs), "-o", str(image)]
        subprocess.run(command, check=True, timeout=_SECONDS)
    return images


def _on_simulator(target: Target, image: Path) -> int:
    """Returns the cycles of all exchanges."""
    symbols = find_symbols(image.read_bytes(), "exchanges_")
    command = ["timeout", str(_SECONDS), str(paths.SIMULATOR), "--load", str(image)]
    command += ["--chip", str(paths.BOARDS / target.id / "chip.toml")]
    for end in ("begin", "end"):
        command += [f"--call-{end}", str(symbols[f"exchanges_{end}"].address)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as simulator:
        events = map(json.loads, simulator.stdout or ())
        event = next((event for event in events if event["event"] != "ready"), None)
        # With its input at an end it stops within a millisecond.
        simulator.communicate()
    if event is None or event["event"] != "call":
        sys.exit(f"The exchanges went wrong on the simulator: {event}")
    return int(event["cycles"])


def _on_qemu(image: Path) -> None:
    command = ["qemu-system-arm", "-machine", "mps2-an386", "-display", "none", "-no-reboot"]
    command += ["-serial", "none", "-monitor", "none", "-kernel", str(image)]
    subprocess.run(command, check=True, timeout=_SECONDS)


def _cpu_seconds(run: Callable[[Path], object], image: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(image)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


main()
