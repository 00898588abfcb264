from fastapi import APIRouter

from pqfarm.model.sources import SourceTree
from pqfarm.wire.submissions import StoredSource
from pqfarm_orchestrator.records.uploads import accept_uploads
from pqfarm_orchestrator.web.bodies import UploadRoute
from pqfarm_orchestrator.web.callers import Submitter
from pqfarm_orchestrator.web.context import Transaction

router = APIRouter(tags=["Submitting"], route_class=UploadRoute)


@router.post("/sources", status_code=201)
def upload_sources(caller: Submitter, tree: SourceTree, session: Transaction) -> StoredSource:
    """Stores an implementation's files and returns the hash by which a submission names them."""
    accept_uploads(session, caller, [tree])
    return StoredSource(hash=tree.hash)
