"""Follows a submission until its last job ends."""

import time
from collections.abc import Callable

from rich.text import Text

from pqfarm.model.errors import FarmError
from pqfarm.model.results import Report, Verdict
from pqfarm.reports.builds import submission_report
from pqfarm.wire.connection import Unreachable
from pqfarm.wire.submissions import Job, JobState, Submission
from pqfarm_cli.output.terminal import VERDICT_STYLES, console, plain, say
from pqfarm_cli.remote.client import Client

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
                for hint in _why_nothing_has_started(submission):
                    say(hint)
            time.sleep(_POLL_SECONDS + len(submission.jobs) * _POLL_SECONDS_A_JOB)
            tend()
            try:
                submission = client.submission(submission.id)
                answered = time.monotonic()
            except Unreachable:
                if time.monotonic() - answered > _OUTAGE_SECONDS:
                    raise


def _why_nothing_has_started(submission: Submission) -> list[str]:
    """A sentence for each target on which no job has."""
    touched = {job.target for job in submission.jobs if job.attempts}
    return sorted(
        {
            job.obstacle or f"{job.target} is busy with other jobs."
            for job in submission.jobs
            if job.state is JobState.QUEUED and job.target not in touched
        }
    )


def _expiry(client: Client, submission: Submission, seconds: float) -> str:
    job = next(job for job in submission.jobs if job.state is not JobState.DONE)
    return (
        f"After {seconds:g} s, {describe(job)} is still {job.state}. "
        f"The farm keeps the job: {client.job_page(job.id)}"
    )


class Narrator:
    """Prints each piece of news once."""

    def __init__(self, client: Client, with_logs: bool) -> None:
        self._client = client
        self._with_logs = with_logs
        self._ended: set[int] = set()
        self._last_said: dict[int, str] = {}
        self._log_shown: dict[int, int] = {}

    def tell(self, submission: Submission) -> None:
        unfinished = [job for job in submission.jobs if job.id not in self._ended]
        if not console.is_terminal:  # As in CI, where nothing can be redrawn.
            for job in _worth_watching(submission):
                if self._last_said.get(job.id) != (now := _whereabouts(job)):
                    self._last_said[job.id] = now
                    say(f"      {describe(job)}: {now}")
        for job in unfinished:
            if self._with_logs and job.attempts:
                self._tell_log(job)
            if job.result:
                self._ended.add(job.id)
                self._tell_verdict(job, job.result.verdict)

    def _tell_log(self, job: Job) -> None:
        shown = self._log_shown.get(job.id, 0)
        new = self._client.log(job.id)[shown:]
        self._log_shown[job.id] = shown + len(new)
        for line in new.splitlines():
            say(f"[job {job.id}] {line}")

    def _tell_verdict(self, job: Job, verdict: Verdict) -> None:
        page = "" if verdict is Verdict.PASS else f"  {self._client.job_page(job.id)}"
        word = (f"{job.status:5} ", VERDICT_STYLES[verdict])
        console.print(Text.assemble(word, plain(describe(job)), page), soft_wrap=True)


def describe(job: Job) -> str:
    return f"{job.scheme}/{job.implementation} on {job.target}"


def activity(submission: Submission) -> Text:
    ended = sum(job.state is JobState.DONE for job in submission.jobs)
    shown = Text(f"{ended} of {len(submission.jobs)} jobs done")
    for job in _worth_watching(submission):
        shown += plain(f"\n{describe(job)}: ")
        for stage, verdict in job.stages.items():
            shown.append(f"{stage} ", VERDICT_STYLES[verdict])
        shown.append(_whereabouts(job), "bold")
    return shown


def _worth_watching(submission: Submission) -> list[Job]:
    """Those that run, and for each target on which none does, the next."""
    running = [job for job in submission.jobs if job.state is JobState.RUNNING]
    busy = {job.target for job in running}
    waiting = (job for job in reversed(submission.jobs) if job.state is JobState.QUEUED)
    return running + list({job.target: job for job in waiting if job.target not in busy}.values())


def _whereabouts(job: Job) -> str:
    if job.state is JobState.QUEUED:
        place = f"place {job.place_in_queue or 1} in the queue"
        return f"{place}. {job.obstacle}" if job.obstacle else place
    return job.running_stage or "running"
