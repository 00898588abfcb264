"""Compares the board's library with the portable C, or with object files that replace parts of it.

python -m bench.symmetric [--target ID] [--against FILE.o ...]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.rig.tables import print_table
from pqfarm.catalogue.targets import Target, find_target

from .bare_program import Call, compile_objects, library_sources, run

_CALLS = Path(__file__).parent / "calls.c"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", default="virtual-nucleo-l4r5zi")
    parser.add_argument("--against", nargs="+", type=Path, default=[], metavar="FILE.o")
    arguments = parser.parse_args()
    target = find_target(arguments.target)
    ours = _measure(target, target.toolchain.architecture, [])
    other = _measure(target, None, [path.resolve() for path in arguments.against])
    rows = {
        name: (call.cycles, to.cycles, call.cycles / to.cycles, call.stack_bytes, to.stack_bytes)
        for (name, call), to in zip(ours.items(), other.values(), strict=True)
    }
    print_table(target.id, ("cycles", "other", "ratio", "stack", "other"), rows)


def _measure(target: Target, architecture: str | None, replacements: list[Path]) -> dict[str, Call]:
    with TemporaryDirectory() as folder:
        objects = compile_objects(target, [_CALLS, *library_sources(architecture)], Path(folder))
        result = run(target, [*replacements, *objects])
    return dict(zip(result.lines, result.calls, strict=True))


main()
