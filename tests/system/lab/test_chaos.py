"""The short form of `python -m bench.chaos`."""

import json
import subprocess
import sys

from tests.support.runs import TESTS


def test_each_fault_once_loses_no_job_and_counts_none_twice():
    ran = subprocess.run(
        [sys.executable, "-m", "bench.chaos", "--jobs=40", "--agents=2", "--rounds=1"],
        cwd=TESTS.parent,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    found = json.loads(ran.stdout)
    assert (found["results"], found["lost"], found["counted_twice"]) == (40, 0, 0)
    assert len(found["faults"]) == 6
    assert sum(found["attempts"].values()) > 40, "No fault took a job from its board."
