"""Tells a farm where in the repository each implementation lies, which is what it is known by."""

import posixpath
from collections.abc import Sequence

from pqfarm.intake.upload import tidy_name
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.wire.submissions import SubmittedImplementation
from pqfarm_cli.arguments.git_sources import git
from pqfarm_cli.gate.repository import Repository


def with_paths(
    repository: Repository,
    sent: Sequence[SubmittedImplementation],
    selection: Sequence[LoadedImplementation],
) -> tuple[SubmittedImplementation, ...]:
    folder = tidy_name(git(repository.folder, "rev-parse", "--show-prefix"))

    def placed(
        named: SubmittedImplementation, one: LoadedImplementation
    ) -> SubmittedImplementation:
        path = posixpath.normpath(folder + one.path)
        return named.model_copy(update={"path": path, "name_is_stated": one.name_is_stated})

    return tuple(map(placed, sent, selection))
