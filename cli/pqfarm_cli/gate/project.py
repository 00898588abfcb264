"""The gate in a project, whose history on the farm says what a commit is compared with."""

import math
import posixpath
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from urllib.parse import urlencode

from pydantic import TypeAdapter, ValidationError

from pqfarm.gate.commits import Bases, BasesRequest
from pqfarm.gate.judging import GateReport
from pqfarm.gate.matching import match_bases
from pqfarm.gate.projects import Commit, Project, ProjectSettings
from pqfarm.intake.upload import tidy_name
from pqfarm.model.base import Slug
from pqfarm.model.errors import BadInput
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.wire.submissions import Submission, SubmissionRequest, SubmittedImplementation
from pqfarm_cli.arguments.git_sources import git
from pqfarm_cli.gate.bases import at_commit, named
from pqfarm_cli.gate.remote import FarmGate
from pqfarm_cli.gate.repository import Head, Repository
from pqfarm_cli.output.terminal import say
from pqfarm_cli.remote.client import Client, Missing
from pqfarm_cli.remote.waiting import wait_for


class ProjectGate:
    def __init__(self, farm: FarmGate, name: str, head: Head, branch: str | None) -> None:
        self._farm, self._client, self._repository = farm, farm.client, head.repository
        self._deadline = time.monotonic() + farm.timeout
        self._commit = head.repository.describe(head.sha, branch or head.repository.branch())
        default = head.repository.default_branch() or self._commit.branch
        self._project = _found_or_made(farm.client, name, default)

    def run(self, base: str | None, scheme_id: str | None) -> GateReport:
        nearest, is_final = self._nearest_base(base)
        whole = self._farm.upload_heads()
        placed = _with_paths(self._repository, whole.implementations, self._farm.heads)
        whole = whole.model_copy(update={"implementations": placed})
        bases = [nearest] * (len(whole.implementations) * len(whole.targets))
        if nearest and not is_final:
            bases = list(self._last_passes(whole, nearest))
        submissions = [
            self._submit(whole, places, targets, sha, scheme_id)
            for sha, targets, places in _sharing_a_base(whole, bases)
        ]
        reports = [self._report(submission) for submission in submissions]
        query = urlencode({"branch": self._commit.branch})
        history = f"{self._client.url}/projects/{self._project.name}?{query}"
        say(f"The branch's history is at {history}")
        return GateReport.judged(
            [result for report in reports for result in report.results],
            [judgement for report in reports for judgement in report.judgements],
        )

    def _nearest_base(self, base: str | None) -> tuple[str | None, bool]:
        """The fork point or the parent, and whether it is the base even if it did not pass."""
        default, commit = self._project.default_branch, self._commit
        ref = (base or default).strip().removesuffix("...HEAD").removesuffix("...")
        sha = commit.sha if ref == commit.branch else self._repository.fork_point(ref)
        if sha == commit.sha:
            return self._repository.parent(), False
        return sha, ref not in (default, f"origin/{default}")

    def _last_passes(self, head: SubmissionRequest, nearest: str) -> Sequence[str | None]:
        repository, commit = self._repository, self._commit
        on_default = commit.branch == self._project.default_branch
        request = BasesRequest(
            branch=commit.branch,
            commit=commit.sha,
            ancestors=tuple(
                repository.lineage(commit.sha)[1:] if on_default else repository.lineage(nearest)
            ),
            nearest=nearest,
            head=head,
        )
        while True:
            bases = self._client.call(
                "POST", f"/projects/{self._project.name}/bases", Bases, request
            )
            if bases.awaited_submission is None:
                return bases.commits
            say("Waiting for an earlier commit, which is the base if it passes.")
            self._wait(self._client.submission(bases.awaited_submission))

    def _submit(
        self,
        whole: SubmissionRequest,
        places: Sequence[int],
        targets: Sequence[str],
        sha: str | None,
        scheme_id: str | None,
    ) -> Submission:
        """`places` say which of the heads."""
        heads = [self._farm.heads[place] for place in places]
        bases = at_commit(self._repository, sha, scheme_id) if sha else []
        matches = match_bases([*map(named, self._farm.heads)], [*map(named, bases)])
        wanted = {matches.get(named(one)) for one in heads}
        paths = {(one.scheme.id, one.path) for one in heads}
        bases = [one for one in bases if named(one) in wanted or (one.scheme.id, one.path) in paths]
        uploaded = [self._client.upload_implementation(one) for one in bases]
        chosen = tuple(whole.implementations[place] for place in places)
        return self._farm.submit(
            whole.model_copy(update={"implementations": chosen, "targets": targets}),
            project=self._project.name,
            commit=self._commit,
            base_commit=self._describe_base(sha) if sha else None,
            base=_with_paths(self._repository, uploaded, bases),
        )

    def _describe_base(self, sha: str) -> Commit:
        default, branch = self._project.default_branch, self._commit.branch
        on_default = branch == default or self._repository.contains(default, sha)
        return self._repository.describe(sha, default if on_default else branch)

    def _report(self, submission: Submission) -> GateReport:
        self._wait(submission)
        report = self._client.call("GET", f"/gates/{submission.id}", GateReport)
        return self._farm.linked(report, submission)

    def _wait(self, submission: Submission) -> None:
        wait_for(self._client, submission, max(math.ceil(self._deadline - time.monotonic()), 0))


def _sharing_a_base(
    head: SubmissionRequest, bases: Sequence[str | None]
) -> Iterator[tuple[str | None, tuple[str, ...], list[int]]]:
    """A submission has one base, and runs each of its implementations on each of its targets."""
    targets_of: dict[tuple[str | None, int], list[str]] = defaultdict(list)
    jobs = product(range(len(head.implementations)), head.targets)
    for (place, target), sha in zip(jobs, bases, strict=True):
        targets_of[sha, place].append(target)
    places_of: dict[tuple[str | None, tuple[str, ...]], list[int]] = defaultdict(list)
    for (sha, place), targets in targets_of.items():
        places_of[sha, tuple(targets)].append(place)
    return ((sha, targets, places) for (sha, targets), places in places_of.items())


def _found_or_made(client: Client, typed: str, default_branch: str) -> Project:
    try:
        name = TypeAdapter(Slug).validate_python(typed.strip().lower())
    except ValidationError:
        raise BadInput(
            f"A project's name is up to 80 letters, digits, dots and hyphens; {typed!r} is not."
        ) from None
    try:
        return client.call("GET", f"/projects/{name}", Project)
    except Missing:
        settings = ProjectSettings(default_branch=default_branch)
        project = client.call("PUT", f"/projects/{name}", Project, settings)
    say(f"Made the private project {name}, with {default_branch} as default.")
    return project


def _with_paths(
    repository: Repository,
    sent: Sequence[SubmittedImplementation],
    selection: Sequence[LoadedImplementation],
) -> tuple[SubmittedImplementation, ...]:
    """A farm knows each implementation by where in the repository it lies."""
    folder = tidy_name(git(repository.folder, "rev-parse", "--show-prefix"))

    def placed(
        named: SubmittedImplementation, one: LoadedImplementation
    ) -> SubmittedImplementation:
        path = posixpath.normpath(folder + one.path)
        return named.model_copy(update={"path": path, "name_is_stated": one.name_is_stated})

    return tuple(map(placed, sent, selection))
