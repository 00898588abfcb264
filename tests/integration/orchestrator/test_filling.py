"""What `pqfarm up` measures after its first table."""

from pqfarm.catalogue.schemes import catalogue
from pqfarm_cli.farm import first_jobs
from pqfarm_orchestrator.leaderboard.filling import earlier_submission, fill, filling
from tests.support.runs import BOARD, HOST
from tests.support.samples import passing_result

TARGETS = (HOST, BOARD)


def start(api):
    """Returns what it queued, in order."""
    (last,) = api.sql("SELECT coalesce(max(id), 0) FROM jobs")
    (admin,) = api.sql("SELECT id FROM users WHERE name = 'admin'")
    with api.database.transaction() as session:
        fill(session, admin, TARGETS)
    runs = f"SELECT array[scheme, implementation, target] FROM jobs WHERE id > {last} ORDER BY turn"
    return [tuple(run) for run in api.sql(runs)]


def ask(api, question, *arguments):
    with api.database.transaction() as session:
        return question(session, *arguments)


def run_next(api, target):
    job = api.sql(f"SELECT min(id) FROM jobs WHERE state = 'queued' AND target = '{target}'")[0]
    lease = api.claim(job, board=target, target=target)
    assert api.tell(lease, "result", passing_result(lease.spec)).json()["accepted"]
    return job


def test_every_standard_is_queued_once_tuned_ones_first(api):
    api.post("/submissions", "admin", first_jobs.ml_kem(TARGETS))
    queued = start(api)
    assert {(scheme, name) for scheme, name, _ in queued} == {
        (scheme, name)
        for scheme, entry in catalogue().items()
        for name in entry.implementations
        if entry.scheme.standing == "standard" and (scheme[:6], name) != ("ml-kem", "ref")
        if entry.scheme.featured
    }
    assert not {("avx2", BOARD), ("m4", HOST)} & {run[1:] for run in queued}
    for target in TARGETS:
        is_reference = [name == "ref" for _, name, on in queued if on == target]
        assert is_reference == sorted(is_reference)
    assert api.job(api.submit(BOARD)).place_in_queue <= 4

    api.sql("UPDATE jobs SET state = 'done' WHERE priority = 0")
    run_next(api, BOARD)
    progress = ask(api, filling)
    assert (progress.done, progress.total) == (1, len(queued))
    assert f"1 of {len(queued)} jobs done" in api.get("/leaderboard", None).text
    assert start(api) == []

    api.post(f"/submissions/{progress.submission_id}/cancel", "admin")
    assert "still filling" not in api.get("/leaderboard", None).text
    assert len(start(api)) == len(queued) - 1


def test_the_first_table_is_measured_again_only_if_its_figures_are_gone(api):
    request = first_jobs.ml_kem((BOARD,))
    api.submit(BOARD, caller="admin")
    assert ask(api, earlier_submission, request) is None
    api.post("/jobs/1/cancel", "admin")
    api.post("/submissions", "admin", request)
    assert ask(api, earlier_submission, request) == 2
    for _ in request.implementations:
        run_next(api, BOARD)
    assert ask(api, earlier_submission, request) == 2
    api.sql("UPDATE platforms SET epoch = epoch + 1")
    assert ask(api, earlier_submission, request) is None


def test_a_background_job_gives_its_board_to_a_persons_and_loses_no_try(api):
    def goes_on(lease):
        api.sql("UPDATE attempts SET started_at = started_at - interval '1 minute'")
        api.sql("UPDATE jobs SET created_at = created_at - interval '1 minute'")
        return api.tell(lease, "heartbeat", {}).json()["carry_on"]

    background = api.submit(priority=-100)
    for _ in range(4):
        lease = api.claim(background)
        api.submit(priority=-10), api.submit(BOARD)
        assert goes_on(lease)
        own = api.submit()
        assert not goes_on(lease)
        lease = api.claim(own)
        passed_over = api.submit()
        assert goes_on(lease)
        api.tell(lease, "result", passing_result(lease.spec))
        assert api.job(passed_over).state == api.job(background).state == "queued"
