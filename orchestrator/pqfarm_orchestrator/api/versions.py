"""Turns away an agent whose results this farm could not read, or should not rank."""

from typing import Annotated

from fastapi import Depends, Header

from pqfarm.wire.lab import VERSION_HEADER, compatible, own_version
from pqfarm_orchestrator.refusals import Refusal


class IncompatibleVersion(Refusal):
    status = 412


async def _compatible_version(
    stated: Annotated[
        str | None, Header(alias=VERSION_HEADER, max_length=100, pattern=r"^[ -~]*$")
    ] = None,
) -> str | None:
    if stated is not None and not compatible(stated, own_version()):
        raise IncompatibleVersion(
            f"This agent is pqfarm {stated}, and the farm is {own_version()}. "
            "Install the farm's version on the agent."
        )
    return stated


AgentVersion = Annotated[str | None, Depends(_compatible_version)]
"""It is checked before the body, which another version may well write differently."""
