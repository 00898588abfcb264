"""Every table, gathered for Alembic. A new topic's tables must be named here."""

from pqfarm_orchestrator.accounts import tables as accounts
from pqfarm_orchestrator.artifacts import tables as artifacts
from pqfarm_orchestrator.boards import tables as boards
from pqfarm_orchestrator.jobs import tables as jobs
from pqfarm_orchestrator.projects import tables as projects
from pqfarm_orchestrator.references import tables as references
from pqfarm_orchestrator.results import tables as results
from pqfarm_orchestrator.sources import tables as sources
from pqfarm_orchestrator.storage.tables import deliveries as webhooks
from pqfarm_orchestrator.storage.tables import leaderboard
from pqfarm_orchestrator.storage.tables import nights as nightly
from pqfarm_orchestrator.storage.tables import sealed_texts as web
from pqfarm_orchestrator.storage.tables import uptime as scheduling
from pqfarm_orchestrator.storage.tables.base import Base
from pqfarm_orchestrator.submissions import tables as submissions
from pqfarm_orchestrator.tokens import tables as tokens
from pqfarm_orchestrator.vector_sets import tables as vector_sets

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
