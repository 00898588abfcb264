"""A night's spare time goes to fresh seeds, and a seed that fails is tried on every build."""

from datetime import UTC, datetime, timedelta

import pytest

from pqfarm.model import results
from pqfarm.model.vectors import VectorReport
from pqfarm.wire.leases import Lease
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.spare_time import forget_old_soaks, queue_soaks
from tests.integration.orchestrator.entries import BOARD, enter, names, tables
from tests.support.samples import passing_result

HOST, SILICON, SEED = "x86-64", "stm32f4discovery", "5e" * 16
SOAKED = {
    "vectors": [VectorReport(name="soak", ran=4_000, fresh=1_000)],
    "tested": results.Tested(exchanges=4_120),
}


def night_due(api, hours_ago=1):
    due = datetime.now(UTC) - timedelta(hours=hours_ago)
    api.sql(
        "INSERT INTO nights (due_at, deadline, ended_at) "
        f"VALUES ('{due}', now() + interval '5 hours', now())"
    )


def tick(api, **settings):
    with api.database.transaction() as session:
        queue_soaks(session, NightlySettings(**settings))


def queued(api):
    return api.sql("SELECT implementation || ' on ' || target FROM jobs WHERE state = 'queued'")


def take(api, target=BOARD):
    return Lease.model_validate(api.try_claim(board=target, target=target).json())


def soak(api, exchanges):
    lease = take(api)
    report = [VectorReport(name="soak", ran=exchanges, fresh=exchanges)] if exchanges else []
    result = passing_result(lease.spec, operations={}, vectors=report)
    assert api.tell(lease, "result", result).is_success
    return lease


def go_wrong(api, lease, **changes):
    finding = {"kind": "wrong-answer", "message": "Wrong.", "stage": "kat", "seed": SEED}
    failed = {"verdict": "fail", "verified": False, "operations": {}, "findings": [finding]}
    result = passing_result(lease.spec, stages={"kat": "fail"}, **failed, **changes)
    assert api.tell(lease, "result", result).is_success


def entry_page(api):
    return api.get(f"/entries/{tables(api)[0]['rows'][0]['id']}", None).text


def test_entries_take_turns_and_show_their_running_totals(api):
    first = enter(api, "first", 1_000, result=SOAKED)
    enter(api, "second", 2_000, result=SOAKED)
    enter(api, "private", result=SOAKED, publish=False)
    assert "4,120 exchanges, none wrong" in entry_page(api)
    night_due(api)
    leases = []
    for _ in range(3):
        tick(api)
        tick(api)
        assert len(queued(api)) == 1
        leases.append(soak(api, 1_550_000))
    assert [one.spec.implementation.name for one in leases] == ["first", "second", "first"]
    assert all(one.spec.only_soak for one in leases)
    assert "3.1 million exchanges, none wrong" in entry_page(api)
    assert tables(api)[0]["rows"][0]["job_id"] == first
    assert "only soaked the code" in api.get(f"/jobs/{leases[0].job_id}", None).text

    api.sql("UPDATE jobs SET created_at = now() - interval '2 days'")
    with api.database.transaction() as session:
        forget_old_soaks(session)
    assert api.sql("SELECT count(*) FROM jobs") == [3]
    assert "3.1 million exchanges, none wrong" in entry_page(api)


def test_peoples_jobs_go_first_and_an_admin_can_stop_the_rest(api):
    enter(api, "ranked", result=SOAKED)
    night_due(api)
    tick(api)
    least_urgent = api.submit(BOARD, priority=-100)
    assert take(api).job_id == least_urgent
    api.post("/nights/1/stop", "admin").raise_for_status()
    tick(api)
    assert queued(api) == []


@pytest.mark.parametrize(
    ("hours_ago", "result", "settings"),
    [(7, SOAKED, {}), (1, SOAKED, {"nightly_soak": False}), (1, {}, {})],
    ids=["a late night", "turned off", "an entry with no soak"],
)
def test_nothing_is_queued_for(api, hours_ago, result, settings):
    enter(api, "ranked", result=result)
    night_due(api, hours_ago)
    tick(api, **settings)
    assert queued(api) == []


def test_a_soak_that_gets_nowhere_is_not_queued_at_once_again(api):
    enter(api, "ranked", result=SOAKED)
    night_due(api)
    tick(api)
    soak(api, 0)
    tick(api)
    assert queued(api) == []


def test_a_wrong_answer_unranks_just_the_builds_that_give_it(api):
    for target in (BOARD, HOST, SILICON):
        enter(api, "mine", target=target, result=SOAKED)
    enter(api, "other", target=HOST)
    night_due(api)
    tick(api)
    api.sql(f"DELETE FROM jobs WHERE state = 'queued' AND target = '{HOST}'")
    assert queued(api) == [f"mine on {BOARD}"], "a physical board's soak is its twin's"
    go_wrong(api, take(api))
    assert names(api, f"target={BOARD}") == []
    assert sorted(queued(api)) == [f"mine on {SILICON}", f"mine on {HOST}"]

    # It fails on the twin first, and so never learns the board's platform.
    go_wrong(api, take(api, SILICON), platform=None)
    on_host = take(api, HOST)
    assert [one.seeds for one in on_host.spec.vector_sets] == [(SEED,), (SEED,)]
    api.tell(on_host, "result", passing_result(on_host.spec))
    assert names(api, f"target={SILICON}") == []
    assert sorted(names(api, f"target={HOST}")) == ["mine", "other"]
    assert queued(api) == []


def test_a_persons_failure_is_tried_on_other_builds_but_burdens_no_other_code(api):
    files = {"api.h": b"// mine"}
    enter(api, "mine", files=files)
    job = api.submit(HOST, name="copy", files=files, caller="other submitter")
    go_wrong(api, api.claim(job, board=HOST, target=HOST))
    assert [one.seeds for one in take(api).spec.vector_sets] == [(SEED,)]
    assert names(api) == ["mine"]
