"""How often the gate is wrong on this host, while every other core is kept busy.

python -m bench.gate_noise [--runs 50] [--at-once 1]
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import median

from bench.rig.jobs import edited, reference
from pqfarm.catalogue.targets import HOST_TARGET
from pqfarm.gate.changes import Change, GateMetric
from pqfarm.gate.judging import Judgement, Outcome, judge
from pqfarm.gate.thresholds import Thresholds
from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions
from pqfarm.model.results import Effort
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.gate.local import compare_locally

_SLOWDOWN_PERCENT = 5
_PLANT_AFTER = b"    encapsulate(ciphertext, shared_secret, ek, ek_hash, message);\n"
# Work of the scheme's own kind, whose share of the time stays the same under load.
_PLANT = b"    for (unsigned i = 0; i < %d; i++) sha3_256(ek_hash, ek_hash, sizeof ek_hash);\n"
# It copies more than the caches hold, which disturbs a neighbour more than arithmetic does.
_LOAD = "block = bytearray(2**26)\nwhile True: bytes(block)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--at-once", type=int, default=1, help="They share one pinned core.")
    arguments = parser.parse_args()
    runs, at_once = arguments.runs, arguments.at_once
    with _other_cores_busy(), ProcessPoolExecutor(at_once) as pool:
        hashes = _calibrated(pool)
        shares = [[0, hashes] * len(range(first, runs, at_once)) for first in range(at_once)]
        judged = [one for share in pool.map(_gate, shares) for one in share]
    equal, slower = judged[::2], [_cycles(one)["encaps"] for one in judged[1::2]]
    alarms = sum(one.outcome is not Outcome.PASSED for one in equal)
    noise = max(abs(change.percent) for one in equal for change in _cycles(one).values())
    caught = sum(change.regression for change in slower)
    seen = sorted(change.percent for change in slower)
    print(f"Equal code: {alarms} alarms in {runs} runs. The largest change seen was {noise:.2f}%.")
    print(
        f"Slower code: caught in {caught} of {runs} runs. It measured {median(seen):.2f}% slower, "
        f"from {seen[0]:.2f}% to {seen[-1]:.2f}%."
    )
    sys.exit(alarms > 0 or caught < 0.96 * runs)


def _calibrated(pool: Executor) -> int:
    """How many hashes make the slowdown. Each estimate starts from the one before."""
    count = 20
    for _ in range(2):
        trials = pool.map(_gate, [[count]] * 3)
        seen = median(_cycles(one)["encaps"].percent for (one,) in trials)
        print(f"{count} hashes cost {seen:.2f}%.", file=sys.stderr)
        count = round(count * _SLOWDOWN_PERCENT / seen)
    print(f"Planting {count} hashes in encaps.", file=sys.stderr)
    return count


def _slowed(hashes: int, kem_c: bytes) -> bytes:
    before, line, after = kem_c.partition(_PLANT_AFTER)
    assert line, "the reference has changed"
    return before + line + _PLANT % hashes + after


def _gate(plants: list[int]) -> list[Judgement]:
    """Quick checks save time, and leave the timing beside the base as it is."""
    base = reference()
    heads = [edited(base, partial(_slowed, hashes)) if hashes else base for hashes in plants]
    host, options = Board(name="local", target=HOST_TARGET), JobOptions(effort=Effort.QUICK)
    results = compare_locally(heads, [base], [host], options, Sandbox(), shortcut=False)
    judged = []
    for hashes, result in zip(plants, results, strict=True):
        judged.append(judge(result, Thresholds()))
        percents = [change.percent for change in _cycles(judged[-1]).values()]
        load = f"load {os.getloadavg()[0]:.1f}"
        print(f"{hashes} hashes: {judged[-1].outcome} {percents}, {load}", file=sys.stderr)
    return judged


def _cycles(judgement: Judgement) -> dict[str | None, Change]:
    if not judgement.changes:
        sys.exit(f"The gate compared nothing: {' '.join(judgement.reasons)}")
    return {one.operation: one for one in judgement.changes if one.metric is GateMetric.CYCLES}


@contextmanager
def _other_cores_busy() -> Iterator[None]:
    with ExitStack() as loads:
        for _ in range(max(1, len(os.sched_getaffinity(0)) - 1)):
            load = loads.enter_context(subprocess.Popen([sys.executable, "-c", _LOAD]))
            loads.callback(load.kill)
        yield


if __name__ == "__main__":
    main()
