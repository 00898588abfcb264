"""How a page tells a person what went wrong."""

from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pqfarm.model.invalid import plain_reason
from pqfarm_orchestrator.web.errors import explain

_NO_SUCH_PAGE = "The farm has no page at this address."
_HEADLINES: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "You are not signed in",
    HTTPStatus.FORBIDDEN: "You may not do that",
    HTTPStatus.NOT_FOUND: "There is nothing here",
    HTTPStatus.CONFLICT: "That cannot be done now",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "That is too large",
    HTTPStatus.TOO_MANY_REQUESTS: "You have reached a limit",
    HTTPStatus.SERVICE_UNAVAILABLE: "The farm cannot answer just now",
}


def headline(status: int) -> str:
    return _HEADLINES.get(status, "The farm could not use that")


def explain_to_a_person(error: Exception) -> tuple[int, str]:
    if not isinstance(error, RequestValidationError | ValidationError):
        status, detail = explain(error)
        if detail != HTTPStatus(status).phrase:
            return status, detail
        return status, _NO_SUCH_PAGE if status == HTTPStatus.NOT_FOUND else "Go back and try again."
    problems = error.errors()[:10]
    if any(problem["loc"][:1] == ("path",) for problem in problems):
        return HTTPStatus.NOT_FOUND, _NO_SUCH_PAGE
    return HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(dict.fromkeys(map(_sentence, problems)))


def _sentence(problem: ErrorDetails) -> str:
    reason = plain_reason(problem).rstrip(".")
    names = [part.replace("_", " ") for part in problem["loc"] if isinstance(part, str)]
    if not names:
        return f"{reason[:1].upper()}{reason[1:]}."
    return f"\u201c{names[-1]}\u201d{':' * (problem['type'] == 'value_error')} {reason}."
