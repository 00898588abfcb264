from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pqfarm.wire.leases import Artifacts
from pqfarm.wire.submissions import Artifact
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.jobs import ArtifactRow


def store_artifacts(session: Session, job_id: int, artifacts: Artifacts) -> None:
    """They replace those of an earlier attempt."""
    session.execute(delete(ArtifactRow).filter_by(job_id=job_id))
    session.add_all(
        ArtifactRow(job_id=job_id, name=name, content=content)
        for name, content in artifacts.files.items()
    )


def list_artifacts(session: Session, job_id: int) -> list[Artifact]:
    found = select(ArtifactRow.name, func.length(ArtifactRow.content)).filter_by(job_id=job_id)
    rows = session.execute(found.order_by(ArtifactRow.name))
    return [Artifact(name=name, size=size) for name, size in rows]


def read_artifact(session: Session, job_id: int, name: str) -> bytes:
    content = session.scalar(select(ArtifactRow.content).filter_by(job_id=job_id, name=name))
    if content is None:
        raise NotFound(f"Job {job_id} has no file called {name}.")
    return content
