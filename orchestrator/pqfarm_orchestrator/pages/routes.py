from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from pqfarm_orchestrator.pages import (
    account,
    glossary,
    job,
    lab,
    leaderboard,
    nightly,
    people,
    projects,
    signing_in,
    submissions,
    upload,
)
from pqfarm_orchestrator.pages.rendering import Page
from pqfarm_orchestrator.records.overview import overview
from pqfarm_orchestrator.web.context import Before, Transaction

router = APIRouter(include_in_schema=False)
_TOPICS = signing_in, account, people, upload, submissions, job, leaderboard, projects, nightly, lab
for topic in _TOPICS:
    router.include_router(topic.router)


@router.get("/")
@router.get("/jobs")
def results_page(page: Page, session: Transaction, before: Before = None) -> HTMLResponse:
    return page.render("results.html", page=overview(session, page.viewer, before), before=before)


@router.get("/glossary")
def glossary_page(page: Page) -> HTMLResponse:
    return page.render("glossary.html", topics=glossary.BY_TOPIC)


@router.get("/api")
def api_page(page: Page, request: Request) -> HTMLResponse:
    return page.render("api.html", api=request.app.openapi())
