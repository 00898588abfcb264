"""An event is stored in the transaction that causes it, and sent once that has committed."""

from html import escape

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pqfarm.model.base import Model
from pqfarm_orchestrator.storage.tables.deliveries import DeliveryRow
from pqfarm_orchestrator.webhooks.settings import WebhookSettings


def announce(
    session: Session, sender: str, url: str, event: str, text: str, page: str, details: Model
) -> None:
    """`text` is one message for a chat channel, and `page` a path on this farm."""
    farm = WebhookSettings().public_url.strip().rstrip("/")
    # Chat services read <...> as a mention or a link.
    message = escape(text, quote=False) + (f"\n{farm}{page}" if farm else "")
    body = {"event": event, "text": message, "page": farm + page}
    body = details.model_dump(mode="json") | body
    session.add(DeliveryRow(sender=sender, url=url, body=body, due_at=func.now()))


def last_delivery(session: Session, sender: str) -> DeliveryRow | None:
    newest = select(DeliveryRow).filter_by(sender=sender).order_by(DeliveryRow.id.desc())
    return session.scalar(newest.limit(1))


def forget(session: Session, sender: str) -> None:
    """For when the address changes: nothing more may go to the old one."""
    session.execute(delete(DeliveryRow).filter_by(sender=sender))
