"""Compares the board's library with the portable C, or with object files that replace parts of it.

python -m bench.symmetric [--target ID] [--against FILE.o ...]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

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
    print(f"{target.id:28}{'cycles':>8}{'other':>8}{'ratio':>8}{'stack':>8}{'other':>8}")
    for name, call in ours.items():
        print(
            f"{name:28}{call.cycles:8}{other[name].cycles:8}{call.cycles / other[name].cycles:8.3f}"
            f"{call.stack_bytes:8}{other[name].stack_bytes:8}"
        )


def _measure(target: Target, architecture: str | None, replacements: list[Path]) -> dict[str, Call]:
    with TemporaryDirectory() as folder:
        objects = compile_objects(target, [_CALLS, *library_sources(architecture)], Path(folder))
        result = run(target, [*replacements, *objects])
    return dict(zip(result.lines, result.calls, strict=True))


main()
