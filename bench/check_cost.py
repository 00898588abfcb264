"""The CPU time that the default checks add to a job: `python -m bench.check_cost`.

All of the `test` stage is counted as checks, though its round trips are not new work. The sources
differ on each run, as a submission's do, so only the farm's own builds come from the cache.
"""

from secrets import randbits

from bench.rig.costs import cpu_seconds
from bench.rig.jobs import WatchedJob, edited, reference
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.results import Stage


def main() -> None:
    job = WatchedJob(cpu_seconds)
    for run in ("warming the cache", "measured"):
        unseen = edited(reference(), lambda c: c + b"const unsigned salt = %d;\n" % randbits(31))
        labels = job.run_to_pass(unseen, JobOptions(via=Via.DIRECT)).labels
        print(f"{run}:", ", ".join(f"{one} {time:.2f} s" for one, time in job.seconds.items()))
    checks, whole = job.seconds[Stage.TEST], sum(job.seconds.values())
    print(f"{labels}\nChecks: {checks:.1f} s of CPU, {checks / (whole - checks):.2f} of the rest.")


if __name__ == "__main__":
    main()
