"""What `pqfarm run --quick` costs on a new folder and on a repeat, beside another tool.

python -m bench.quick_run [--folder DIR] [--rounds 3] [--against SHELL-COMMAND]

The command must do its work afresh each time. What either tool builds once for all
implementations is built before the counting starts.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.rig.costs import PQFARM, Cost, cost_of, print_medians
from bench.rig.jobs import BOARD, never_seen, reference

_SCHEME = "ml-kem-768"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help=f"Of {_SCHEME}; by default, the reference.")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--against", metavar="SHELL-COMMAND")
    arguments = parser.parse_args()
    costs: dict[str, list[Cost]] = {"new folder": [], "repeat": []}
    with TemporaryDirectory() as scratch:
        for number in range(1 + arguments.rounds):
            folder = _new_folder(Path(scratch, str(number), _SCHEME), arguments.folder)
            costs["new folder"].append(_quick_run(folder, remembered=False))
            costs["repeat"].append(_quick_run(folder, remembered=True))
            if arguments.against:
                costs.setdefault("other tool", []).append(cost_of("sh", "-c", arguments.against))
    cpu = print_medians(costs)
    if arguments.against:
        print(f"A new folder takes {cpu['new folder'] / cpu['other tool']:.2f} of the other's CPU.")


def _new_folder(folder: Path, original: Path | None) -> Path:
    if original:
        shutil.copytree(original, folder)
    else:
        reference(_SCHEME).tree.write_to(folder)
    return never_seen(folder)


def _quick_run(folder: Path, remembered: bool) -> Cost:
    cost = cost_of(
        PQFARM, "run", folder, "--quick", "--scheme", _SCHEME, "--target", BOARD, "--json"
    )
    (result,) = json.loads(cost.output)["results"]
    if result["cached"] != remembered:
        sys.exit(f"The run was {'not ' * remembered}answered from memory.")
    return cost


if __name__ == "__main__":
    main()
