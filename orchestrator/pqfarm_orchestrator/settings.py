"""The orchestrator's configuration, from `PQFARM_*` environment variables."""

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PQFARM_", frozen=True)


class DatabaseSettings(Environment):
    database_url: str
    """PostgreSQL's address, such as `postgresql://pqfarm@localhost/pqfarm`."""


class Settings(DatabaseSettings):
    redis_url: str
    """Redis's address, such as `redis://localhost`."""
    agent_redis_url: str = Field(default="", pattern=r"^(rediss?://[^/@\s]+/?)?$")
    """Where Redis is for agents that reach the API over TLS."""
    lease_seconds: float = Field(default=30, ge=0.5, le=3_600)
    """How long a worker may be silent before its job is queued again."""
    board_wait_hours: float = Field(default=24, gt=0, le=24 * 365)
    """How long a job waits for a healthy board before it ends as `error`."""


class Admissions(Environment, env_ignore_empty=True):
    """Secrets that the operator chose, for services that start along with the farm."""

    agent_token: str | None = Field(default=None, pattern=r"^[!-~]{32,}$")
    """`migrate` makes this a token of scope `agent`. It has at least 32 characters."""
    grafana_public_password: str | None = None
    """`migrate` makes a role with this password, with which Grafana reads what is public."""
    grafana_private_password: str | None = None
    """`migrate` makes a role with this password, which can read private projects too."""


class PageSettings(Environment):
    source_url: str = Field(default="", pattern=r"^(https?://\S+)?$")
    """Where readers can get this farm's pqfarm. Without it, pages link to the manual."""


class QuotaSettings(Environment, env_ignore_empty=True):
    quota_jobs: int = Field(default=500, ge=0)
    """How many unfinished jobs each member may have."""
    quota_mib: int = Field(default=2_048, ge=0)
    """How many MiB of sources, programs and logs each member may store."""
    guest_quota_jobs: int = Field(default=12, ge=0)
    """How many unfinished jobs each guest may have."""
    guest_quota_mib: int = Field(default=100, ge=0)
    """How many MiB of sources, programs and logs each guest may store."""


class SignInSettings(Environment, env_ignore_empty=True, str_strip_whitespace=True):
    oidc_issuer: str | None = None
    """An OpenID Connect provider's address. Anyone whom it signs in can make a guest's account."""
    oidc_client_id: str | None = None
    """The farm's client id at that provider."""
    oidc_client_secret: str | None = None
    """The farm's client secret at that provider."""
    oidc_name: str | None = None
    """What the sign-in page calls that provider. The default is its host."""
    github_client_id: str | None = None
    """Of a GitHub OAuth app. Anyone with a GitHub account can then make a guest's account."""
    github_client_secret: str | None = None
    """Of that app."""
    github_url: str = "https://github.com"
    """Change it for a GitHub Enterprise Server."""


class WebhookSettings(Environment):
    public_url: str = ""
    """The farm's address as people reach it, for links in messages."""
    webhook_private_hosts: str = ""
    """Hosts on the farm's own network that webhooks may call, separated by commas."""

    def allows_private(self, host: str) -> bool:
        listed = self.webhook_private_hosts.lower().replace(",", " ").split()
        return host.lower() in (name.strip("[]") for name in listed)


class Retention(Environment, env_ignore_empty=True):
    keep_logs_days: int = Field(default=90, ge=0, le=36_500)
    """Days from a job's result until its log is deleted. 0 keeps logs for ever."""
    keep_artifacts_days: int = Field(default=30, ge=0, le=36_500)
    """Days from a job's result until its programs are deleted. 0 keeps them for ever."""
