"""A real agent with two boards, of which one misbehaves."""

import json
import signal

import psutil
import pytest
import tomli_w

from pqfarm.wire.lab import LabStatus
from tests.integration.lab.rig import CAUSES, TARGET, Rig, faults
from tests.support.runs import pqfarm
from tests.system.worker.live_farm import LiveFarm, eventually

PATIENCE = 600


@pytest.fixture(scope="module")
def farm(postgres, redis_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    postgres.ensure_database("two_boards")
    farm = LiveFarm(postgres.url("two_boards"), redis_server.url(8), lease_seconds=10)
    with Rig("bad") as farm.bad, Rig("good") as good, (folder / "log").open("w") as log:
        boards = [rig.board.model_dump(exclude_none=True) for rig in (farm.bad, good)]
        (folder / "boards.toml").write_text(tomli_w.dumps({"board": boards}))
        farm.start_orchestrator()
        farm.agent = farm.start_agent(folder / "boards.toml", stderr=log)
        farm.agent_log = folder / "log"
        try:
            eventually(lambda: health(farm, "bad") == health(farm, "good") == "good", PATIENCE)
            yield farm
        finally:
            farm.close()


def health(farm, name):
    return farm.board(name).get("health")


def boards_command(farm, *arguments):
    admin = farm.agent_variables | {"PQFARM_TOKEN": farm.tokens["admin"]}
    return pqfarm("boards", *arguments, env=admin)


@pytest.mark.parametrize("fault", faults(quick=["no probe"]))
def test_the_job_moves_to_the_other_board(farm, fault):
    farm.order("good", "drain")
    farm.bad.spoil(fault)
    try:
        job = farm.submit(TARGET, "toy-signature", options={"effort": "quick"})
        eventually(lambda: farm.job(job).attempts)
        farm.order("good", "resume")
        result = eventually(lambda: farm.job(job).result, PATIENCE)

        assert result.verdict == "pass", result.findings
        assert result.twin.samples.keys() == result.operations.keys()
        assert farm.boards_that_tried(job) == ["bad", "good"]
        assert farm.outcomes(job) == ["error", "finished"]
        reasons = farm.sql(f"SELECT reason FROM attempts WHERE job_id = {job} ORDER BY fence")
        assert CAUSES[fault] in reasons[0]
        eventually(lambda: health(farm, "bad") in ("recovering", "quarantined"), PATIENCE)
    finally:
        farm.bad.spoil(None)
        farm.order("bad", "resume")
        eventually(lambda: farm.checks("bad")[-1] == "admin true", PATIENCE)

    lines = [json.loads(line) for line in farm.agent_log.read_text().splitlines()]
    assert {line["board"] for line in lines if line.get("job_id") == job} == {"bad", "good"}


def test_an_admin_drains_a_board_by_its_name(farm):
    assert boards_command(farm, "drain", "Agent/Good").status == 0
    listed = LabStatus.model_validate(boards_command(farm, "list", "--json").document)
    assert [(one.name, one.state) for one in listed.boards] == [
        ("bad", "idle"),
        ("good", "drained"),
    ]


def test_a_dead_worker_is_replaced_and_sigterm_ends_them_all(farm):
    agent = psutil.Process(farm.agent.pid)
    next(one for one in agent.children() if "--board=bad" in one.cmdline()).kill()
    eventually(lambda: farm.checks("bad").count("start true") == 2, PATIENCE)
    family = agent.children(recursive=True)
    agent.send_signal(signal.SIGTERM)
    assert farm.agent.wait(60) == 0
    assert [one for one in family if one.is_running() and one.status() != "zombie"] == []
    assert farm.board("bad")["state"] == "offline"
