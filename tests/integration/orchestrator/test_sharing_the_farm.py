"""Quotas, and fair turns between submitters and between requests."""

import asyncio

import httpx

from pqfarm.model.sources import SourceTree
from pqfarm_orchestrator.queue.turns import most_urgent

ONE_JOB = {"implementations": [{"scheme": "ml-kem-512", "name": "ref"}], "targets": ["x86-64"]}


def test_a_member_has_only_so_many_unfinished_jobs(api, monkeypatch):
    monkeypatch.setenv("PQFARM_QUOTA_JOBS", "2")
    first, _ = api.submit(), api.submit()
    for path, body in (("/submissions", ONE_JOB), (f"/jobs/{first}/rerun", None)):
        reply = api.post(path, "submit", body)
        assert reply.status_code == 429
        assert "quota is 2 unfinished jobs" in reply.json()["detail"]
    for caller in ("other submitter", "admin", "admin", "admin"):
        api.submit(caller=caller)
    api.post(f"/jobs/{first}/cancel", "submit")
    assert api.post("/submissions", "submit", ONE_JOB).status_code == 201


def test_a_member_stores_only_so_much_and_deleting_makes_room(api, monkeypatch):
    monkeypatch.setenv("PQFARM_QUOTA_MIB", "1")
    first, second = ({"big.c": letter * 600_000} for letter in (b"a", b"b"))
    api.submit(name="big", files=first)
    assert api.upload(first) == SourceTree(files=first).hash
    refused = api.post("/sources", "submit", SourceTree(files=second))
    assert refused.status_code == 429
    assert "quota is 1 MiB" in refused.json()["detail"]
    assert api.sql("SELECT count(*) FROM blobs WHERE length(content) = 600000") == [1]
    api.http.delete("/api/v1/submissions/1", headers=api.headers("submit"))
    assert api.post("/sources", "submit", SourceTree(files=second)).status_code == 201


def test_submitters_take_turns_however_many_jobs_each_has(api):
    many = [api.submit() for _ in range(5)]
    api.claim(many[0])
    patient = api.submit(caller="admin", priority=-10)
    few = [api.submit(caller="other submitter") for _ in range(2)]
    expected = [many[1], few[0], many[2], few[1], many[3], many[4], patient]
    with api.database.transaction() as session:
        assert most_urgent(session, "x86-64", 10) == expected
    assert [api.job(job).place_in_queue for job in expected] == [1, 2, 3, 4, 5, 6, 7]


def test_more_requests_at_once_than_threads_and_connections_are_all_answered(api):
    path = f"/api/v1/jobs/{api.submit()}"

    async def crowd():
        transport = httpx.ASGITransport(api.http.app)
        async with httpx.AsyncClient(transport=transport, base_url="http://testserver") as client:
            asked = (client.get(path, headers=api.headers("submit")) for _ in range(100))
            return await asyncio.gather(*asked)

    assert {reply.status_code for reply in asyncio.run(crowd())} == {200}
