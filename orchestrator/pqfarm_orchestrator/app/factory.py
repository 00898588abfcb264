"""Puts the API, the pages and the scheduler together."""

import gc
import warnings
from datetime import timedelta
from threading import Event

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from fastapi.staticfiles import StaticFiles
from pydantic.warnings import UnsupportedFieldAttributeWarning

from pqfarm.wire.submissions import API_PREFIX, Problem
from pqfarm_orchestrator.api import (
    boards,
    health,
    inspections,
    jobs,
    leaderboard,
    leases,
    nightly,
    projects,
    references,
    submissions,
    vector_sets,
)
from pqfarm_orchestrator.api.topics import TAGS
from pqfarm_orchestrator.app.errors import install_error_handlers
from pqfarm_orchestrator.app.headers import SecurityHeaders
from pqfarm_orchestrator.app.listeners import LISTENERS
from pqfarm_orchestrator.app.manual import Manual
from pqfarm_orchestrator.app.scheduler import Scheduler
from pqfarm_orchestrator.app.sign_in_providers import configured_providers
from pqfarm_orchestrator.pages import routes as pages
from pqfarm_orchestrator.pages.api_reference import SWAGGER_UI_FOLDER
from pqfarm_orchestrator.pages.rendering import STATIC_FOLDER
from pqfarm_orchestrator.settings import Settings, SignInSettings
from pqfarm_orchestrator.storage.database import Database
from pqfarm_orchestrator.web.context import Farm

_API = (
    submissions,
    inspections,
    jobs,
    references,
    leaderboard,
    projects,
    vector_sets,
    nightly,
    leases,
    boards,
    health,
)


def create_app(settings: Settings) -> FastAPI:
    lease = timedelta(seconds=settings.lease_seconds)
    database = Database(settings.database_url, LISTENERS)
    providers = configured_providers(SignInSettings())
    farm = Farm(database, lease, Event(), settings.redis_url, settings.agent_redis_url, providers)
    app = FastAPI(
        title="pqfarm",
        version="1",
        summary="Submit implementations of post-quantum schemes, and read what the farm found.",
        openapi_url=f"{API_PREFIX}/openapi.json",
        openapi_tags=TAGS,
        # FastAPI's own reference pages load scripts from a CDN. Ours is at /api.
        docs_url=None,
        redoc_url=None,
        separate_input_output_schemas=False,
        responses={
            "4XX": {"model": Problem, "description": "Refused, with the reason."},
            503: {"model": Problem, "description": "The database is down. Try again."},
        },
        lifespan=Scheduler(farm, settings).running,
    )
    app.state.farm = farm
    for topic in _API:
        app.include_router(topic.router, prefix=API_PREFIX)
    app.include_router(pages.router)
    app.include_router(health.probes)
    app.mount("/static/swagger-ui", StaticFiles(directory=SWAGGER_UI_FOLDER))
    app.mount("/static", StaticFiles(directory=STATIC_FOLDER))
    app.mount("/manual", Manual())
    app.add_middleware(SecurityHeaders)
    install_error_handlers(app)
    _build_validators(app)
    gc.freeze()  # Or a full collection, through every module, would hold up some requests.
    return app


def _build_validators(app: FastAPI) -> None:
    """Our models are built at first use, too late for FastAPI to hide a warning that it causes."""
    with warnings.catch_warnings(action="ignore", category=UnsupportedFieldAttributeWarning):
        for route in iter_route_contexts(app.routes):
            if body := getattr(route, "body_field", None):
                body.validate(None)
