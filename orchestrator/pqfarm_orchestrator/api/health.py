"""Whether the orchestrator is alive, and whether it can do its work."""

from contextlib import closing

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from kombu.exceptions import OperationalError
from redis import RedisError
from sqlalchemy import select, text
from sqlalchemy.exc import SQLAlchemyError

from pqfarm_orchestrator.queue.broker import Broker
from pqfarm_orchestrator.storage.migrate import newest_revision
from pqfarm_orchestrator.web.context import Farm, Transaction, farm_of

router = APIRouter(tags=["Farm"])
probes = APIRouter(include_in_schema=False, default_response_class=PlainTextResponse)


@router.get("/health", response_class=PlainTextResponse)
def check_health(session: Transaction) -> str:
    """Answers `ok` while the database does."""
    session.execute(select(1))
    return "ok"


@probes.get("/healthz")
async def check_alive() -> str:
    """It asks nothing of other services, since restarting this one would not mend them."""
    return "ok"


@probes.get("/readyz")
def check_ready(request: Request) -> PlainTextResponse:
    farm = farm_of(request)
    problems = [problem for problem in (_database_problem(farm), _redis_problem(farm)) if problem]
    return PlainTextResponse(" ".join(problems) or "ok", 503 if problems else 200)


def _database_problem(farm: Farm) -> str | None:
    try:
        with farm.database.transaction() as session:
            revision = session.scalar(text("SELECT version_num FROM alembic_version"))
    except SQLAlchemyError:
        return "The database does not answer, or has never been migrated."
    if revision != newest_revision():
        return f"The database is at revision {revision}, and this pqfarm needs {newest_revision()}."
    return None


def _redis_problem(farm: Farm) -> str | None:
    try:
        with closing(Broker(farm.redis_url)) as broker:
            broker.ping()
    except (OperationalError, RedisError, OSError):
        return "Redis does not answer."
    return None
