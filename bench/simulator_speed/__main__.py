"""Compares the CPU time of one image of ML-KEM-768 on the simulator, timing on, and on QEMU.

python -m bench.simulator_speed [--sources FOLDER] [--exchanges N] [--pairs N]
"""

import argparse
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.symmetric.bare_program import gcc, library_sources, simulate
from pqfarm.catalogue import paths
from pqfarm.catalogue.targets import Target, find_target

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
    flags = ["-O3", "-DPQFARM_MLKEM_K=3", "-ffunction-sections"]
    flags += [f"-I{code}", f"-I{paths.HARNESS / 'include'}"]
    sources = [*code.glob("*.[cS]"), *library_sources(target.toolchain.architecture)]
    gcc(target, [*flags, "-c", *sources], folder)
    flags += [*target.toolchain.link_flags, "-Wl,--gc-sections", f"-T{_HERE / 'memory.ld'}"]
    inputs = [_HERE / "exchanges.c", *sorted(folder.glob("*.o"))]
    for count in exchanges:
        gcc(target, [*flags, f"-DEXCHANGES={count}", *inputs, "-o", f"{count}.elf"], folder)
    return [folder / f"{count}.elf" for count in exchanges]


def _on_simulator(target: Target, image: Path) -> int:
    """Returns the cycles of all exchanges."""
    calls = simulate(target, image, "exchanges_", most_calls=1, seconds=_SECONDS).calls
    return calls[0].cycles if calls else sys.exit("The exchanges went wrong on the simulator.")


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
