import base64
import gzip

import pytest

from pqfarm.model.rsp import response_text
from pqfarm.model.vectors import Record
from pqfarm_orchestrator.records import vector_sets as service

ROUTE = "/vector-sets/ml-kem-768"
SEEDS = ["11" * 16, "22" * 16]
SIZES = {"pk": 1184, "sk": 2400, "ct": 1088, "ss": 32}
RECORD = Record(count=0, seed=bytes(48), answers={name: b"\xfb" * n for name, n in SIZES.items()})
RESPONSE = response_text("ML-KEM-768", [RECORD])


def with_file(text=RESPONSE, name="mine"):
    content = base64.b64encode(gzip.compress(text.encode())).decode()
    return {"name": name, "files": {"a.rsp.gz": content}}


def listed(api):
    sets = api.get("/api/v1/vector-sets", None).json()["sets"]
    return [(one["scheme"], one["name"], one["cases"], one["seeds"]) for one in sets]


def test_a_claim_carries_the_sets_that_its_scheme_has_by_then(api):
    waiting, other = api.submit(), api.submit(scheme="ml-kem-512")
    assert api.post(ROUTE, "admin", with_file() | {"seeds": SEEDS}).status_code == 201
    (carried,) = api.claim(waiting).spec.vector_sets
    assert (carried.name, carried.records, list(carried.seeds)) == ("mine", (RECORD,), SEEDS)
    assert api.claim(other, board="two").spec.vector_sets == ()


def test_seeds_join_a_set_once_and_a_file_never_replaces_one(api):
    api.post(ROUTE, "admin", with_file() | {"seeds": SEEDS[:1]})
    assert api.post(ROUTE, "admin", {"name": "mine", "seeds": SEEDS}).status_code == 201
    assert api.post(ROUTE, "admin", with_file()).status_code == 409
    assert listed(api) == [("ml-kem-768", "mine", 1, SEEDS)]


def test_only_an_admin_adds_and_removes(api):
    def remove(caller):
        return api.http.delete(f"/api/v1{ROUTE}/mine", headers=api.headers(caller)).status_code

    assert [api.post(ROUTE, one, with_file()).status_code for one in ("submit", "agent")] == [
        403
    ] * 2
    api.post(ROUTE, "admin", with_file())
    assert [remove("submit"), remove("admin"), remove("admin")] == [403, 200, 404]
    assert listed(api) == []


@pytest.mark.parametrize(
    ("route", "body", "said"),
    [
        (ROUTE, with_file(RESPONSE.replace("ct = FB", "ct = G")), "a.rsp.gz, line 7"),
        (ROUTE, with_file(f"count = 0\nseed = {'00' * 48}"), "has no answers"),
        (ROUTE, {"name": "empty"}, "needs a file or a seed"),
        ("/vector-sets/ml-kem-512", with_file(), "is for another scheme"),
        ("/vector-sets/ml-kem-786", with_file(), "ml-kem-768"),
    ],
)
def test_a_wrong_set_is_refused_with_its_cause(api, route, body, said):
    reply = api.post(route, "admin", body)
    assert (reply.status_code, listed(api)) == (422, [])
    assert said in reply.json()["detail"]


def test_a_schemes_sets_share_one_limit(api, monkeypatch):
    monkeypatch.setattr(service, "MAX_BYTES_A_SCHEME", 10_000)
    replies = [api.post(ROUTE, "admin", with_file(name=name)) for name in ("one", "two")]
    assert [reply.status_code for reply in replies] == [201, 413]
    assert len(listed(api)) == 1
