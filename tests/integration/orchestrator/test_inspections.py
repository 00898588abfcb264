"""An upload with build files waits for an agent. The pages from an upload to a submission."""

import base64
import html
import re

from pqfarm.intake.inspection import inspect_files
from pqfarm.wire.inspections import InspectionReport
from pqfarm_orchestrator.queue.inspections import give_up_on_the_stranded, targets_to_wake
from tests.support.packing import as_zip, files_of
from tests.support.repositories import repository

TOY = inspect_files(files_of("supercop")).implementations


def send(api, files, caller="submit"):
    body = {"name": "toy.zip", "archive": base64.b64encode(as_zip(files)).decode()}
    return api.post("/inspections", caller, body)


def claim(api, target="x86-64", name="one"):
    return api.post("/inspection-claims", "agent", {"name": name, "target": target}).json()


def tell(api, lease, what, body):
    return api.post(f"/inspections/{lease['id']}/attempts/{lease['fence']}/{what}", "agent", body)


def report(**keys):
    return InspectionReport.of(TOY, (), "Asked.").model_dump(mode="json") | keys


def upload(browser, files, name="toy.zip"):
    return browser.submit("/submit", files={"archive": (name, as_zip(files))})


def choose(browser, page, **fields):
    draft = html.unescape(re.search(r'name="draft" value="([^"]*)"', page.text)[1])
    chosen = {"draft": draft, "chosen-0": "on", "target": "x86-64"}
    return browser.submit("/submit/choices", **chosen | fields)


def test_build_files_go_to_an_agent_whose_findings_can_be_submitted(api):
    waiting = send(api, repository("CMake")).json()
    assert (waiting["state"], "No agent" in waiting["obstacle"]) == ("queued", True)
    assert api.sql("SELECT count(*) FROM blobs") == [0]
    assert claim(api, "nucleo-l4r5zi", "physical") is None
    lease = claim(api)
    assert claim(api, name="two") is None
    assert tell(api, lease, "heartbeat", {"log": "Asking CMake."}).json()["carry_on"]
    running = api.get("/api/v1/inspections/1").json()
    assert (running["state"], running["agent"], running["log"]) == (
        "running",
        "one",
        "Asking CMake.",
    )
    assert tell(api, lease, "result", report()).json()["accepted"]
    (found,) = api.get("/api/v1/inspections/1").json()["implementations"]
    named = {"scheme": "toykem", "kind": "kem", "name": "ref", "source_hash": found["source_hash"]}
    request = {"implementations": [named], "targets": ["x86-64"]}
    assert api.post("/submissions", "submit", request).status_code == 201
    assert api.sql("SELECT archive FROM inspections") == [None]


def test_an_upload_without_build_files_needs_no_agent_and_is_its_senders_alone(api):
    assert send(api, files_of("supercop")).json()["state"] == "done"
    assert api.get("/api/v1/inspections/1", "admin").status_code == 404
    assert api.browser("admin").get("/submit/1").status_code == 404


def test_a_lost_agent_is_replaced_and_the_tries_end(api):
    send(api, repository("Make"))
    first = claim(api)
    api.sql("UPDATE inspections SET expires_at = now() - interval '1 s' RETURNING id")
    with api.database.transaction() as session:
        assert targets_to_wake(session) == ["x86-64"]
    second = claim(api, name="two")
    assert not tell(api, first, "result", report()).json()["accepted"]
    tell(api, second, "result", {"log": "", "problem": "The disk is full.", "is_farms_fault": True})
    assert claim(api)["fence"] == 3
    api.sql("UPDATE inspections SET expires_at = now() - interval '1 s' RETURNING id")
    assert claim(api) is None
    with api.database.transaction() as session:
        give_up_on_the_stranded(session)
    assert "lost each time" in api.get("/api/v1/inspections/1").json()["problem"]


def test_one_member_cannot_fill_the_queue_with_uploads(api):
    statuses = [send(api, repository("Make")).status_code for _ in range(4)]
    assert statuses == [201, 201, 201, 429]


def test_the_page_shows_the_agent_at_work_and_then_its_problem_as_text(api):
    browser = api.browser("submit")
    assert "No agent of a host" in upload(browser, repository("Make")).text
    lease = claim(api)
    tell(api, lease, "heartbeat", {"log": "Asking <b>Make</b>."})
    page = browser.get("/submit/1").text
    assert "The agent of one is asking" in page
    assert "Asking &lt;b&gt;Make" in page
    tell(api, lease, "result", {"log": "", "problem": "make was <i>stopped</i>"})
    assert "make was &lt;i&gt;stopped" in browser.get("/submit/1").text


def test_an_empty_archive_or_several_are_named(api):
    browser, packed = api.browser("submit"), as_zip(files_of("supercop"))
    assert "empty.zip has no files in it" in upload(browser, {}, "empty.zip").text
    assert "both.zip holds only archives" in upload(browser, {"a.zip": packed}, "both.zip").text
    for field in ("archive", "folder"):
        files = [(field, (name, packed)) for name in ("a.zip", "b.zip")]
        assert "such as a.zip and b.zip" in browser.submit("/submit", files=files).text


def test_code_is_not_ticked_for_a_target_that_it_cannot_run_on(api):
    page = upload(api.browser("submit"), files_of("pqm4")).text
    assert re.findall(r'name="chosen-(\d)" checked', page) == ["1"]
    assert "only for cortex-m4" in page


def test_a_plain_folder_is_called_so_in_plain_words(api):
    files = {name.rpartition("/")[2]: text for name, text in files_of("nist").items()}
    files = {name: files[name] for name in ("api.h", "kem.c")}
    assert "one folder of sources" in upload(api.browser("submit"), files).text


def test_two_implementations_cannot_share_a_name(api):
    browser = api.browser("submit")
    page = upload(browser, files_of("pqm4"))
    reply = choose(browser, page, **{"chosen-1": "on", "name-0": "same", "name-1": "same "})
    assert "2 implementations are named toy-kem/same" in reply.text
    assert api.sql("SELECT count(*) FROM jobs") == [0]


def test_a_physical_board_is_not_offered_to_a_member_and_what_was_typed_is_kept(api):
    browser = api.browser("other submitter")
    page = upload(browser, files_of("supercop"))
    assert 'value="nucleo-l4r5zi" disabled' in page.text
    assert "is not trusted with hardware" in page.text
    reply = choose(browser, page, target="nucleo-l4r5zi", **{"name-0": "typed"})
    assert 'value="typed"' in reply.text
    assert (
        'value="nucleo-l4r5zi" disabled'
        not in upload(api.browser("admin"), files_of("supercop")).text
    )


def test_deleting_an_earlier_submission_spares_an_upload_that_waits(api):
    browser = api.browser("submit")
    choose(browser, upload(browser, files_of("supercop")))
    again = upload(browser, files_of("supercop"))
    assert api.http.delete("/api/v1/submissions/1", headers=api.headers("submit")).is_success
    choose(browser, again)
    assert api.sql("SELECT id FROM submissions") == [2]
    assert api.http.delete("/api/v1/submissions/2", headers=api.headers("submit")).is_success
    assert api.sql("SELECT count(*) FROM blobs") == [0]
