import re

from pqfarm.model import results
from pqfarm_orchestrator.records import overview
from tests.support.samples import failing_result, passing_result


def finish(api, target="x86-64", **keys):
    lease = api.claim(api.submit(target, **keys), target=target)
    api.tell(lease, "result", passing_result(lease.spec))
    return lease.job_id


def linked_jobs(html):
    return [int(job) for job in re.findall(r'href="/jobs/(\d+)"', html)]


def test_each_origin_has_its_own_marked_table(api):
    targets = {"silicon": "stm32f4discovery", "model": "virtual-stm32f4discovery", "host": "x86-64"}
    jobs = {source: finish(api, target) for source, target in targets.items()}
    sections = api.get("/jobs").text.split("<section")[1:]
    for (source, job), section in zip(jobs.items(), sections, strict=True):
        assert re.findall(r'class="source (\w+)"', section) == [source]
        assert linked_jobs(section) == [job]
        assert ("Median rdtsc ticks" in section) == (source == "host")
        assert all(figure in section for figure in ("1,000,200", "10,312", "5,120"))


def test_older_jobs_are_on_further_pages(api, monkeypatch):
    monkeypatch.setattr(overview, "JOBS_PER_PAGE", 2)
    oldest, large = finish(api), finish(api, scheme="ml-kem-1024")
    small = finish(api, scheme="ml-kem-512")
    newest = api.get("/jobs").text
    assert linked_jobs(newest) == [small, large]
    assert linked_jobs(api.get(re.search(r"/jobs\?before=\d+", newest)[0]).text) == [oldest]


def test_a_job_shows_its_quartiles_and_provenance(api):
    page = api.get(f"/jobs/{finish(api)}").text
    for expected in ("1,000,100", "1,000,400", "61,600,000,000", "gcc 12.2", "-O3 -g", "rdtsc"):
        assert expected in page


def test_a_job_shows_what_was_tested_if_that_was_counted(api):
    assert "<dt>Tested" not in api.get(f"/jobs/{finish(api)}").text
    lease = api.claim(api.submit(scheme="ml-kem-512"))
    tested = results.Tested(exchanges=4_109, corner_cases=36, bad_inputs=1)
    api.tell(lease, "result", passing_result(lease.spec, tested=tested))
    assert "4,109 exchanges, 36 corner cases, 1 bad input<" in api.get(f"/jobs/{lease.job_id}").text


def test_what_a_submitter_wrote_stays_text(api):
    markup = "<img src=x>"
    lease = api.claim(api.submit(name=markup, files={"api.h": b""}))
    api.tell(lease, "heartbeat", {"log": f"log {markup}", "running_stage": "build"})
    assert "log &lt;img src=x&gt;" in api.get(f"/jobs/{lease.job_id}").text
    api.tell(lease, "result", failing_result(lease.spec, markup))
    for path in ("/jobs", f"/jobs/{lease.job_id}"):
        page = api.get(path).text
        assert "&lt;img src=x&gt;" in page
        assert markup not in page


def test_pages_use_only_the_farms_own_files(api):
    for path in ("/jobs", "/api", f"/jobs/{api.submit()}", "/nowhere"):
        reply = api.get(path)
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert not re.search(r"<script>|<style|style=|https?://(?!testserver/)", reply.text)
        assets = re.findall(r'"(/static/.*?)"', reply.text)
        assert {api.get(asset).status_code for asset in assets} == {200}


def test_the_latest_results_name_authors_and_kinds_and_leave_out_earlier_reruns(api):
    _, again = (finish(api, name="mine", files={"api.h": b""}) for _ in range(2))
    signer = finish(api, scheme="ml-dsa-44")
    page = api.get("/jobs").text
    assert linked_jobs(page) == [again, signer]
    assert re.findall(r"<small>(.*?) ·", page) == ["by submit", "bundled"]
    assert re.findall(r"<h2>(.*?) on", page) == ["Key encapsulation", "Signatures"]
