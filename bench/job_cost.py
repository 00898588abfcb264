"""The CPU time of a default job and of a quick one, beside another installation's.

python -m bench.job_cost OTHER/bin/pqfarm [--what ml-kem-768/m4] [--rounds 3] [--new-folder]

The two take turns, after a round that warms their caches. With `--new-folder`, each run has
sources that no cache knows, as a submission does; without it, nothing is compiled.
"""

import argparse
import os
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.rig.costs import PQFARM, Cost, cost_of, print_medians
from bench.rig.jobs import BOARD, never_seen
from pqfarm.catalogue.schemes import find_scheme
from pqfarm_agents.system.soak_limit import VARIABLE

_EFFORTS = {"default": (), "quick": ("--quick",)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="The other installation's command.")
    parser.add_argument("--what", default="ml-kem-768/m4", metavar="SCHEME/IMPLEMENTATION")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--new-folder", action="store_true")
    parser.add_argument("--only", choices=_EFFORTS)
    arguments = parser.parse_args()
    os.environ.pop(VARIABLE, None)
    efforts = [arguments.only] if arguments.only else list(_EFFORTS)
    commands = {"this": PQFARM, "other": arguments.other}
    costs: dict[str, list[Cost]] = {}
    with TemporaryDirectory() as bytecode:
        # An installation has its bytecode, which a checkout may have been told not to write.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        for _, effort, whose in product(range(1 + arguments.rounds), efforts, commands):
            cost = _job(commands[whose], arguments.what, _EFFORTS[effort], arguments.new_folder)
            costs.setdefault(f"{effort}, {whose}", []).append(cost)
    cpu = print_medians(costs)
    for effort in efforts:
        ratio = cpu[f"{effort}, this"] / cpu[f"{effort}, other"]
        print(f"A {effort} job takes {ratio:.2f} times the other's CPU.")


def _job(command: Path, what: str, flags: tuple[str, ...], is_new: bool) -> Cost:
    options = "--target", BOARD, "--fresh", *flags
    if not is_new:
        return cost_of(command, "run", what, *options)
    scheme, _, name = what.partition("/")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, scheme)
        find_scheme(scheme).load(name).tree.write_to(folder)
        return cost_of(command, "run", never_seen(folder), "--scheme", scheme, *options)


if __name__ == "__main__":
    main()
