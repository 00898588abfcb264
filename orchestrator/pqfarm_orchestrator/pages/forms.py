"""What the pages that take forms share."""

from typing import Annotated, TypeVar

from fastapi import APIRouter, Form
from pydantic import BaseModel, TypeAdapter, ValidationError

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.refusals import Conflict, TooMany
from pqfarm_orchestrator.web.bodies import FormRoute

Typed = Annotated[str, Form()]
Ticked = Annotated[bool, Form()]
CORRECTABLE = (BadInput, ValidationError, Conflict, TooMany)
"""After one of these the form is shown again, with the cause and with what was typed."""
_Settings = TypeVar("_Settings", bound=BaseModel)


def page_router(prefix: str = "", route_class: type[FormRoute] = FormRoute) -> APIRouter:
    return APIRouter(prefix=prefix, include_in_schema=False, route_class=route_class)


def one_line(typed: str, what: str) -> str:
    words = " ".join(typed.split())
    if not (0 < len(words) <= 100 and words.isprintable()):
        raise BadInput(f"Give {what}, in up to 100 characters.")
    return words


def only_edited(sent: _Settings, as_opened: str) -> _Settings:
    """Blanks what is as the form was opened, or an old tab would undo what was changed since."""
    opened = TypeAdapter(dict[str, object]).validate_json(as_opened)
    untouched = [name for name, value in sent if name in opened and opened[name] == value]
    return sent.model_copy(update=dict.fromkeys(untouched))
