from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from pqfarm.reports.standings import KIND_NAMES
from pqfarm_orchestrator.leaderboard.filling import filling
from pqfarm_orchestrator.leaderboard.highlights import fastest_standards
from pqfarm_orchestrator.pages import (
    account,
    api_reference,
    disassembly,
    glossary,
    job,
    lab,
    leaderboard,
    nightly,
    people,
    project_settings,
    projects,
    providers,
    signing_in,
    submissions,
    upload,
)
from pqfarm_orchestrator.pages.rendering import Page
from pqfarm_orchestrator.records.overview import overview
from pqfarm_orchestrator.web.context import Before, Transaction

_ROWS_ON_THE_FRONT_PAGE = 6

router = APIRouter(include_in_schema=False)
_ACCOUNTS = signing_in, providers, account, people
_TOPICS = upload, submissions, job, leaderboard, projects, project_settings, nightly, lab
for topic in (*_ACCOUNTS, *_TOPICS, disassembly, api_reference):
    router.include_router(topic.router)


@router.get("/")
def front_page(page: Page, session: Transaction, before: Before = None) -> HTMLResponse:
    if before:
        return results_page(page, session, before)
    rankings = fastest_standards(session)
    return page.render(
        "front.html", rankings=rankings, most_rows=_ROWS_ON_THE_FRONT_PAGE, filling=filling(session)
    )


@router.get("/jobs")
def results_page(page: Page, session: Transaction, before: Before = None) -> HTMLResponse:
    latest = overview(session, page.viewer, before)
    return page.render("results.html", page=latest, before=before, kind_names=KIND_NAMES)


@router.get("/glossary")
def glossary_page(page: Page) -> HTMLResponse:
    return page.render("glossary.html", topics=glossary.BY_TOPIC)
