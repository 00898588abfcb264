"""A night's report, the archive and the feed. Only starting and stopping need an admin."""

from fastapi import Response

from pqfarm_orchestrator.nightly.by_hand import start_now, stop_now
from pqfarm_orchestrator.nightly.closing import missing_night
from pqfarm_orchestrator.nightly.reports import NIGHTS_A_PAGE, list_nights, night_report
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.spare_time import night_that_soaks
from pqfarm_orchestrator.pages.forms import page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.web.callers import Admin
from pqfarm_orchestrator.web.context import Before, PathId, QueueTransaction, Transaction

router = page_router("/nightly")
_NIGHTS_IN_THE_FEED = 10


@router.get("")
def latest(page: Page, session: Transaction, before: Before = None) -> Response:
    nights, settings = list_nights(session, before), NightlySettings()
    shown = next((night for night in nights if night.ended_at), None) if not before else None
    return page.render(
        "nightly/latest.html",
        report=shown and night_report(session, shown.id, page.link("")),
        nights=nights,
        running=next((night for night in nights if not night.ended_at), None),
        soaking=night_that_soaks(session, settings),
        before=before,
        has_older=len(nights) == NIGHTS_A_PAGE,
        alert=missing_night(session, settings),
        starts_at=settings.nightly_at,
    )


@router.post("")
def start(_: Admin, session: QueueTransaction) -> Response:
    return see_other(f"/nightly/{start_now(session)}")


@router.post("/{night_id}/stop")
def stop(_: Admin, night_id: PathId, session: Transaction) -> Response:
    stop_now(session, night_id)
    return see_other(f"/nightly/{night_id}")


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
