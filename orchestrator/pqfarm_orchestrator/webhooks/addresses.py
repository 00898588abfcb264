"""Any member can name a webhook, so it must not become their way into the farm's network."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address

import httpx

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.settings import WebhookSettings

_MAX_LENGTH = 2_000


def checked_url(typed: str) -> str:
    """What can be told without asking for the host's address."""
    url = typed.strip()
    try:
        parsed = httpx.URL(url)
        is_whole = parsed.scheme in ("http", "https") and parsed.host and " " not in url
        is_whole = is_whole and 0 < (parsed.port or 1) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_whole = False
    if not is_whole or len(url) > _MAX_LENGTH:
        raise BadInput(
            f"A webhook is an address like https://chat.example.org/hooks/KEY, "
            f"of up to {_MAX_LENGTH:,} characters."
        )
    with suppress(ValueError):
        _require_allowed(parsed.host, parsed.host)
    return url


async def allowed_addresses(url: httpx.URL) -> list[str]:
    """The caller connects to these, since a second look-up might give another answer."""
    found = await asyncio.get_running_loop().getaddrinfo(
        url.raw_host, None, type=socket.SOCK_STREAM
    )
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    for address in addresses:
        _require_allowed(url.host, address)
    return addresses


def _require_allowed(host: str, address: str) -> None:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    is_public = parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)
    if not (is_public or WebhookSettings().allows_private(host)):
        raise BadInput(
            f"{host} is not on the public internet. The farm's operator can allow it, "
            "in PQFARM_WEBHOOK_PRIVATE_HOSTS."
        )
