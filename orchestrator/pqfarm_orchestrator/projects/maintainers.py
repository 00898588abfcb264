"""Who maintains a project: its owner, and the admins."""

from pqfarm_orchestrator.projects.tables import ProjectRow
from pqfarm_orchestrator.tokens.service import Caller


def maintains(viewer: Caller | None, project: ProjectRow) -> bool:
    return viewer is not None and (viewer.is_admin or viewer.user_id == project.owner_id)
