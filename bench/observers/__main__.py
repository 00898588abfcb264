"""The simulator's CPU time for the same exchanges, unwatched and under each observer.

python -m bench.observers [SCHEME]
"""

import sys
from itertools import islice

import psutil

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.catalogue.targets import find_target
from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.schemes import Scheme
from pqfarm_agents.build.builder import Image, build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.virtual import VirtualDriver
from pqfarm_agents.drivers.watch import Secrets, Watch
from pqfarm_agents.session.cases import fixed_cases
from pqfarm_agents.session.client import connect
from pqfarm_agents.session.exchanges import run_exchange
from pqfarm_agents.system.sandbox import Sandbox

TARGET = find_target("virtual-stm32f4discovery")
EXCHANGES = 30
"""Few enough for every call to be watched."""


def measure(scheme: Scheme, image: Image, watch: Watch | None) -> tuple[float, int]:
    """CPU seconds, and simulated cycles."""
    shared = Board(name="bench", target=TARGET.id), TARGET, Sandbox(), scheme.deadline_cycles, print
    with connect(VirtualDriver(*shared, via=Via.DIRECT, watch=watch), image) as harness:
        for case in islice(fixed_cases(scheme.kind, "timed"), EXCHANGES):
            run_exchange(harness, case)
        children = psutil.Process().children(recursive=True)
        (simulator,) = (one for one in children if one.name() == "pqfarm-sim")
        return sum(simulator.cpu_times()[:2]), harness.spent_cycles()


def main(scheme_id: str = "ml-kem-768") -> None:
    entry = find_scheme(scheme_id)
    scheme = entry.scheme
    assert scheme.secrecy, "the scheme's manifest must say what is secret"
    built = build(scheme, entry.load("ref").tree, TARGET, JobOptions(), Sandbox())
    secrets = Secrets(scheme.secrecy.secret_key, [bytes(range(32))])
    watches = {"unwatched": None, "ABI and memory": Watch(), "secrets": Watch(secrets)}
    runs = {
        name: measure(scheme, built.image(Program.SPEED), watch) for name, watch in watches.items()
    }
    for name, (seconds, cycles) in runs.items():
        ratio = seconds / runs["unwatched"][0]
        print(f"{name:10} {cycles:,} cycles in {seconds:.2f} s of CPU: {ratio:.1f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
