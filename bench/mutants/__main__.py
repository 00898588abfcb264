"""Plants seeded one-line mistakes in the bundled ML-KEM and ML-DSA, and runs a default job on each.

One that passes is run again with --thorough, to tell a miss from an edit that does no harm.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from bench.mutants.trials import Outcome, Subject, Trial
from bench.rig.jobs import BOARD

_HOST = "x86-64"
_BAR = 0.99
SUBJECTS = (
    Subject("ml-kem-512", "ref", _HOST),
    Subject("ml-dsa-44", "ref", _HOST),
    Subject("ml-kem-512", "m4", BOARD, is_assembly=True),
    Subject("ml-dsa-44", "m4", BOARD, is_assembly=True),
    Subject("ml-kem-768", "m4", BOARD),
    Subject("ml-dsa-44", "m4", BOARD),
    Subject("ml-kem-1024", "ref", _HOST),
    Subject("ml-dsa-65", "avx2", _HOST),
)


def trials(seed: int, record: Path | None) -> Iterator[Trial]:
    """The subjects take turns. What `record` holds is not run again."""
    lines = record.read_text().splitlines() if record and record.exists() else []
    known = {(one.subject, one.edit): one for one in map(Trial.model_validate_json, lines)}
    for subject, edits in cycle([(one, one.edits(seed)) for one in SUBJECTS]):
        for edit in edits:
            if (trial := known.get((str(subject), edit))) is None:
                trial = subject.trial(edit)
                if record:
                    with record.open("a") as file:
                        print(trial.model_dump_json(), file=file)
            if trial.outcome is not Outcome.VOID:
                yield trial
                break


def report(done: Sequence[Trial]) -> bool:
    for trial in done:
        if trial.outcome is not Outcome.CAUGHT:
            edit = trial.edit
            print(f"{trial.outcome}: {trial.subject}, {edit.file}:{edit.line} {trial.finding}")
            print(f"  - {edit.old.strip()}\n  + {edit.new.strip()}")
    shown = Outcome.CAUGHT, Outcome.MISSED, Outcome.SURVIVED
    print(f"\n| Mutants of | {' | '.join(shown)} |\n|---|---:|---:|---:|")
    for subject in map(str, SUBJECTS):
        counts = Counter(one.outcome for one in done if one.subject == subject)
        print(f"| {subject} | {' | '.join(str(counts[outcome]) for outcome in shown)} |")
    caught, missed = (sum(one.outcome is outcome for one in done) for outcome in shown[:2])
    print(f"\nOf {len(done)} mutants, {caught + missed} are wrong. A default job caught {caught}.")
    return caught >= _BAR * (caught + missed)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.mutants", description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--record", type=Path, help="keeps each trial, so that a run can go on")
    arguments = parser.parse_args()
    done = []
    for trial in islice(trials(arguments.seed, arguments.record), arguments.count):
        done.append(trial)
        print(f"{len(done)}: {trial.outcome}", file=sys.stderr)
    return 0 if report(done) else 1


if __name__ == "__main__":
    sys.exit(main())
