"""What the farm needs of a sign-in provider, and the secrets of one visit to it."""

import hmac
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated, Protocol
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from pqfarm.model.base import Model
from pqfarm_orchestrator.refusals import Refusal
from pqfarm_orchestrator.storage.text import storable_text


class ProviderFailed(Refusal):
    status = 502


class OutsideIdentity(Model):
    """Whom a provider vouches for."""

    issuer: str
    subject: str = Field(pattern=r"^[^\x00]+$", max_length=255)
    name: Annotated[str, AfterValidator(lambda name: storable_text(name[:100]))]


@dataclass(frozen=True)
class Visit:
    """All follows from a secret in the browser's cookie, so no other browser can finish it."""

    secret: str
    callback: str

    @property
    def state(self) -> str:
        return self._derive("state")

    @property
    def nonce(self) -> str:
        return self._derive("nonce")

    @property
    def code_verifier(self) -> str:
        return self._derive("code verifier")

    def _derive(self, purpose: str) -> str:
        # With the callback, so that one provider's answer is of no use at another's address.
        message = f"{purpose} {self.callback}".encode()
        return hmac.new(self.secret.encode(), message, "sha256").hexdigest()


class Provider(Protocol):
    @property
    def title(self) -> str: ...

    def authorization_url(self, visit: Visit) -> str: ...

    def identify(self, visit: Visit, code: str) -> OutsideIdentity: ...


def require_encrypted(url: str) -> str:
    """A client secret and people's codes go there."""
    parts = urlsplit(url)
    if parts.hostname and (
        parts.scheme == "https" or (parts.scheme == "http" and _is_loopback(parts.hostname))
    ):
        return url
    raise ValueError(f"{url!r} is not an address that starts with https://")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
