"""Deliveries, to a server of the test's own."""

import pytest

from pqfarm_orchestrator.webhooks.outbox import MAX_TRIES, deliver_due
from tests.integration.orchestrator.ci_runs import Ci, sha
from tests.support.receiver import Receiver


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setenv("PQFARM_WEBHOOK_PRIVATE_HOSTS", "127.0.0.1, localhost")
    monkeypatch.setenv("PQFARM_PUBLIC_URL", "https://farm.example.org/")
    with Receiver() as running:
        yield running


def take_a_step(api, url, branch="main"):
    ci = Ci(api)
    assert ci.configure(webhook=url).status_code == 200
    ci.push(1, 1_000_000)
    ci.push(2, 1_100_000, base=1, branch=branch)
    return ci


def deliver_now(api):
    api.sql("UPDATE deliveries SET due_at = now() WHERE due_at IS NOT NULL")
    deliver_due(api.database)


def test_a_new_step_is_told_once(api, receiver):
    url = receiver.url.replace("127.0.0.1", "localhost")
    ci = take_a_step(api, f" {url} ", branch="<!channel>")
    ci.push(3, 1_100_001, base=1, branch="<!channel>")
    deliver_due(api.database)
    deliver_now(api)
    (body,) = receiver.bodies
    assert receiver.hosts == [f"localhost:{receiver.server_port}"]
    assert body["event"] == "steps"
    assert [(one["commit"], one["percent"]) for one in body["steps"]] == [(sha(2), 10)]
    assert body["page"] == "https://farm.example.org/projects/lattice/commits/2"
    assert "regression: encaps cycles +10.00%" in body["text"]
    assert "&lt;!channel&gt;" in body["text"]


def test_a_failed_delivery_is_tried_again_later_under_the_same_id(api, receiver):
    receiver.statuses = [503, 307]
    take_a_step(api, receiver.url)
    deliver_due(api.database)
    deliver_due(api.database)
    assert len(receiver.bodies) == 1
    assert "status 503. The farm will try again" in api.get("/projects/lattice/settings").text
    deliver_now(api)
    assert len(receiver.bodies) == 2, "a redirect is not followed"
    deliver_now(api)
    assert receiver.bodies == receiver.bodies[:1] * 3
    assert api.sql("SELECT delivered_at IS NOT NULL AND due_at IS NULL FROM deliveries") == [True]


def test_the_farm_gives_up_in_the_end(api, receiver):
    receiver.statuses = [500] * 99
    take_a_step(api, receiver.url)
    for _ in range(MAX_TRIES + 2):
        deliver_now(api)
    assert len(receiver.bodies) == MAX_TRIES
    assert "The farm gave up" in api.get("/projects/lattice/settings").text


def test_nothing_goes_to_an_address_that_was_removed(api, receiver):
    take_a_step(api, receiver.url).configure(webhook="")
    deliver_now(api)
    assert receiver.bodies == []


def test_a_private_address_needs_the_operators_leave(api, receiver, monkeypatch):
    monkeypatch.delenv("PQFARM_WEBHOOK_PRIVATE_HOSTS")
    ci = take_a_step(api, receiver.url.replace("127.0.0.1", "localhost"))
    deliver_now(api)
    assert receiver.bodies == []
    assert "not on the public internet" in api.get("/projects/lattice/settings").text
    assert "not on the public internet" in ci.configure(webhook=receiver.url).json()["detail"]


@pytest.mark.parametrize("typed", ["example.org", "ftp://example.org", "http://", "http://a:99999"])
def test_a_webhook_must_be_a_whole_address(api, typed):
    assert "is an address like" in Ci(api).configure(webhook=typed).json()["detail"]
