"""CPU features, sweeps and a host's figures, as the orchestrator handles them."""

from uuid import uuid4

from pqfarm.model.hosts import Conditions, HostRecord
from pqfarm.model.results import FunctionTiming, MessageTiming
from pqfarm.model.statistics import summarise
from tests.integration.orchestrator.entries import enter, tables
from tests.support.samples import passing_result

NEEDS_AVX2 = {"api.h": b"", "pqfarm.toml": b'version = 1\non.x86-64.cpu_flags = ["avx2"]'}


def board(name, *flags):
    return {"name": name, "target": "x86-64", "cpu_flags": flags}


def claimed_by(api, claimant):
    body = {"board": claimant, "nonce": str(uuid4())}
    lease = api.post("/claims", "agent", body).raise_for_status().json()
    return lease and lease["job_id"]


def test_avx2_code_waits_for_the_board_that_has_it(api):
    old, new = board("old", "sse2"), board("new", "sse2", "avx2")
    api.post("/boards", "agent", new | {"health": "good"}).raise_for_status()
    tuned, portable = api.submit(files=NEEDS_AVX2), api.submit()
    assert [claimed_by(api, old), claimed_by(api, new)] == [portable, tuned]


def test_where_no_board_has_it_any_takes_the_job_to_skip_it(api):
    api.post("/boards", "agent", board("other", "sse2", "aes")).raise_for_status()
    tuned = api.submit(files=NEEDS_AVX2)
    assert claimed_by(api, board("old", "sse2")) == tuned


def test_a_sweep_has_the_builds_that_suit_each_language_and_target(api):
    def jobs(**request):
        first = api.job(api.submit(sweep=True, **request))
        return len(api.get(f"/api/v1/submissions/{first.submission_id}", "admin").json()["jobs"])

    assert (jobs(), jobs(target="virtual-stm32f4discovery"), jobs(name="kyber-py")) == (12, 3, 1)


def test_a_finished_sweep_shows_its_best_build(api):
    target = "virtual-stm32f4discovery"
    first = api.submit(target, sweep=True)
    for job, cycles in enumerate((300, 200, 100), start=first):
        lease = api.claim(job, target=target)
        timed = {"cycles": summarise([cycles]), "samples": (cycles,), "stack_bytes": 8}
        operations = dict.fromkeys(lease.spec.scheme.kind.operations, timed)
        result = passing_result(
            lease.spec, operations=operations, build_name=lease.spec.options.build
        )
        api.tell(lease, "result", result).raise_for_status()
    page = " ".join(api.get("/submissions/1", "admin").text.split())
    assert page.count("best build") == 1
    assert "-Os</a> <b>best build" in page


def test_a_contender_is_ranked_as_bundled_and_its_pages_show_what_was_timed(api):
    noisy = Conditions(governor="powersave", turbo=None, smt=False, cpus=2, load=0.1)
    host = HostRecord(conditions=noisy, peak_memory_bytes=2**24, steps={"start-up": 25_000_000})
    count = summarise([1_000])
    lengths = [MessageTiming(message_bytes=n, sign=count, verify=count) for n in (100, 7_500)]
    shared = {"target": "x86-64", "scheme": "ml-dsa-44", "version": None}
    enter(api, "ref", **shared)
    job = enter(api, "dilithium-py", stack=0, result={"host": host, "messages": lengths}, **shared)
    rows = {row["implementation"]: row for row in tables(api, "sort=stack")[0]["rows"]}
    assert (list(rows), rows["dilithium-py"]["author"]) == (["ref", "dilithium-py"], None)
    for path in (f"/jobs/{job}", "/compare?row=1&row=2"):
        page = api.get(path, None).text
        for shown in ("the governor is powersave", "25.0 ms", "7,500", "<polyline"):
            assert shown in page, (path, shown)


def test_the_times_of_other_functions_are_stored_and_shown(api):
    timed = FunctionTiming(call="sign_mu", name="lib_sign_extmu", cycles=summarise([123_456]))
    job = enter(api, "ref", scheme="ml-dsa-44", version=None, result={"functions": [timed]})
    page = api.get(f"/jobs/{job}", None).text
    for shown in ("lib_sign_extmu", "sign an external mu", "123,456"):
        assert shown in page
