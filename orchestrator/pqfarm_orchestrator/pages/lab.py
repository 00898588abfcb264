"""The lab: agents, boards, queues, and the timing model's error."""

from typing import Annotated, Literal

from fastapi import Form, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from pqfarm_orchestrator.lab import maintenance
from pqfarm_orchestrator.lab.accuracy import MOST_IMAGES, model_accuracy
from pqfarm_orchestrator.lab.status import lab_status
from pqfarm_orchestrator.pages.forms import page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.storage.tables.boards import BoardRow, HealthCheckRow
from pqfarm_orchestrator.web.callers import Admin
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, Transaction

router = page_router()
_CHECKS_SHOWN = 15


@router.get("/lab")
def lab_page(page: Page, session: Transaction) -> Response:
    is_admin = bool(page.viewer and page.viewer.is_admin)
    return page.render(
        "lab/boards.html",
        lab=lab_status(session, page.viewer),
        is_admin=is_admin,
        checks=_latest_checks(session) if is_admin else [],
    )


@router.get("/lab/model")
def model_page(page: Page, session: Transaction) -> Response:
    return page.render(
        "lab/model.html", groups=model_accuracy(session, page.viewer), most=MOST_IMAGES
    )


@router.post("/lab/boards/{board_id}")
def order_board(
    _: Admin,
    board_id: PathId,
    order: Annotated[Literal["drain", "resume", "check", "retire"], Form()],
    session: QueueTransaction,
) -> Response:
    orders = {
        "drain": maintenance.drain,
        "resume": maintenance.resume,
        "check": maintenance.check,
        "retire": maintenance.retire,
    }
    orders[order](session, board_id)
    return see_other("/lab")


def _latest_checks(session: Session) -> list[tuple[HealthCheckRow, str]]:
    checks = select(HealthCheckRow, BoardRow.name).join(BoardRow)
    newest = checks.order_by(HealthCheckRow.created_at.desc()).limit(_CHECKS_SHOWN)
    return list(session.execute(newest))
