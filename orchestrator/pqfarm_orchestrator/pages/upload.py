"""From an archive or a folder, by way of what was found in it, to a submission."""

from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Form, Request, Response
from pydantic import ValidationError
from sqlalchemy.orm import Session
from starlette.datastructures import FormData, UploadFile

from pqfarm.catalogue.schemes import catalogue
from pqfarm.catalogue.targets import targets
from pqfarm.intake.inspection import Intake, inspect_archive, inspect_files
from pqfarm.model.errors import BadInput
from pqfarm.model.results import Effort
from pqfarm_orchestrator.pages.drafts import Draft
from pqfarm_orchestrator.pages.flash import Flashed, flash
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.pages.submissions import watch
from pqfarm_orchestrator.queue.boards import boards_by_target
from pqfarm_orchestrator.queue.submissions import submit
from pqfarm_orchestrator.records.sources import accept_uploads
from pqfarm_orchestrator.web.bodies import LargeFormRoute
from pqfarm_orchestrator.web.callers import Submitter
from pqfarm_orchestrator.web.context import QueueTransaction, Transaction

router = page_router("/submit", LargeFormRoute)
_DRAFT_KEPT_FOR = timedelta(days=1)  # As long as its sources are.


async def _whole_form(request: Request) -> FormData:
    return await request.form()


WholeForm = Annotated[FormData, Depends(_whole_form)]


@router.get("")
def upload_page(_: Submitter, page: Page) -> Response:
    return page.render("submissions/upload.html")


@router.post("")
def upload(caller: Submitter, page: Page, form: WholeForm, session: Transaction) -> Response:
    try:
        intake = _inspect(form)
        accept_uploads(session, caller, [detected.tree for detected in intake.implementations])
    except CORRECTABLE as error:
        return page.form("submissions/upload.html", error)
    draft = Draft.of(intake)
    with_boards = boards_by_target(session)
    offered = tuple(name for name in draft.targets if name in with_boards) or tuple(with_boards)[:1]
    draft = draft.model_copy(update={"targets": offered or draft.targets})
    return flash(session, caller, "/submit/choices", draft.model_dump_json(), _DRAFT_KEPT_FOR)


@router.get("/choices")
def choices_page(page: Page, draft: Flashed, session: Transaction) -> Response:
    if draft is None:
        return see_other("/submit")
    return _review(page, session, Draft.model_validate_json(draft))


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
    except CORRECTABLE as error:
        return _review(page, session, answered, error)


def _inspect(form: FormData) -> Intake:
    if archives := _files(form, "archive"):
        name, content = archives.popitem()
        return inspect_archive(content, name)
    if files := _files(form, "folder"):
        return inspect_files(files)
    raise BadInput("Choose an archive, or a folder that has files in it.")


def _files(form: FormData, field: str) -> dict[str, bytes]:
    """A field in which nothing was picked is sent as a file without a name."""
    parts = (part for part in form.getlist(field) if isinstance(part, UploadFile))
    return {part.filename: part.file.read() for part in parts if part.filename}


def _review(page: Page, session: Session, draft: Draft, error: Exception | None = None) -> Response:
    boards = boards_by_target(session)
    return page.form(
        "submissions/review.html",
        error,
        draft=draft,
        schemes=[entry.scheme for entry in catalogue().values()],
        targets=sorted(targets().values(), key=lambda target: target.id not in boards),
        boards=boards,
    )
