"""Who maintains a project: its owner, and the admins."""

from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.storage.tables.projects import ProjectRow


def maintains(viewer: Caller | None, project: ProjectRow) -> bool:
    return viewer is not None and (viewer.is_admin or viewer.user_id == project.owner_id)
