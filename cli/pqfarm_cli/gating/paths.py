"""Tells a farm where in the repository each implementation lies, which is what it is known by."""

import posixpath
from collections.abc import Sequence

from pqfarm.gate.projects import GateRequest
from pqfarm.intake.upload import tidy_name
from pqfarm.wire import SubmittedImplementation
from pqfarm_cli.gating.repository import Repository
from pqfarm_cli.git_sources import git
from pqfarm_cli.selection import Selected


def with_paths(
    request: GateRequest,
    repository: Repository,
    heads: Sequence[Selected],
    bases: Sequence[Selected],
) -> GateRequest:
    folder = tidy_name(git(repository.folder, "rev-parse", "--show-prefix"))

    def placed(sent: SubmittedImplementation, one: Selected) -> SubmittedImplementation:
        path = posixpath.normpath(folder + one.path)
        return sent.model_copy(update={"path": path, "name_is_stated": one.name_is_stated})

    implementations = tuple(map(placed, request.head.implementations, heads))
    head = request.head.model_copy(update={"implementations": implementations})
    return request.model_copy(
        update={"head": head, "base": tuple(map(placed, request.base, bases))}
    )
