"""From an archive or a folder, by way of what was found in it, to a submission."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response
from pydantic import ValidationError
from sqlalchemy.orm import Session
from starlette.datastructures import FormData, UploadFile

from pqfarm.catalogue.schemes import catalogue
from pqfarm.catalogue.targets import DEFAULT_TARGETS, targets
from pqfarm.intake.archives import ARCHIVE_SUFFIX
from pqfarm.intake.entries import upload_of
from pqfarm.intake.packing import packed
from pqfarm.intake.upload import tidy_name
from pqfarm.model.errors import BadInput
from pqfarm.model.results import Effort
from pqfarm.wire.inspections import Inspection, InspectionRequest
from pqfarm_orchestrator.identity.people import hardware_obstacle
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.pages.drafts import Draft
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.pages.submissions import watch
from pqfarm_orchestrator.queue import inspections
from pqfarm_orchestrator.queue.boards import boards_by_target
from pqfarm_orchestrator.queue.submissions import submit
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.web.bodies import LargeFormRoute
from pqfarm_orchestrator.web.callers import Submitter
from pqfarm_orchestrator.web.context import PathId, QueueTransaction, Transaction

router = page_router("/submit", LargeFormRoute)


async def _whole_form(request: Request) -> FormData:
    return await request.form()


WholeForm = Annotated[FormData, Depends(_whole_form)]


@router.get("")
def upload_page(_: Submitter, page: Page) -> Response:
    return page.render("submissions/upload.html")


@router.post("")
def upload(caller: Submitter, page: Page, form: WholeForm, session: QueueTransaction) -> Response:
    try:
        with session.begin_nested():
            return see_other(f"/submit/{inspections.start(session, caller, _request(form)).id}")
    except CORRECTABLE as error:
        return page.form("submissions/upload.html", error)


@router.get("/choices")
def newest_upload(caller: Submitter, session: Transaction) -> Response:
    """A form that was refused leaves this address in the browser's bar."""
    newest = inspections.newest_of(session, caller)
    return see_other(f"/submit/{newest}" if newest else "/submit")


@router.get("/{inspection_id}")
def choices_page(
    caller: Submitter, page: Page, inspection_id: PathId, session: Transaction
) -> Response:
    row = inspections.own_inspection(session, caller, inspection_id)
    inspection = inspections.describe(session, row)
    if not inspection.implementations:
        return page.render("submissions/inspection.html", inspection=inspection)
    allowed = [
        one
        for one in boards_by_target(session)
        if not hardware_obstacle(session, caller.user_id, one)
    ]
    offered = tuple(one for one in DEFAULT_TARGETS if one in allowed) or tuple(allowed[:1])
    draft = Draft.of(inspection, offered or DEFAULT_TARGETS)
    return _review(page, session, caller, draft, inspection=inspection)


@router.post("/choices")
def submit_choices(
    caller: Submitter,
    page: Page,
    form: WholeForm,
    session: QueueTransaction,
    draft: Typed,
    effort: Annotated[Effort, Form()] = Effort.STANDARD,
) -> Response:
    try:
        offered = Draft.model_validate_json(draft)
    except ValidationError:
        raise BadInput("That form is out of date. Upload the sources again.") from None
    fields = {name: str(value) for name, value in form.items()}
    answered = offered.answered(fields, [str(name) for name in form.getlist("target")], effort)
    try:
        with session.begin_nested():
            return watch(submit(session, caller, answered.request()))
    except (*CORRECTABLE, Forbidden) as error:
        return _review(page, session, caller, answered, error)


def _request(form: FormData) -> InspectionRequest:
    archives, files = _files(form, "archive"), _files(form, "folder")
    if len(archives) > 1 or (len(files) > 1 and all(map(ARCHIVE_SUFFIX.search, files))):
        names = " and ".join(list(archives or files)[:2])
        raise BadInput(f"You sent several archives, such as {names}. Send one at a time.")
    if archives:
        name, content = archives.popitem()
        return InspectionRequest(name=tidy_name(name)[-255:], archive=content)
    if files:
        return packed(upload_of(files))
    raise BadInput("Choose an archive, or a folder that has files in it.")


def _files(form: FormData, field: str) -> dict[str, bytes]:
    """A field in which nothing was picked is sent as a file without a name."""
    parts = (part for part in form.getlist(field) if isinstance(part, UploadFile))
    return {part.filename: part.file.read() for part in parts if part.filename}


def _review(
    page: Page,
    session: Session,
    caller: Caller,
    draft: Draft,
    error: Exception | None = None,
    inspection: Inspection | None = None,
) -> Response:
    boards = boards_by_target(session)
    return page.form(
        "submissions/review.html",
        error,
        draft=draft,
        schemes=[entry.scheme for entry in catalogue().values()],
        targets=sorted(targets().values(), key=lambda target: target.id not in boards),
        boards=boards,
        obstacles={name: hardware_obstacle(session, caller.user_id, name) for name in targets()},
        inspection=inspection,
    )
