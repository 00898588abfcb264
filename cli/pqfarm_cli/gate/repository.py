"""What the gate asks of the git repository that holds the head."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from pqfarm.gate.commits import MAX_ANCESTORS
from pqfarm.gate.projects import MAX_SUBJECT, Commit
from pqfarm.model.errors import BadInput
from pqfarm_cli.arguments.bad_input import as_bad_input
from pqfarm_cli.arguments.git_sources import as_it_was, git
from pqfarm_cli.output.terminal import say

# CI checks out a commit and not a branch, and says here which it was.
_BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME")
_FILES_NAMED = 3
_DEEPEN = (
    " The clone is shallow: fetch all of it, with `fetch-depth: 0` on GitHub, "
    "`GIT_DEPTH: 0` on GitLab, or `git fetch --unshallow`."
)


@dataclass(frozen=True)
class Repository:
    folder: Path

    @classmethod
    def holding(cls, what: str) -> "Repository | None":
        path = Path(what).expanduser()
        found = cls(path)
        return found if path.is_dir() and found._ask("rev-parse", "--show-toplevel") else None

    def find(self, ref: str) -> str | None:
        """A branch that only the remote has is found too, as CI has no others."""
        return next(filter(None, map(self._commit_named, (ref, f"origin/{ref}"))), None)

    def require(self, ref: str) -> str:
        if sha := self.find(ref):
            return sha
        raise BadInput(f"The repository has no commit named {ref!r}.{self.advice()}")

    def fork_point(self, ref: str) -> str:
        """A local branch may lag behind the remote's, so the later of the two counts."""
        tips = filter(None, (self.require(ref), self._commit_named(f"refs/remotes/origin/{ref}")))
        if sha := self._ask("merge-base", self.require("HEAD"), *tips):
            return sha
        raise BadInput(f"HEAD and {ref} have no commit in common.{self.advice()}")

    def parent(self) -> str | None:
        parent = self._commit_named("HEAD^")
        if not parent and self.advice():
            raise BadInput(f"The commit before HEAD is missing.{self.advice()}")
        return parent

    def lineage(self, sha: str) -> list[str]:
        """The commit and its ancestors, each before its parents."""
        listing = git(self.folder, "rev-list", "--topo-order", "-n", str(MAX_ANCESTORS), sha, "--")
        return listing.split()

    def contains(self, branch: str, sha: str) -> bool:
        tips = map(self._commit_named, (branch, f"origin/{branch}"))
        return any(self._ask("merge-base", tip, sha) == sha for tip in tips if tip)

    def branch(self) -> str:
        told = (os.environ.get(name, "").strip() for name in _BRANCH_VARIABLES)
        if name := self._ask("branch", "--show-current") or next(filter(None, told), None):
            return name
        raise BadInput("HEAD is on no branch. Name one with --branch.")

    def default_branch(self) -> str | None:
        remote = self._ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
        told = os.environ.get("CI_DEFAULT_BRANCH") or remote.removeprefix("origin/")
        return told or next(filter(self.find, ("main", "master")), None)

    def has_folder_at(self, sha: str) -> bool:
        return self._ask("cat-file", "-t", f"{sha}:./") == "tree"

    def has_uncommitted_changes(self) -> bool:
        return bool(git(self.folder, "status", "--porcelain", "--untracked-files=no"))

    def untracked_files(self) -> list[str]:
        """Within the folder, less those that git ignores."""
        listing = git(self.folder, "ls-files", "--others", "--exclude-standard", "-z")
        return listing.split("\0")[:-1]

    def describe(self, sha: str, branch: str) -> Commit:
        told = git(self.folder, "log", "-1", "--no-show-signature", "--format=%ct %s", sha, "--")
        seconds, _, subject = told.partition(" ")
        with as_bad_input("Cannot record the commit"):
            return Commit(
                branch=branch,
                sha=sha,
                subject="".join(c if c.isprintable() else " " for c in subject[:MAX_SUBJECT]),
                committed_at=datetime.fromtimestamp(int(seconds), UTC),
            )

    def advice(self) -> str:
        return _DEEPEN if self._ask("rev-parse", "--is-shallow-repository") == "true" else ""

    def _commit_named(self, ref: str) -> str | None:
        # Two steps, since in `:/text` a suffix would become part of the text.
        found = self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", ref)
        is_one = found and found.isalnum()
        return self._ask("rev-parse", "--verify", f"{found}^{{commit}}") if is_one else None

    def _ask(self, *arguments: str) -> str | None:
        with suppress(BadInput):
            return git(self.folder, *arguments)
        return None


@dataclass(frozen=True)
class Head:
    """The commit that `--project` records. None of its files is read from the work tree."""

    repository: Repository
    sha: str

    @classmethod
    def of(cls, what: str) -> Self:
        if not (repository := Repository.holding(what)):
            raise BadInput(
                f"--project records commits, and {what} is not a folder in a repository."
            )
        if repository.has_uncommitted_changes():
            raise BadInput(
                "--project records commits, and this repository has uncommitted changes. "
                "Commit them, or leave out --project."
            )
        sha = repository.require("HEAD")
        if not repository.has_folder_at(sha):
            raise BadInput(f"{what} is not in the commit. Commit it, or leave out --project.")
        return cls(repository, sha)

    @contextmanager
    def exported(self) -> Iterator[str]:
        """The path of a copy of the folder, which lasts for the block."""
        if untracked := self.repository.untracked_files():
            more = len(untracked) - _FILES_NAMED
            named = ", ".join(untracked[:_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
            say(f"Not in the commit, and so not sent: {named}")
        with as_it_was(self.repository.folder, self.sha) as folder:
            yield str(folder)
