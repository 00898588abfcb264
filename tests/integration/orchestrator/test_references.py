"""A scheme that the farm does not know, from its first submission to a chosen reference."""

from pqfarm.model.findings import FindingKind
from pqfarm.model.references import ReferenceRecord
from pqfarm.model.results import KatCoverage
from pqfarm.reports.job_errors import error_result
from tests.support.samples import passing_result

HOST, BOARD = "x86-64", "virtual-stm32f4discovery"


def submit(api, targets=(HOST, BOARD), kind="kem"):
    named = {"scheme": "novel", "kind": kind, "name": "mine"}
    named["source_hash"] = api.upload({"api.h": b"novel"})
    return api.post("/submissions", "submit", {"implementations": [named], "targets": targets})


def finish(api, job, answers="a"):
    lease = api.claim(job, target=api.job(job).target)
    kat = KatCoverage(records=100, sha256_first="0" * 64, sha256_all=answers * 64, published="none")
    used = lease.spec.reference
    record = used and ReferenceRecord(**dict(used), origin=lease.spec.reference_origin)
    result = passing_result(lease.spec, verified=used is not None, kat=kat, reference=record)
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


def submit_with_reference(api, scheme="novel", kind="kem", uploader="submit"):
    named = {"scheme": scheme, "kind": kind, "name": "fast"}
    named["source_hash"] = api.upload({"api.h": b"fast"})
    named["reference"] = {"name": "plain", "source_hash": api.upload({"api.h": b"plain"}, uploader)}
    return api.post("/submissions", "submit", {"implementations": [named], "targets": [HOST]})


def test_its_own_reference_leads_to_no_rank_until_an_admin_adopts_one(api):
    submit_with_reference(api)
    assert finish(api, 1).reference.name == "plain"
    api.post("/submissions/1/publish", "submit", {"licence": "MIT"})
    page = api.get("/jobs/1").text
    assert "plain, named by the submitter" in page
    assert "An admin must adopt" in page
    assert api.job(1).result.verified
    assert api.sql("SELECT count(*) FROM entry_results") == [0]

    submit(api, [HOST])
    adopted = finish(api, 2).implementation
    assert api.post("/references", "submit", {"jobs": [2]}).status_code == 403
    assert "must be published" in api.post("/references", "admin", {"jobs": [2]}).text
    api.publish(2)
    adoptions = api.post("/references", "admin", {"jobs": [2, 1]}).json()["adoptions"]
    assert [one["obstacle"] is None for one in adoptions] == [True, False]
    (listed,) = api.get("/api/v1/references", "admin").json()["references"]
    assert (listed["scheme"], listed["job_id"]) == ("novel", 2)

    again = [finish(api, job) for job in (3, 4)]
    assert {(spec.reference, spec.reference_origin) for spec in again} == {(adopted, "adopted")}
    assert api.sql("SELECT count(*) FROM entry_results") == [2]
    assert finish(api, submit_with_reference(api).json()["jobs"][0]["id"]).reference == adopted


def test_a_bundled_reference_comes_first(api):
    submit_with_reference(api, "ml-kem-512", kind=None)
    spec = api.claim(1).spec
    assert (spec.reference.name, spec.reference_origin) == ("ref", "bundled")


def test_a_broken_reference_is_not_tried_again(api):
    submit_with_reference(api)
    lease = api.claim(1)
    api.tell(lease, "result", error_result(lease.spec, FindingKind.BROKEN_REFERENCE, "It is."))
    assert (api.job(1).state, api.job(1).attempts) == ("done", 1)
    assert "Its reference is at fault" in api.get("/jobs/1").text


def test_its_sources_are_its_senders_alone_and_go_with_the_last_job(api):
    assert "You have no sources" in submit_with_reference(api, uploader="other submitter").text
    api.sql("DELETE FROM source_uploads")
    submit_with_reference(api)
    api.publish(1)
    callers = "submit", "admin", "other submitter", None
    replies = [api.get("/api/v1/jobs/1/reference/sources", caller) for caller in callers]
    assert [reply.status_code for reply in replies] == [200, 200, 403, 403]

    api.post("/submissions/1/rerun", "submit")
    for submission, left in ((1, 2), (2, 0)):
        api.http.delete(f"/api/v1/submissions/{submission}", headers=api.headers("submit"))
        assert api.sql("SELECT count(*) FROM source_uploads") == [left]
        assert api.sql("SELECT count(*) FROM sources") == [left]
