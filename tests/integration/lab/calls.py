"""What agents and admins say about boards."""

from uuid import uuid4

from pqfarm.wire.lab import BoardReportReply
from pqfarm.wire.leases import Lease


def report(api, name="one", target="x86-64", health="good", **more):
    reply = api.post("/boards", "agent", {"name": name, "target": target, "health": health, **more})
    return BoardReportReply.model_validate(reply.raise_for_status().json())


def claim_next(api, name="one", target="x86-64", nonce=None):
    body = {"board": {"name": name, "target": target}, "nonce": str(nonce or uuid4())}
    lease = api.post("/claims", "agent", body).raise_for_status().json()
    return lease and Lease.model_validate(lease)


def order(api, what, caller="admin", name="one"):
    (board_id,) = api.sql(f"SELECT id FROM boards WHERE name = '{name}'")
    return api.post(f"/boards/{board_id}/{what}", caller)
