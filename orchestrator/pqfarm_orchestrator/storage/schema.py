"""Every table, gathered for Alembic. A new topic's tables must be named here."""

from pqfarm_orchestrator.accounts import tables as accounts
from pqfarm_orchestrator.artifacts import tables as artifacts
from pqfarm_orchestrator.boards import tables as boards
from pqfarm_orchestrator.jobs import tables as jobs
from pqfarm_orchestrator.leaderboard import tables as leaderboard
from pqfarm_orchestrator.nightly import tables as nightly
from pqfarm_orchestrator.projects import tables as projects
from pqfarm_orchestrator.references import tables as references
from pqfarm_orchestrator.results import tables as results
from pqfarm_orchestrator.scheduling import tables as scheduling
from pqfarm_orchestrator.sources import tables as sources
from pqfarm_orchestrator.storage.base import Base
from pqfarm_orchestrator.submissions import tables as submissions
from pqfarm_orchestrator.tokens import tables as tokens
from pqfarm_orchestrator.vector_sets import tables as vector_sets
from pqfarm_orchestrator.web import tables as web
from pqfarm_orchestrator.webhooks import tables as webhooks

__all__ = [
    "accounts",
    "artifacts",
    "boards",
    "jobs",
    "leaderboard",
    "metadata",
    "nightly",
    "projects",
    "references",
    "results",
    "scheduling",
    "sources",
    "submissions",
    "tokens",
    "vector_sets",
    "web",
    "webhooks",
]

metadata = Base.metadata
