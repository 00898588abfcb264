"""`pqfarm import --adopt`, against the API. The test stands in for the agents."""

import pytest
from fastapi.testclient import TestClient

from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import JobOptions
from pqfarm.model.results import Report
from pqfarm.wire.submissions import API_PREFIX
from pqfarm_cli.arguments.selection import select
from pqfarm_cli.remote import adopting
from pqfarm_cli.remote.client import Client
from tests.integration.orchestrator.test_references import HOST, finish
from tests.support.runs import TESTS


def client_of(api, caller):
    client = Client("http://testserver", api.tokens[caller])
    client._http = TestClient(api.http.app, client.url + API_PREFIX, headers=client.headers)
    return client


def test_only_an_admin_publishes_and_adopts_and_only_once(api, monkeypatch):
    def wait_for(_client, submission, _timeout):
        finish(api, submission.jobs[0].id)
        return Report.of([api.job(submission.jobs[0].id).result])

    monkeypatch.setattr(adopting, "wait_for", wait_for)
    selection = select(str(TESTS / "fixtures/layouts/pqm4"), None, ["m4"])
    with pytest.raises(BadInput, match="refused PQFARM_TOKEN"):
        adopting.adopt_references(client_of(api, "submit"), selection, JobOptions(), 1)
    assert api.sql("SELECT count(*) FROM submissions") == [0]

    member = client_of(api, "submit")
    member.submit(member.request_for(selection, [HOST], JobOptions()))
    earlier = finish(api, 1)
    assert earlier.reference_origin == "sibling"
    for _ in range(2):
        assert adopting.adopt_references(client_of(api, "admin"), selection, JobOptions(), 1)
    assert api.sql("SELECT licence FROM submissions WHERE published_at IS NOT NULL") == ["CC0-1.0"]
    again = finish(api, 3)
    assert (again.implementation.name, again.reference_origin) == ("m4", "adopted")
    assert again.reference == earlier.reference
