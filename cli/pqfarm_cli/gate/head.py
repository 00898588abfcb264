"""The commit that `--project` records. None of its files is read from the work tree."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from pqfarm.model.errors import BadInput
from pqfarm_cli.arguments.git_sources import as_it_was
from pqfarm_cli.gate.repository import Repository
from pqfarm_cli.output.terminal import console, plain

_FILES_NAMED = 3


@dataclass(frozen=True)
class Head:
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
            console.print(plain(f"Not in the commit, and so not sent: {named}"), soft_wrap=True)
        with as_it_was(self.repository.folder, self.sha) as folder:
            yield str(folder)
