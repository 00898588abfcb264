from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

from pqfarm.model.results import Finding, KatCoverage
from pqfarm.model.vectors import VectorReport
from pqfarm.wire.nights import NightReport
from pqfarm_orchestrator.nightly.closing import alert_if_missing, close_if_over
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.starting import due_night, start_night
from tests.integration.orchestrator.entries import BOARD, enter, names
from tests.support.samples import passing_result

HOST, OTHER_BOARD = "x86-64", "virtual-nucleo-l4r5zi"
THREE_HOURS_AGO = (datetime.now(UTC) - timedelta(hours=3)).time()
SETTINGS = NightlySettings(nightly_at=THREE_HOURS_AGO, nightly_webhook="https://chat.example/key")


def step(api, action):
    with api.database.transaction() as session:
        return action(session, SETTINGS)


def start_if_due(session, settings):
    due = due_night(session, settings)
    return due and start_night(session, settings, due)


def night(api, answer=passing_result):
    """Starts one by hand, answers its jobs, and returns its report."""
    started = NightReport.model_validate(api.post("/nights", "admin").json())
    for cell in started.cells:
        lease = api.claim(cell.job_id, board=cell.target, target=cell.target)
        assert api.tell(lease, "result", answer(lease.spec)).is_success
    step(api, close_if_over)
    return report(api, started.id)


def report(api, night_id):
    return NightReport.model_validate(api.get(f"/api/v1/nights/{night_id}", None).json())


def statuses(found):
    return {(cell.implementation, cell.target): cell.status for cell in found.cells}


def wrong_on_the_board(spec):
    if spec.target != BOARD:
        return passing_result(spec)
    seed = spec.vector_sets[-1].seeds[3]
    finding = Finding(kind="wrong-answer", message="A wrong <ciphertext>.", stage="kat", seed=seed)
    changes = {"verdict": "fail", "verified": False, "operations": {}, "findings": [finding]}
    stages = {"build": "pass", "kat": "fail"}
    return passing_result(spec, stages=stages, **changes)


def test_a_missed_night_starts_once_however_many_schedulers_ask(api):
    enter(api, "mine")
    assert not step(api, start_if_due), "nothing was published when it was due"
    api.sql("UPDATE submissions SET published_at = now() - interval '9 days'")
    with ThreadPoolExecutor() as pool:
        started = list(pool.map(step, [api] * 4, [start_if_due] * 4))
    assert sum(map(bool, started)) == 1
    assert api.sql("SELECT priority FROM jobs WHERE nightly") == [-50]
    assert api.post("/nights", "admin").status_code == 409


def test_a_missing_night_raises_one_alert(api, monkeypatch):
    monkeypatch.setenv("PQFARM_NIGHTLY_AT", THREE_HOURS_AGO.isoformat())  # The page reads it.
    enter(api, "mine")
    api.sql("UPDATE submissions SET published_at = now() - interval '9 days'")
    for _ in range(2):
        step(api, alert_if_missing)
    assert api.sql("SELECT body->>'event' FROM deliveries") == ["night-missing"]
    assert "has not started" in api.get("/nightly", None).text
    step(api, start_if_due)
    assert "has not started" not in api.get("/nightly", None).text


def test_a_seed_that_fails_is_kept_and_costs_the_rank_until_it_passes(api):
    first = enter(api, "mine")
    enter(api, "private", target=HOST, publish=False)
    both = {("mine by submit", BOARD): "agrees", ("mine by submit", HOST): "agrees"}
    assert statuses(night(api)) == both
    assert api.sql("SELECT count(*) FROM deliveries") == [0]

    (change,) = night(api, wrong_on_the_board).changes
    assert (change.target, change.was, change.status) == (BOARD, "agrees", "differs")
    assert change.in_minority
    assert change.replay[-1].endswith(f"--target {BOARD} --seed {change.seed}")
    assert api.sql("SELECT body->>'event' FROM deliveries") == ["night-changed"]
    assert names(api, f"target={BOARD}") == []
    assert "A wrong &lt;ciphertext&gt;." in api.get("/nightly", None).text
    assert "| mine by submit | differs | agrees |" in api.get("/api/v1/nights/2?format=md").text
    feed = ElementTree.fromstring(api.get("/nightly/feed.xml", None).content)
    assert "agrees, now differs" in feed.find(".//{*}summary").text

    def mended(spec):
        assert change.seed in spec.vector_sets[0].seeds
        return passing_result(spec)

    assert statuses(night(api, mended)) == both
    assert names(api, f"target={BOARD}") == ["mine"]
    submission = api.get(f"/api/v1/submissions/{api.job(first).submission_id}").json()
    assert [job["id"] for job in submission["jobs"]] == [first]


def test_without_a_reference_the_majority_decides(api):
    for target in (BOARD, HOST, OTHER_BOARD):
        enter(api, "mine", target=target)

    def answer(spec):
        seed, own = spec.vector_sets[-1].seeds[0], "odd" if spec.target == HOST else "usual"
        digests = {seed: {"shared_secret": own, "public_key": "usual", "ciphertext": own}}
        kat = KatCoverage(records=1, sha256_first="0" * 64, sha256_all="0" * 64, published="none")
        vectors = [VectorReport(name="seeds", ran=1, digests=digests)]
        return passing_result(spec, verified=False, kat=kat, vectors=vectors)

    (odd,) = night(api, answer).changes
    assert (odd.target, odd.in_minority) == (HOST, True)
    assert "the ciphertext differs. 1 of 3 runs" in odd.detail


def test_what_the_budget_left_out_says_so_and_goes_first_next_time(api):
    for name in ("first", "second"):
        enter(api, name)
    cells = api.post("/nights", "admin").json()["cells"]
    lease = api.claim(cells[0]["job_id"], board=BOARD, target=BOARD)
    api.tell(lease, "result", passing_result(lease.spec))
    step(api, close_if_over)
    assert report(api, 1).ended_at is None
    api.sql("UPDATE nights SET deadline = now()")
    step(api, close_if_over)
    late = report(api, 1).cells[1]
    assert (late.status, late.detail) == ("not-run", "The night's time budget ran out.")
    api.post("/nights", "admin")
    queued = api.sql("SELECT implementation FROM jobs WHERE state = 'queued' ORDER BY turn")
    assert queued == ["second", "first"]


def test_what_is_unpublished_leaves_the_archive(api):
    enter(api, "mine")
    assert night(api).cells
    api.sql("UPDATE submissions SET published_at = NULL")
    assert report(api, 1).cells == ()
    assert api.get("/api/v1/nights", None).json()["nights"][0]["counts"] == {}


@pytest.mark.parametrize(
    ("typed", "due"),
    [("2", "25T02:00"), (" 2:30 ", "25T02:30"), ("23:00", "24T23:00"), ("02:00+01:00", "25T01:00")],
)
def test_the_hour_as_people_type_it(typed, due):
    found = NightlySettings(nightly_at=typed).last_due(datetime(2026, 12, 25, 9, tzinfo=UTC))
    assert found == datetime.fromisoformat(f"2026-12-{due}Z")
