"""Has a farm adopt, all at once, the references that came with a checkout's implementations."""

from collections.abc import Sequence

from pqfarm.catalogue.targets import host_target
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.results import Verdict
from pqfarm.wire.references import AdoptedReferences, AdoptionRequest, Adoptions
from pqfarm.wire.submissions import Publication, Submission
from pqfarm_cli.output.terminal import say
from pqfarm_cli.remote.client import Client
from pqfarm_cli.remote.waiting import wait_for


def adopt_references(
    client: Client, selection: Sequence[LoadedImplementation], options: JobOptions, timeout: int
) -> bool:
    """Each must pass on a host, and is published under its own licence. True if all were."""
    # This also refuses anyone but an admin, before anything is published.
    adopted = {
        one.scheme for one in client.call("GET", "/references", AdoptedReferences).references
    }
    wanted = {
        one.scheme.id: one.reference.loaded.model_copy(update={"identified": one.scheme})
        for one in selection
        if one.reference and one.scheme.id not in adopted
    }
    targets = [host_target().id]
    sent = [client.submit(client.request_for([one], targets, options)) for one in wanted.values()]
    jobs = tuple(one.jobs[0].id for one in sent if _is_published_once_passed(client, one, timeout))
    adoptions = client.call("POST", "/references", Adoptions, AdoptionRequest(jobs=jobs)).adoptions
    for refused in (one for one in adoptions if one.obstacle):
        say(f"Nothing is adopted for {refused.scheme}. {refused.obstacle}", "yellow")
    count = sum(one.obstacle is None for one in adoptions)
    say(f"Adopted {count} of {len(wanted)} references.")
    return count == len(wanted)


def _is_published_once_passed(client: Client, submission: Submission, timeout: int) -> bool:
    (job,), verdict = submission.jobs, wait_for(client, submission, timeout).verdict
    if verdict is Verdict.PASS and submission.licence:
        terms = Publication(licence=submission.licence)
        client.call("POST", f"/submissions/{submission.id}/publish", Submission, terms)
        return True
    why = "It names no licence" if verdict is Verdict.PASS else f"Its verdict is {verdict}"
    title = f"{job.scheme}/{job.implementation}"
    say(f"{title} is not adopted. {why}: {client.job_page(job.id)}", "yellow")
    return False
