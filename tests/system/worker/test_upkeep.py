"""A worker looks after its board."""

import subprocess
import sys

import pytest

from pqfarm.wire.lab import Cause
from pqfarm_agents.worker.upkeep import next_check
from tests.system.worker.live_farm import LiveFarm, eventually

AN_OLDER_WORKER = """
import runpy, pqfarm.model.epoch
pqfarm.model.epoch.EPOCH -= 1
runpy.run_module("tests.system.worker.scripted_worker", run_name="__main__")
"""


@pytest.fixture(scope="module")
def farm(postgres, redis_server):
    postgres.ensure_database("upkeep")
    farm = LiveFarm(postgres.url("upkeep"), redis_server.url(9))
    farm.start_orchestrator()
    yield farm
    farm.close()


def test_a_bad_board_is_quarantined_until_an_admin_has_it_checked(farm, tmp_path):
    farm.start_worker("one", tmp_path / "unplugged")
    job = farm.submit(name="unplug", files={"api.h": b""})
    eventually(lambda: farm.board("one").get("health") == "quarantined")
    assert farm.checks("one")[:2] == ["start true", "fault false"]
    assert farm.board("one")["note"] == "It is unplugged."
    eventually(lambda: "1 quarantined" in (farm.job(job).obstacle or ""))
    assert farm.outcomes(job) == ["error"]

    farm.post(f"/jobs/{job}/cancel", "submit")
    waiting = farm.submit()
    (tmp_path / "unplugged").unlink()
    farm.order("one", "resume")
    assert farm.result(waiting).verdict == "pass"
    assert farm.board("one")["note"] is None


def test_a_worker_of_another_epoch_is_told_so(farm):
    command = [sys.executable, "-c", AN_OLDER_WORKER, "old"]
    worker = farm.launch(command, farm.agent_variables, stderr=subprocess.PIPE, text=True)
    assert "Install the farm's version on the agent" in worker.communicate(timeout=120)[1]
    assert farm.board("old") == {}


def test_an_agent_whose_token_is_revoked_stops(farm):
    agent = farm.start_agent("--target", "x86-64", stderr=subprocess.PIPE, text=True)
    eventually(lambda: farm.sql("SELECT id FROM boards WHERE name LIKE '%-x86-64'"))
    farm.sql("UPDATE tokens SET revoked_at = now() WHERE name = 'agent'")
    assert "has been revoked" in agent.communicate(timeout=120)[1]
    assert agent.returncode == 2


def test_a_good_board_is_checked_daily_and_a_bad_one_ever_less_often():
    assert next_check(0) == (Cause.DAILY, 86_400)
    assert [next_check(failures)[1] for failures in (1, 2, 3, 5_000)] == [60, 120, 240, 86_400]
