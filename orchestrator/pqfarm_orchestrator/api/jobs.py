from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from pqfarm.model.base import Slug
from pqfarm.model.sources import SourceTree
from pqfarm.wire.submissions import Artifact, Job, Submission
from pqfarm_orchestrator.queue import actions, jobs, references
from pqfarm_orchestrator.queue.submissions import describe_submission
from pqfarm_orchestrator.records import artifacts
from pqfarm_orchestrator.records.commits import require_committed_sources
from pqfarm_orchestrator.records.sources import load_source
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Admin, Submitter, Viewer
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, Transaction

router = APIRouter(prefix="/jobs/{job_id}", tags=["Jobs"], route_class=ApiRoute)


class Download(Response):
    """Never shown in a browser, whatever it holds."""

    media_type = "application/octet-stream"


@router.get("")
def read_job(viewer: Viewer, job_id: PathId, session: Transaction) -> Job:
    """A job's state and stages, and once it is done its result, with every sample."""
    return jobs.find_job(session, viewer, job_id)


@router.get("/log", response_class=PlainTextResponse)
def read_log(viewer: Viewer, job_id: PathId, session: Transaction) -> str:
    """The log of every attempt so far."""
    return artifacts.read_log(session, jobs.visible_job(session, viewer, job_id).id)


@router.post("/cancel")
def cancel_job(caller: Submitter, job_id: PathId, session: Transaction) -> Job:
    """Ends a job with the verdict `error`. One that is done already stays as it is."""
    return jobs.cancel_job(session, caller, job_id)


@router.post("/rerun", status_code=201)
def rerun_job(caller: Submitter, job_id: PathId, session: QueueTransaction) -> Submission:
    """Queues the job again, in a new, private submission."""
    return describe_submission(session, actions.rerun_job(session, caller, job_id))


@router.get("/artifacts")
def list_artifacts(viewer: Viewer, job_id: PathId, session: Transaction) -> list[Artifact]:
    """The programs that the job built."""
    return artifacts.list_artifacts(session, jobs.visible_job(session, viewer, job_id).id)


@router.get("/artifacts/{name}", response_class=Download)
def read_artifact(viewer: Viewer, job_id: PathId, name: Slug, session: Transaction) -> Download:
    """One of those programs, as an ELF file, or their `disassembly.json`."""
    content = artifacts.read_artifact(session, jobs.visible_job(session, viewer, job_id).id, name)
    return _download(content, f"job-{job_id}-{name}")


@router.get("/sources", response_class=Download)
def read_job_sources(viewer: Viewer, job_id: PathId, session: Transaction) -> Download:
    """The files that the job was built from, as a zip archive."""
    job = jobs.visible_job(session, viewer, job_id)
    require_committed_sources(session, viewer, job)
    return _download(_zipped(load_source(session, job.source_hash)), f"job-{job_id}-sources.zip")


@router.get("/reference/sources", response_class=Download)
def read_reference_sources(viewer: Viewer, job_id: PathId, session: Transaction) -> Download:
    """The files of the reference that came with the job. Publishing the job does not show them."""
    source_hash = references.own_reference_of(session, viewer, job_id)
    return _download(_zipped(load_source(session, source_hash)), f"job-{job_id}-reference.zip")


@router.post("/reference", status_code=204)
def choose_reference(admin: Admin, job_id: PathId, session: QueueTransaction) -> None:
    """Makes the job's implementation the reference of a scheme that has none. For admins."""
    references.choose_reference(session, jobs.visible_job(session, admin, job_id))


@router.delete("/reference", status_code=204)
def withdraw_reference(admin: Admin, job_id: PathId, session: Transaction) -> None:
    """Leaves the scheme without a reference again. For admins."""
    references.withdraw_reference(session, jobs.visible_job(session, admin, job_id))


def _zipped(tree: SourceTree) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in sorted(tree.files.items()):
            archive.writestr(path, content)
    return packed.getvalue()


def _download(content: bytes, name: str) -> Download:
    return Download(content, headers={"Content-Disposition": f'attachment; filename="{name}"'})
