"""A scheme that the farm does not know, from its first submission to a chosen reference."""

from pqfarm.model.results import KatCoverage
from tests.support.samples import passing_result

HOST, BOARD = "x86-64", "virtual-stm32f4discovery"


def submit(api, targets=(HOST, BOARD), kind="kem"):
    named = {"scheme": "novel", "kind": kind, "name": "mine"}
    named["source_hash"] = api.upload({"api.h": b"novel"})
    return api.post("/submissions", "submit", {"implementations": [named], "targets": targets})


def finish(api, job, answers="a"):
    lease = api.claim(job, target=api.job(job).target)
    kat = KatCoverage(records=100, sha256_first="0" * 64, sha256_all=answers * 64, published="none")
    result = passing_result(lease.spec, verified=lease.spec.reference is not None, kat=kat)
    api.tell(lease, "result", result).raise_for_status()
    return lease.spec


def test_targets_that_disagree_do_not_both_pass(api):
    submit(api)
    finish(api, 1)
    finish(api, 2, answers="b")
    assert [each.kind for each in api.job(2).result.findings] == ["targets-disagree"]
    assert api.job(2).result.verdict == "fail"
    assert "other answers" in api.get("/jobs/1").text


def test_it_is_unverified_until_an_admin_chooses_a_published_reference(api):
    submit(api)
    assert "must have passed" in api.post("/jobs/1/reference", "admin").text
    spec, _ = finish(api, 1), finish(api, 2)
    assert spec.reference is None
    assert all(word in api.get("/jobs/1").text for word in ("Unverified", "same answers"))
    assert "must be published" in api.post("/jobs/1/reference", "admin").text
    api.post("/submissions/1/publish", "submit", {"licence": "MIT"})
    assert "passed on x86-64" in api.post("/jobs/2/reference", "admin").text
    assert api.post("/jobs/1/reference", "submit").status_code == 403

    admin = api.browser("admin")
    assert "Make this the reference" in admin.get("/jobs/1").text
    assert admin.submit("/jobs/1/reference").status_code == 303
    assert "The reference of novel" in admin.get("/jobs/1").text
    assert api.post("/jobs/1/reference", "admin").status_code == 409
    assert {finish(api, job).reference for job in (3, 4)} == {spec.implementation}
    assert {api.job(job).target for job in (3, 4)} == {HOST, BOARD}
    assert api.job(4).result.verified
    assert "novel is a kem" in submit(api, kind="signature").text

    api.post("/submissions/1/unpublish", "submit")
    assert finish(api, submit(api, [HOST]).json()["jobs"][0]["id"]).reference is None
