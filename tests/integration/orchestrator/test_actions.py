"""What an owner does with a submission, through the pages."""

from io import BytesIO
from zipfile import ZipFile

from tests.integration.orchestrator.ci_runs import Ci
from tests.integration.orchestrator.private_work import JOBS, QUEUED, RUNNING, PrivateWork


def test_publishing_asks_for_a_licence_and_is_the_owners_to_do(api):
    api.submit(name="mine", files={"api.h": b""})
    owner = api.browser("submit")
    refused = owner.submit("/submissions/1/publish", licence=" ", credit="kept as typed")
    assert refused.status_code == 422
    assert all(text in refused.text for text in ("Name a licence", "kept as typed"))
    assert api.browser("admin").submit("/submissions/1/publish", licence="MIT").status_code == 403
    assert api.get("/jobs/1", None).status_code == 404
    owner.submit("/submissions/1/publish", licence="MIT")
    assert "MIT" in api.get("/jobs/1", None).text
    owner.submit("/submissions/1/unpublish")
    assert api.get("/jobs/1", None).status_code == 404


def test_an_emptied_credit_is_removed_and_one_left_out_is_kept(api):
    def credit_after_publishing(**terms):
        reply = api.post("/submissions/1/publish", "submit", {"licence": "MIT", **terms})
        return reply.json()["credit"]

    api.submit(name="mine", files={"api.h": b""}, credit="An old name")
    assert credit_after_publishing() == credit_after_publishing(credit=None) == "An old name"
    api.browser("submit").submit("/submissions/1/publish", licence="MIT", credit=" ")
    assert "An old name" not in api.get("/jobs/1", None).text
    assert credit_after_publishing(credit="Another") == "Another"
    assert credit_after_publishing(credit="") is None


def test_a_projects_emptied_licence_leaves_its_private_submissions_too(api):
    def licences_after(**settings):
        path, headers = "/api/v1/projects/lattice", api.headers("submit")
        api.http.put(path, json=settings, headers=headers).raise_for_status()
        return set(api.sql("SELECT licence FROM submissions"))

    Ci(api).push(1, 1_000_000)
    assert licences_after(public=True, licence="MIT") == {"MIT"}
    assert licences_after(public=False, licence="") == {None}
    assert licences_after(licence="ISC") == {"ISC"}


def test_cancelling_ends_what_is_unfinished_and_a_rerun_is_private(api):
    work, owner = PrivateWork(api), api.browser("submit")
    owner.submit("/submissions/1/cancel")
    assert [api.job(job).result.verdict for job in JOBS] == ["pass", "fail", "error", "error"]
    assert {api.job(job).result.findings[0].kind for job in (RUNNING, QUEUED)} == {"cancelled"}
    work.publish()
    assert owner.submit("/submissions/1/rerun").headers["location"] == "/submissions/2"
    again = api.get("/api/v1/submissions/2").json()
    assert [job["state"] for job in again["jobs"]] == ["queued"] * 4
    assert again["published_at"] is None


def test_programs_sources_and_logs_can_be_downloaded(api):
    PrivateWork(api)
    program = api.get("/api/v1/jobs/1/artifacts/test.elf")
    assert program.content == b"marked-program"
    assert program.headers["content-disposition"] == 'attachment; filename="job-1-test.elf"'
    archive = ZipFile(BytesIO(api.get("/api/v1/jobs/1/sources").content))
    assert archive.read("poly.c") == b"marked-code\n" * 50
    assert api.get("/api/v1/jobs/1/log").text == "marked-log"


def test_deleting_erases_all_but_what_another_user_holds_too(api):
    work = PrivateWork(api)
    work.publish()
    api.upload({"same.c": b"marked-code\n" * 50}, "other submitter")
    assert api.browser("submit").submit("/submissions/1/delete").status_code == 303
    left = {row.split()[0] for row in work.rows()}
    assert left.isdisjoint({"submissions", "jobs", "results", "artifacts", "log_chunks", "entries"})
    assert api.sql(f"SELECT hash FROM sources WHERE hash = '{work.hash}'") == []
    assert api.sql("SELECT count(*) FROM blobs WHERE content LIKE 'marked-code%'") == [1]
