"""The gate on a farm, which runs the jobs and keeps a project's history."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from pydantic import TypeAdapter, ValidationError

from pqfarm.errors import BadInput
from pqfarm.gate.judging import GateReport, judge_all
from pqfarm.gate.matching import match_bases, require_a_match
from pqfarm.gate.projects import Commit, GateRequest, Project, ProjectSettings
from pqfarm.gate.steps import Step, Steps
from pqfarm.gate_settings import Thresholds
from pqfarm.jobs import JobOptions
from pqfarm.model import Slug
from pqfarm.wire import Submission
from pqfarm_cli.client import Client, Missing
from pqfarm_cli.gating.bases import at_commit, named
from pqfarm_cli.gating.head import Head
from pqfarm_cli.gating.paths import with_paths
from pqfarm_cli.gating.repository import Repository
from pqfarm_cli.output import console, plain
from pqfarm_cli.selection import Selected
from pqfarm_cli.sending import request_for, upload
from pqfarm_cli.waiting import wait_for


@dataclass(frozen=True)
class FarmGate:
    client: Client
    heads: Sequence[Selected]
    targets: Sequence[str]
    options: JobOptions
    thresholds: Thresholds
    shortcut: bool
    timeout: int

    def against(self, base: Submission) -> GateReport:
        require_a_match(
            [*map(named, self.heads)], [(job.scheme, job.implementation) for job in base.jobs]
        )
        return self._run(self._request(base_submission=base.id), targets_of(base))

    def in_project(
        self, name: str, head: Head, base: str | None, branch: str | None, scheme_id: str | None
    ) -> GateReport:
        repository = head.repository
        commit = repository.describe(head.sha, branch or repository.branch())
        project = self._project(name, repository.default_branch() or commit.branch)
        base_commit = _base_commit(repository, project, commit, base)
        bases = at_commit(repository, base_commit.sha, scheme_id) if base_commit else []
        wanted = match_bases([*map(named, self.heads)], [*map(named, bases)]).values()
        paths = {(one.scheme.id, one.path) for one in self.heads}
        bases = [one for one in bases if named(one) in wanted or (one.scheme.id, one.path) in paths]
        request = self._request(
            project=project.name,
            commit=commit,
            base_commit=base_commit,
            base=[upload(self.client, one) for one in bases],
        )
        report = self._run(with_paths(request, repository, self.heads, bases))
        query = urlencode({"branch": commit.branch})
        history = f"{self.client.url}/projects/{project.name}?{query}"
        console.print(plain(f"The branch's history is at {history}"), soft_wrap=True)
        return report

    def _request(self, **against: object) -> GateRequest:
        head = request_for(self.client, self.heads, self.targets, self.options)
        own = {"head": head, "thresholds": self.thresholds, "shortcut": self.shortcut}
        return GateRequest.model_validate(own | against)

    def _run(self, request: GateRequest, base_targets: Sequence[str] = ()) -> GateReport:
        submission = self.client.call("POST", "/gates", Submission, request)
        console.print(plain(self.client.submission_page(submission.id)), soft_wrap=True)
        results = wait_for(self.client, submission, self.timeout).results
        return judge_all(results, self.thresholds, self._steps(request), base_targets)

    def _steps(self, request: GateRequest) -> Sequence[Step]:
        if not (request.commit and request.base_commit):
            return ()
        since = urlencode({"branch": request.commit.branch, "base": request.base_commit.sha})
        return self.client.call("GET", f"/projects/{request.project}/steps?{since}", Steps).steps

    def _project(self, typed: str, default_branch: str) -> Project:
        try:
            name = TypeAdapter(Slug).validate_python(typed.strip().lower())
        except ValidationError:
            raise BadInput(
                f"A project's name is up to 80 letters, digits, dots and hyphens; {typed!r} is not."
            ) from None
        try:
            return self.client.call("GET", f"/projects/{name}", Project)
        except Missing:
            settings = ProjectSettings(default_branch=default_branch)
            project = self.client.call("PUT", f"/projects/{name}", Project, settings)
        console.print(plain(f"Made the private project {name}, with {default_branch} as default."))
        return project


def targets_of(submission: Submission) -> list[str]:
    return list(dict.fromkeys(job.target for job in submission.jobs))


def _base_commit(
    repository: Repository, project: Project, commit: Commit, base: str | None
) -> Commit | None:
    default = project.default_branch
    ref = (base or default).strip().removesuffix("...HEAD").removesuffix("...")
    sha: str | None = commit.sha
    if ref != commit.branch:
        sha = repository.fork_point(ref)
    if sha == commit.sha:
        sha = repository.previous(project.latest_commits if commit.branch == default else ())
    if sha is None:
        return None
    on_default = commit.branch == default or repository.contains(default, sha)
    return repository.describe(sha, default if on_default else commit.branch)
