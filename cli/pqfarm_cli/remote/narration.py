"""What a terminal shows of a submission while it runs."""

from rich.text import Text

from pqfarm.model.results import Verdict
from pqfarm.wire.submissions import Job, JobState, Submission
from pqfarm_cli.output.terminal import VERDICT_STYLES, console, plain
from pqfarm_cli.remote.client import Client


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
                    console.print(plain(f"      {describe(job)}: {now}"), soft_wrap=True)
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
            console.print(plain(f"[job {job.id}] {line}"), soft_wrap=True)

    def _tell_verdict(self, job: Job, verdict: Verdict) -> None:
        page = "" if verdict is Verdict.PASS else f"  {self._client.job_page(job.id)}"
        word = (f"{verdict:5} ", VERDICT_STYLES[verdict])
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
