"""Follows a submission until its last job ends."""

import time
from collections.abc import Callable

from pqfarm.model.errors import FarmError
from pqfarm.model.results import Report
from pqfarm.reports.builds import submission_report
from pqfarm.wire.connection import Unreachable
from pqfarm.wire.submissions import JobState, Submission
from pqfarm_cli.output.terminal import console
from pqfarm_cli.remote.client import Client
from pqfarm_cli.remote.narration import Narrator, activity, describe

_POLL_SECONDS = 0.4
_POLL_SECONDS_A_JOB = 0.01  # Each answer carries every sample of every job.
_OUTAGE_SECONDS = 60
_QUEUED_HINT_SECONDS = 30


class StillWaiting(FarmError):
    """The deadline passed. The jobs stay on the farm."""


def wait_for(
    client: Client,
    submission: Submission,
    seconds: float,
    tend: Callable[[], None] = lambda: None,
    with_logs: bool = False,
) -> Report:
    """Shows progress on standard error, and outlasts a short outage of the farm."""
    started = answered = time.monotonic()
    narrator = Narrator(client, with_logs)
    hinted = False
    with console.status("", refresh_per_second=4) as status:
        while True:
            narrator.tell(submission)
            if submission.done:
                return submission_report(submission)
            status.update(activity(submission))
            waited = time.monotonic() - started
            if waited > seconds:
                raise StillWaiting(_expiry(client, submission, seconds))
            if waited > _QUEUED_HINT_SECONDS and not hinted:
                hinted = True
                for target in _untouched_targets(submission):
                    console.print(f"No board of {target} has taken a job yet.")
            time.sleep(_POLL_SECONDS + len(submission.jobs) * _POLL_SECONDS_A_JOB)
            tend()
            try:
                submission = client.submission(submission.id)
                answered = time.monotonic()
            except Unreachable:
                if time.monotonic() - answered > _OUTAGE_SECONDS:
                    raise


def _untouched_targets(submission: Submission) -> list[str]:
    touched = {job.target for job in submission.jobs if job.attempts}
    return sorted({job.target for job in submission.jobs} - touched)


def _expiry(client: Client, submission: Submission, seconds: float) -> str:
    job = next(job for job in submission.jobs if job.state is not JobState.DONE)
    return (
        f"After {seconds:g} s, {describe(job)} is still {job.state}. "
        f"The farm keeps the job: {client.job_page(job.id)}"
    )
