"""An event is stored in the transaction that causes it, and sent once that has committed."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from html import escape

import httpx
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from pqfarm.model.base import Model
from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.settings import WebhookSettings
from pqfarm_orchestrator.storage.database import Database
from pqfarm_orchestrator.storage.tables.deliveries import DeliveryRow
from pqfarm_orchestrator.webhooks.addresses import allowed_addresses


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


MAX_TRIES = 12
_FIRST_PAUSE = timedelta(seconds=30)
"""It doubles, so the last try comes after 17 hours."""
_PATIENCE_SECONDS = 15
_AT_ONCE = 20
_KEPT_FOR = timedelta(days=30)


def deliver_due(database: Database) -> None:
    """No transaction is open while another service is being waited for."""
    with database.transaction() as session:
        due = _take_due(session)
    if not due:
        return
    problems = asyncio.run(_send_all(due))
    with database.transaction() as session:
        for delivery, problem in zip(due, problems, strict=True):
            outcome: dict[str, object] = {"problem": problem}
            if not problem or delivery.tries >= MAX_TRIES:
                outcome |= {"due_at": None, "delivered_at": None if problem else func.now()}
            session.execute(update(DeliveryRow).filter_by(id=delivery.id).values(outcome))
        is_old = DeliveryRow.created_at < func.now() - _KEPT_FOR
        session.execute(delete(DeliveryRow).where(DeliveryRow.due_at.is_(None), is_old))


def _take_due(session: Session) -> Sequence[DeliveryRow]:
    """The next try is booked before this one, so a crash in between loses nothing."""
    due = session.scalars(
        select(DeliveryRow)
        .where(DeliveryRow.due_at <= func.now())
        .order_by(DeliveryRow.due_at)
        .limit(_AT_ONCE)
        .with_for_update(skip_locked=True)
    ).all()
    for delivery in due:
        delivery.due_at = func.now() + _FIRST_PAUSE * 2 ** min(delivery.tries, MAX_TRIES)
        delivery.tries += 1
    return due


async def _send_all(due: Sequence[DeliveryRow]) -> list[str | None]:
    return await asyncio.gather(*map(_send, due))


async def _send(delivery: DeliveryRow) -> str | None:
    """Returns the problem, which never quotes the secret address or the reply."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            status = await _post(httpx.URL(delivery.url), {"id": delivery.id} | delivery.body)
    except BadInput as refusal:
        return str(refusal)
    except TimeoutError:
        return f"There was no answer in {_PATIENCE_SECONDS} s."
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        return f"The host could not be reached ({type(error).__name__})."
    return None if httpx.codes.is_success(status) else f"The answer had the status {status}."


async def _post(url: httpx.URL, body: dict[str, object]) -> int:
    *first, last = await allowed_addresses(url)
    for address in first:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await _post_to(address, url, body)
    return await _post_to(last, url, body)


async def _post_to(address: str, url: httpx.URL, body: dict[str, object]) -> int:
    async with (
        httpx.AsyncClient(trust_env=False, timeout=httpx.Timeout(None, connect=5)) as http,
        http.stream(
            "POST",
            url.copy_with(host=address),
            json=body,
            headers={"Host": url.netloc.decode(), "User-Agent": "pqfarm"},
            extensions={"sni_hostname": url.raw_host.decode()},
        ) as reply,
    ):
        return reply.status_code
