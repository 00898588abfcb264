"""Where the farm is, from `PQFARM_*` environment variables."""

from pydantic import Field, HttpUrl, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from pqfarm.model.errors import BadInput
from pqfarm_agents.system.soak_limit import soak_limit


class WorkerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PQFARM_", frozen=True, str_strip_whitespace=True)

    url: HttpUrl
    """The farm's address."""
    token: str = Field(pattern=r"^[!-~]+$")
    """A token of scope `agent`."""
    redis_url: str | None = Field(default=None, pattern=r"^((rediss?|unix)://|$)")
    """Redis's address. Without it, the farm grants the agent a Redis user."""


def read_settings() -> WorkerSettings:
    soak_limit()  # A bad one is refused now, and not in every job.
    try:
        return WorkerSettings()
    except ValidationError as error:
        problems = (f"PQFARM_{str(one['loc'][0]).upper()}: {one['msg']}." for one in error.errors())
        raise BadInput(" ".join(problems)) from None
