from datetime import UTC, datetime, time, timedelta
from typing import Literal

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.webhooks.addresses import checked_url


class NightlySettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PQFARM_", frozen=True, env_ignore_empty=True)

    nightly_at: time | Literal["off"] = time(2)
    """When the nightly run starts: in UTC, unless it has an offset. `off` starts none."""
    nightly_hours: float = Field(default=6, gt=0, le=23)
    """Nightly jobs that are unfinished after this many hours are cancelled."""
    nightly_soak: bool = True
    """Whether boards spend the rest of those hours on fresh seeds for the ranked entries."""
    nightly_webhook: str | None = None
    """An address to call when the nightly report changes, or the run is an hour late."""

    @field_validator("nightly_at", mode="before")
    @classmethod
    def _as_typed(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        hour, colon, rest = value.strip().lower().partition(":")
        return f"{hour:0>2}:{rest if colon else '00'}" if hour.isdigit() else hour

    @field_validator("nightly_webhook")
    @classmethod
    def _is_an_address(cls, value: str | None) -> str | None:
        try:
            return value and checked_url(value)
        except BadInput as error:
            raise ValueError(str(error).rstrip(".")) from None

    def last_due(self, now: datetime) -> datetime | None:
        """The latest moment, up to now, at which a night should have started."""
        if self.nightly_at == "off":
            return None
        zone = self.nightly_at.tzinfo or UTC
        today = datetime.combine(now.astimezone(zone).date(), self.nightly_at, zone)
        return today if today <= now else today - timedelta(days=1)
