"""Turns each way of going wrong into a status and one sentence."""

import logging

from fastapi.exceptions import RequestValidationError
from psycopg.errors import DiskFull
from pydantic import ValidationError
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from pqfarm.model.base import describe_invalid
from pqfarm.model.errors import BadInput
from pqfarm.model.invalid import plain_reason
from pqfarm_orchestrator.refusals import Refusal

_log = logging.getLogger(__name__)


def explain(error: Exception) -> tuple[int, str]:
    match error:
        case Refusal():
            return error.status, str(error)
        case BadInput():
            return 422, str(error)
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            return 422, _name_wrong_fields(error)
        case ValidationError():
            return 422, describe_invalid(error)
        case ClientDisconnect():
            return 400, "The request broke off."
        case exc.DataError():
            return 422, f"A value cannot be stored: {error.orig}."
        case exc.OperationalError(orig=DiskFull()):
            _log.error("The database's disk is full: %s", error.orig)
            return 503, "The farm's disk is full, so this was not stored. Tell an admin."
    _log.warning("The database does not answer: %s", getattr(error, "orig", error))
    return 503, "The farm's database does not answer. Try again shortly."


def _name_wrong_fields(error: RequestValidationError) -> str:
    return "; ".join(
        ".".join(map(str, problem["loc"][1:] or problem["loc"])) + ": " + plain_reason(problem)
        for problem in error.errors()[:10]
    )
