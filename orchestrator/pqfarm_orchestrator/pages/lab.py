"""The lab: agents, boards, queues, and how close the simulator comes."""

from typing import Annotated, Literal

from fastapi import Form, Response

from pqfarm_orchestrator.lab.accuracy import MOST_IMAGES, model_accuracy
from pqfarm_orchestrator.lab.maintenance import check, drain, resume, retire
from pqfarm_orchestrator.lab.status import lab_status, latest_checks
from pqfarm_orchestrator.pages.forms import page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.queue.boards import obstacles
from pqfarm_orchestrator.web.callers import Admin
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, Transaction

router = page_router()
_COMMANDS = {"drain": drain, "resume": resume, "check": check, "retire": retire}
_Command = Annotated[Literal["drain", "resume", "check", "retire"], Form()]


@router.get("/lab")
def lab_page(page: Page, session: Transaction) -> Response:
    is_admin = bool(page.viewer and page.viewer.is_admin)
    lab = lab_status(session, page.viewer)
    return page.render(
        "lab/boards.html",
        lab=lab,
        obstacles=obstacles(session, [queue.target for queue in lab.queues]),
        is_admin=is_admin,
        checks=latest_checks(session) if is_admin else [],
    )


@router.get("/lab/model")
def model_page(page: Page, session: Transaction) -> Response:
    return page.render(
        "lab/model.html", groups=model_accuracy(session, page.viewer), most=MOST_IMAGES
    )


@router.post("/lab/boards/{board_id}")
def maintain_board(
    _: Admin, board_id: PathId, command: _Command, session: QueueTransaction
) -> Response:
    _COMMANDS[command](session, board_id)
    return see_other("/lab")
