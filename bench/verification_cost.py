"""What `--only verify` saves on a scheme that is slow to sign: `python -m bench.verification_cost`.

It takes another scheme as its argument. Each job runs once to warm the cache, and is then measured.
"""

import sys

from bench.rig.costs import cpu_seconds
from bench.rig.jobs import WatchedJob, reference
from bench.rig.tables import print_table
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.results import Stage
from pqfarm.model.schemes import Only

_SCHEME = "slh-dsa-sha2-128s"
_TARGET_RATIO = 0.2


def main() -> None:
    scheme, seconds = next(iter(sys.argv[1:]), _SCHEME), {}
    for name, only in (("verification alone", Only.VERIFY), ("the full job", None)):
        for run in ("warming the cache", "measured"):
            job = WatchedJob(cpu_seconds)
            tested = job.run_to_pass(
                reference(scheme), JobOptions(via=Via.DIRECT, only=only)
            ).tested
            seconds[name] = [*job.seconds.values(), sum(job.seconds.values())]
            print(
                f"{name}, {run}: {seconds[name][-1]:.1f} s, {tested and tested.summary}", flush=True
            )
    print_table(f"{scheme}, seconds of CPU", (*Stage, "all"), seconds)
    alone, full = (one[-1] for one in seconds.values())
    print(f"Ratio: {alone / full:.2f}. The target is below {_TARGET_RATIO}.")


if __name__ == "__main__":
    main()
