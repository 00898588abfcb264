from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response

from pqfarm.model.base import Slug
from pqfarm.wire.submissions import Artifact
from pqfarm_orchestrator.queue.jobs import visible_job
from pqfarm_orchestrator.records import artifacts as service
from pqfarm_orchestrator.records.commits import require_committed_sources
from pqfarm_orchestrator.records.sources import load_source
from pqfarm_orchestrator.web.callers import Viewer
from pqfarm_orchestrator.web.context import PathId, Transaction

router = APIRouter(prefix="/jobs/{job_id}", tags=["Jobs"])


class Download(Response):
    """Never shown in a browser, whatever it holds."""

    media_type = "application/octet-stream"


@router.get("/artifacts")
def list_artifacts(viewer: Viewer, job_id: PathId, session: Transaction) -> list[Artifact]:
    """The programs that the job built."""
    return service.list_artifacts(session, visible_job(session, viewer, job_id).id)


@router.get("/artifacts/{name}", response_class=Download)
def read_artifact(viewer: Viewer, job_id: PathId, name: Slug, session: Transaction) -> Download:
    """One of those programs, as an ELF file."""
    content = service.read_artifact(session, visible_job(session, viewer, job_id).id, name)
    return _download(content, f"job-{job_id}-{name}")


@router.get("/sources", response_class=Download)
def read_job_sources(viewer: Viewer, job_id: PathId, session: Transaction) -> Download:
    """The files that the job was built from, as a zip archive."""
    job = visible_job(session, viewer, job_id)
    require_committed_sources(session, viewer, job)
    tree = load_source(session, job.source_hash)
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in sorted(tree.files.items()):
            archive.writestr(path, content)
    return _download(packed.getvalue(), f"job-{job_id}-sources.zip")


def _download(content: bytes, name: str) -> Download:
    return Download(content, headers={"Content-Disposition": f'attachment; filename="{name}"'})
