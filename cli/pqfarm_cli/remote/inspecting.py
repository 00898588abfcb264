"""Has an agent of the farm ask a repository's build system, and waits for what it finds."""

import time
from collections.abc import Sequence
from functools import partial

from pqfarm.model.attribution import joint_credit, joint_licence
from pqfarm.model.errors import BadInput, FarmError
from pqfarm.model.jobs import JobOptions
from pqfarm.wire.connection import through_outages
from pqfarm.wire.inspections import FoundImplementation, Inspection, InspectionRequest
from pqfarm.wire.submissions import (
    JobState,
    SubmissionRequest,
    SubmittedImplementation,
    SubmittedReference,
)
from pqfarm_cli.output.terminal import say
from pqfarm_cli.remote.client import Client

_PAUSE_SECONDS = 0.5


def inspect_on_farm(client: Client, request: InspectionRequest, timeout: float) -> Inspection:
    deadline, shown, obstacle = time.monotonic() + timeout, "", None
    inspection = client.call("POST", "/inspections", Inspection, request)
    say("It has build files, so an agent of the farm is asked how it is built.", "dim")
    read = partial(client.call, "GET", f"/inspections/{inspection.id}", Inspection)
    while True:
        say(inspection.log.removeprefix(shown), "dim", end="")
        if inspection.obstacle and inspection.obstacle != obstacle:
            say(inspection.obstacle, "yellow")
        shown, obstacle = inspection.log, inspection.obstacle
        if inspection.state is JobState.DONE:
            break
        if time.monotonic() > deadline:
            raise FarmError(
                f"No agent had inspected it after {timeout:g} s. {obstacle or ''}".strip()
            )
        time.sleep(_PAUSE_SECONDS)
        inspection = through_outages(read, lambda: time.monotonic() > deadline)
    if inspection.problem is not None:
        raise (FarmError if inspection.is_farms_fault else BadInput)(inspection.problem)
    return inspection


def request_for_found(
    found: Sequence[FoundImplementation], targets: Sequence[str], options: JobOptions
) -> SubmissionRequest:
    """The farm has their sources already."""
    chosen = [one for one in found if one.identified]
    named = (
        SubmittedImplementation(
            scheme=one.scheme.id,
            kind=None if one.scheme.is_known else one.kind,
            name=one.name,
            source_hash=one.source_hash,
            reference=SubmittedReference.of_sibling(one.sibling),
        )
        for one in chosen
    )
    return SubmissionRequest(
        implementations=tuple(named),
        targets=tuple(targets),
        options=options,
        licence=joint_licence(one.licence for one in chosen),
        credit=joint_credit(one.credit for one in chosen),
    )
