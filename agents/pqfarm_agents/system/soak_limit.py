"""The setting with which a machine's admin keeps soaks short."""

import os

from pqfarm.model.errors import BadInput

VARIABLE = "PQFARM_SOAK_LIMIT"


def soak_limit() -> int | None:
    """The most exchanges in a soak, and the most altered inputs in the check of every byte."""
    if not (typed := os.environ.get(VARIABLE, "").strip()):
        return None
    digits = typed.replace(",", "").replace("_", "")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 9):
        raise BadInput(
            f"{VARIABLE} must be a whole number of exchanges below a billion, not {typed[:40]!r}."
        )
    return int(digits)
