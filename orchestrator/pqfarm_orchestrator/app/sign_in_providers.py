"""The sign-in providers that the operator has configured."""

from urllib.parse import urlsplit

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.identity.providers import Provider, require_encrypted
from pqfarm_orchestrator.settings import SignInSettings


def configured_providers(settings: SignInSettings) -> dict[str, Provider]:
    """By their names in `/sign-in/NAME`."""
    openid = _all_or_none(settings, "oidc_issuer", "oidc_client_id", "oidc_client_secret")
    github = _all_or_none(settings, "github_client_id", "github_client_secret")
    if not (openid or github):
        return {}
    # Here, so that a farm without a provider starts no slower for Authlib.
    from pqfarm_orchestrator.identity.oauth import GitHub, OpenIdProvider

    providers: dict[str, Provider] = {}
    if openid:
        issuer, *client = openid
        url = _address("OIDC_ISSUER", issuer.removesuffix("/.well-known/openid-configuration"))
        providers["oidc"] = OpenIdProvider(settings.oidc_name or urlsplit(url).netloc, url, *client)
    if github:
        providers["github"] = GitHub("GitHub", _address("GITHUB_URL", settings.github_url), *github)
    return providers


def _all_or_none(settings: SignInSettings, *names: str) -> list[str]:
    given = {f"PQFARM_{name.upper()}": getattr(settings, name) for name in names}
    missing = [variable for variable, value in given.items() if not value]
    if missing and any(given.values()):
        raise BadInput(f"Set {' and '.join(missing)} too, or none of {', '.join(given)}.")
    return [] if missing else list(given.values())


def _address(variable: str, url: str) -> str:
    try:
        return require_encrypted(url.rstrip("/"))
    except ValueError as error:
        raise BadInput(f"PQFARM_{variable}: {error}") from None
