"""The clients read a farm whose replies have gained a field at every depth."""

from functools import partial
from uuid import uuid4

import httpx
import pytest

from pqfarm.model.base import Model
from pqfarm.model.errors import BadInput
from pqfarm.model.recipes import Recipe
from pqfarm.model.sources import SourceTree
from pqfarm.wire.connection import Refused
from pqfarm.wire.leases import BoardIdentity, ClaimRequest, Heartbeat
from pqfarm_agents.worker.client import Orchestrator
from pqfarm_agents.worker.settings import WorkerSettings
from pqfarm_cli.remote.client import Client, Missing
from tests.integration.orchestrator.entries import BOARD, enter
from tests.support.samples import passing_result

URL = "http://127.0.0.1"


def fields_of_models(base=Model):
    own = {frozenset(model.model_fields) for model in base.__subclasses__()}
    return own.union(*map(fields_of_models, base.__subclasses__()))


def extended(value, models):
    if isinstance(value, list):
        return [extended(one, models) for one in value]
    if not isinstance(value, dict):
        return value
    added = {"added_later": {"any": [1]}} if value and frozenset(value) in models else {}
    return {key: extended(one, models) for key, one in value.items()} | added


@pytest.fixture
def added(api, monkeypatch):
    """How many fields each reply has gained."""
    counts = []

    def answer(request):
        how = {"content": request.content, "headers": request.headers}
        real = api.http.request(request.method, request.url.raw_path.decode(), **how)
        reply = httpx.Response(real.status_code, json=extended(real.json(), fields_of_models()))
        counts.append(reply.text.count("added_later"))
        return reply

    monkeypatch.setattr(
        httpx, "Client", partial(httpx.Client, transport=httpx.MockTransport(answer))
    )
    return counts


def test_the_commands_client(api, added):
    job = api.job(enter(api, "fast"))
    with Client(URL, api.tokens["submit"]) as client:
        assert client.submission(job.submission_id).jobs == (job,)
        assert client.leaderboard({}).tables[0].rows[0].implementation == "fast"
        with pytest.raises(Missing, match="999"):
            client.submission(999)
    assert min(added) >= 1
    assert added[0] >= 5


def test_the_agents_client(api, added):
    job_id = api.submit(BOARD, files={"api.h": b""})
    farm = Orchestrator(WorkerSettings(url=URL, token=api.tokens["agent"]))
    lease = farm.claim(ClaimRequest(board=BoardIdentity(name="one", target=BOARD), nonce=uuid4()))
    assert lease.job_id == job_id
    assert "api.h" in farm.source(lease, lease.spec.implementation.source_hash).files
    assert farm.heartbeat(lease, Heartbeat()).carry_on
    with pytest.raises(Refused) as refusal:
        farm.source(lease, "0" * 64)
    assert "answered" not in str(refusal.value)
    assert farm.finish(lease, passing_result(lease.spec)).accepted
    assert min(added) >= 1
    assert added[0] >= 5


def test_a_request_or_a_users_file_may_still_have_no_unknown_field(api):
    body = {"implementations": [{"scheme": "ml-kem-768", "name": "ref"}], "targets": [BOARD]}
    assert api.post("/submissions", "submit", body | {"options": {"efort": 1}}).status_code == 422
    with pytest.raises(BadInput, match="efines"):
        Recipe.of(SourceTree(files={"pqfarm.toml": b"version = 1\n[on.x86-64]\nefines = {}"}))
