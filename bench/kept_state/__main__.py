"""`python -m bench.kept_state`: each edit's counts over those of the plain ML-KEM-768.

On the host both are in turns with the reference, which is the plain one. The line for a changed
comment shows the noise.
"""

import tempfile
from pathlib import Path

from bench.kept_state import edits
from bench.rig.jobs import BOARD, WatchedJob, reference
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.results import Effort, JobResult
from pqfarm.model.sources import SourceTree
from pqfarm_cli.arguments.selection import select

SCHEME = "ml-kem-768"
EDITS: dict[str, edits.Edit] = {
    "a changed comment": lambda tree: SourceTree(
        files=tree.files | {"kem.c": tree.files["kem.c"] + b"/* changed */\n"}
    ),
    "keeps its last answer": edits.with_the_last_answer,
    "keeps the matrix": edits.MATRIX_IN_STATIC_MEMORY,
    "keeps it on the heap": edits.MATRIX_ON_THE_HEAP,
    "embeds ten matrices": edits.with_stored_matrices(rank=3),
    "table in a constructor": edits.TABLE_IN_A_CONSTRUCTOR,
    "table on the first call": edits.TABLE_ON_THE_FIRST_CALL,
}


def run(tree: SourceTree, target: str, effort: Effort = Effort.STANDARD) -> JobResult:
    with tempfile.TemporaryDirectory() as folder:
        tree.write_to(Path(folder) / "edited")
        (selected,) = select(f"{folder}/edited", SCHEME)
    return WatchedJob().run(selected, target, JobOptions(effort=effort, via=Via.DIRECT))


def main() -> None:
    plain = reference(SCHEME).tree
    for target in (BOARD, "x86-64"):
        print(f"{target}: keypair, encaps, decaps")
        before = run(plain, target).operations
        for name, edit in EDITS.items():
            result = run(edit(plain), target)
            ratios = (
                figures.ratio_to_reference or sum(figures.samples) / sum(before[operation].samples)
                for operation, figures in result.operations.items()
            )
            notes: list[str] = [one.kind for one in result.findings]
            if result.constructor_cycles:
                notes.append(f"constructors {result.constructor_cycles:,}")
            print(f"  {name:24}", *(f"{ratio:6.3f}" for ratio in ratios), result.verdict, *notes)


if __name__ == "__main__":
    main()
