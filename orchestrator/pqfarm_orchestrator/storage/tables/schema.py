"""Every table, gathered for Alembic. A new topic's tables must be named here."""

from pqfarm_orchestrator.storage.tables import (
    accounts,
    artifacts,
    boards,
    jobs,
    leaderboard,
    projects,
    references,
    results,
    sources,
    submissions,
    tokens,
    vector_sets,
)
from pqfarm_orchestrator.storage.tables import deliveries as webhooks
from pqfarm_orchestrator.storage.tables import nights as nightly
from pqfarm_orchestrator.storage.tables import sealed_texts as web
from pqfarm_orchestrator.storage.tables import uptime as scheduling
from pqfarm_orchestrator.storage.tables.base import Base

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
