"""A night's report, the archive and the feed. None needs signing in."""

from fastapi import APIRouter, Response

from pqfarm_orchestrator.nightly.closing import missing_night
from pqfarm_orchestrator.nightly.reports import NIGHTS_A_PAGE, list_nights, night_report
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.pages.rendering import Page
from pqfarm_orchestrator.web.context import Before, PathId, Transaction

router = APIRouter(prefix="/nightly", include_in_schema=False)
_NIGHTS_IN_THE_FEED = 10


@router.get("")
def latest(page: Page, session: Transaction, before: Before = None) -> Response:
    nights, settings = list_nights(session, before), NightlySettings()
    shown = next((night for night in nights if night.ended_at), None) if not before else None
    return page.render(
        "nightly/latest.html",
        report=shown and night_report(session, shown.id, page.link("")),
        nights=nights,
        has_older=len(nights) == NIGHTS_A_PAGE,
        alert=missing_night(session, settings),
        starts_at=settings.nightly_at,
    )


@router.get("/feed.xml")
def feed(page: Page, session: Transaction) -> Response:
    ended = [night for night in list_nights(session) if night.ended_at][:_NIGHTS_IN_THE_FEED]
    reports = [night_report(session, night.id, page.link("")) for night in ended]
    document = page.render("nightly/feed.xml", reports=reports, site=page.link(""))
    return Response(document.body, media_type="application/atom+xml")


@router.get("/{night_id}")
def one_night(page: Page, night_id: PathId, session: Transaction) -> Response:
    report = night_report(session, night_id, page.link(""))
    return page.render("nightly/night.html", report=report)
