"""What the orchestrator and the agents must agree on to use one Celery broker."""

from pqfarm.model.base import Model

RUN_JOB_TASK = "pqfarm.run_job"
"""The one Celery task. It wakes a board, with the id of a job that waits."""
BROKER_OPTIONS = {
    "ack_emulation": False,  # Leases bring a lost job back; redelivery would only repeat it.
    "socket_timeout": 10,
    "socket_connect_timeout": 5,
    "socket_keepalive": True,
}


def queue_name(target: str) -> str:
    return f"pqfarm.{target}"


def broker_url(redis_url: str) -> str:
    """Celery has its own name for a Unix socket, and checks no certificate unless told to."""
    url = redis_url.strip().replace("unix://", "redis+socket://", 1)
    if url.startswith("rediss://") and "ssl_cert_reqs=" not in url:
        return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required&ssl_check_hostname=true"
    return url


class BrokerAccess(Model):
    redis_url: str
