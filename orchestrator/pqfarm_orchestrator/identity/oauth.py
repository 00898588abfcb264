"""OpenID Connect and GitHub, by OAuth's authorization code flow with PKCE."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import urlsplit

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.requests_client import OAuth2Session
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from pydantic import AfterValidator, BaseModel

from pqfarm_orchestrator.identity.providers import (
    OutsideIdentity,
    ProviderFailed,
    Visit,
    require_encrypted,
)

_TIMEOUT_SECONDS = 10
_CLOCK_SKEW_SECONDS = 120
# Neither "none" nor an HMAC, whatever the provider says that it supports.
_ALGORITHMS = [*(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512))]
_ALGORITHMS += ["EdDSA", "Ed25519"]
_BASIC, _POST = "client_secret_basic", "client_secret_post"
_Endpoint = Annotated[str, AfterValidator(require_encrypted)]
_log = logging.getLogger(__name__)


class _Discovery(BaseModel):
    issuer: str
    authorization_endpoint: _Endpoint
    token_endpoint: _Endpoint
    jwks_uri: _Endpoint
    token_endpoint_auth_methods_supported: list[str] = [_BASIC]


class _GitHubUser(BaseModel):
    id: int
    login: str


@dataclass(frozen=True)
class _Registration:
    """The farm, as a client of one provider."""

    title: str
    url: str
    client_id: str
    client_secret: str = field(repr=False)

    def _client(self, visit: Visit, authentication: str = _POST) -> OAuth2Session:
        return OAuth2Session(
            self.client_id,
            self.client_secret,
            token_endpoint_auth_method=authentication,
            redirect_uri=visit.callback,
            code_challenge_method="S256",
            default_timeout=_TIMEOUT_SECONDS,
        )

    def _url_to(self, endpoint: str, visit: Visit, **asked: str) -> str:
        with self._client(visit) as client:
            url, _ = client.create_authorization_url(
                endpoint, visit.state, visit.code_verifier, **asked
            )
        return str(url)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, KeyError, TypeError, AuthlibBaseError, JoseError) as error:
            _log.warning("Signing in through %s failed: %r", self.title, error)
            raise ProviderFailed(
                f"{self.title} did not confirm who you are. Try again. "
                "If it keeps failing, an admin will find the cause in the farm's log."
            ) from None


class OpenIdProvider(_Registration):
    def authorization_url(self, visit: Visit) -> str:
        with self._asking():
            endpoint = self._discovered.authorization_endpoint
            return self._url_to(endpoint, visit, scope="openid profile", nonce=visit.nonce)

    def identify(self, visit: Visit, code: str) -> OutsideIdentity:
        with self._asking():
            found = self._discovered
            method = _BASIC if _BASIC in found.token_endpoint_auth_methods_supported else _POST
            with self._client(visit, method) as client:
                token = client.fetch_token(
                    found.token_endpoint, code=code, code_verifier=visit.code_verifier
                )
            claims = self._verified(token, visit)
            name = claims.get("preferred_username") or claims.get("name") or ""
            return OutsideIdentity(issuer=found.issuer, subject=claims["sub"], name=name)

    def _verified(self, token: dict[str, Any], visit: Visit) -> CodeIDToken:
        """As section 3.1.3.7 of OpenID Connect Core asks."""
        keys = KeySet.import_key_set(_fetch(self._discovered.jwks_uri))
        registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
        signed = jwt.decode(token["id_token"], keys, registry=registry)
        required = {"iss": {"value": self._discovered.issuer}, "aud": {"value": self.client_id}}
        own = {"nonce": visit.nonce, "client_id": self.client_id}
        own["access_token"] = token["access_token"]
        claims = CodeIDToken(signed.claims, signed.header, required, own)
        claims.validate(leeway=_CLOCK_SKEW_SECONDS)
        return claims

    @cached_property
    def _discovered(self) -> _Discovery:
        found = _Discovery.model_validate(_fetch(f"{self.url}/.well-known/openid-configuration"))
        if found.issuer.rstrip("/") != self.url:
            raise ValueError(f"PQFARM_OIDC_ISSUER is {self.url}, and it says {found.issuer}")
        return found


class GitHub(_Registration):
    """It gives no ID token, so its API says who the user is. That needs no scope."""

    def authorization_url(self, visit: Visit) -> str:
        return self._url_to(f"{self.url}/login/oauth/authorize", visit)

    def identify(self, visit: Visit, code: str) -> OutsideIdentity:
        is_public = urlsplit(self.url).hostname == "github.com"
        api = "https://api.github.com" if is_public else f"{self.url}/api/v3"
        with self._asking(), self._client(visit) as client:
            client.fetch_token(
                f"{self.url}/login/oauth/access_token", code=code, code_verifier=visit.code_verifier
            )
            reply = client.get(f"{api}/user")
            reply.raise_for_status()
            user = _GitHubUser.model_validate_json(reply.content)
        # A login can be given up and taken by another. An id cannot.
        return OutsideIdentity(issuer=self.url, subject=str(user.id), name=user.login)


def _fetch(url: str) -> Any:
    reply = requests.get(url, timeout=_TIMEOUT_SECONDS)
    reply.raise_for_status()
    return reply.json()
