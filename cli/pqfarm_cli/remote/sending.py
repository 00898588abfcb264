"""Sends selected implementations to a farm, as one submission."""

from collections.abc import Sequence

from pqfarm.model.attribution import joint_credit, joint_licence
from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.wire.submissions import (
    MAX_JOBS_PER_SUBMISSION,
    Submission,
    SubmissionRequest,
    SubmittedImplementation,
)
from pqfarm_cli.remote.client import Client


def send(
    client: Client,
    selection: Sequence[LoadedImplementation],
    targets: Sequence[str],
    options: JobOptions,
    priority: int = 0,
) -> Submission:
    return client.submit(request_for(client, selection, targets, options, priority))


def request_for(
    client: Client,
    selection: Sequence[LoadedImplementation],
    targets: Sequence[str],
    options: JobOptions,
    priority: int = 0,
) -> SubmissionRequest:
    """Uploads the sources that it names."""
    if (count := len(selection) * len(targets)) > MAX_JOBS_PER_SUBMISSION:
        raise BadInput(
            f"That makes {count} jobs, and one submission holds {MAX_JOBS_PER_SUBMISSION}. "
            "For a whole checkout, use `pqfarm import`."
        )
    return SubmissionRequest(
        implementations=tuple(upload(client, selected) for selected in selection),
        targets=tuple(targets),
        options=options,
        priority=priority,
        licence=joint_licence(selected.licence for selected in selection),
        credit=joint_credit(selected.credit for selected in selection),
    )


def upload(client: Client, selected: LoadedImplementation) -> SubmittedImplementation:
    scheme = selected.scheme
    return SubmittedImplementation(
        scheme=scheme.id,
        kind=scheme.kind if scheme.standing == "unknown" else None,
        name=selected.implementation.name,
        source_hash=None if selected.bundled else client.upload(selected.tree).hash,
    )
