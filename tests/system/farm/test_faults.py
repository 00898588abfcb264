"""Whatever part of the farm is lost, no job is, and none counts twice."""

import httpx
import pytest

from pqfarm.model.results import Stage, Verdict
from pqfarm.wire.broker import queue_name
from tests.support.farm import eventually

TARGET = "virtual-stm32f4discovery"
JOB = ("ml-kem-512/ref", "--target", TARGET)


def assert_counted_once(farm, job_id):
    assert farm.result(job_id).verdict is Verdict.PASS
    assert farm.query("SELECT count(*) FROM results WHERE job_id = %s", job_id) == [(1,)]
    assert farm.query("SELECT count(*) FROM measurements WHERE job_id = %s", job_id) == [(3,)]


def test_an_agent_killed_mid_job(farm):
    (job_id,) = farm.submit(*JOB)
    worker = farm.child(f"local-{TARGET}")
    eventually(lambda: any("openocd" in str(each) for each in worker.children(recursive=True)))
    family = worker.children(recursive=True)
    worker.kill()

    assert_counted_once(farm, job_id)
    assert farm.job(job_id).attempts == 2
    assert farm.job(job_id).result.stages[Stage.FLASH] is Verdict.PASS
    assert [process for process in family if process.is_running()] == []
    assert f"The worker for {TARGET} was killed by signal 9" in farm.stderr


def test_redis_wiped_while_jobs_wait_in_it(farm):
    (running,) = farm.submit(*JOB)
    eventually(lambda: farm.job(running).attempts)
    consumer = farm.child(f"local-{TARGET}")
    consumer.suspend()  # Its child carries on with the job, and the next message stays in Redis.
    try:
        (waiting,) = farm.submit(*JOB, "--quick")
        with farm.redis() as client:
            eventually(lambda: client.llen(queue_name(TARGET)))
            client.flushall()
    finally:
        consumer.resume()

    for job_id in (running, waiting):
        assert_counted_once(farm, job_id)
        assert farm.job(job_id).attempts == 1


@pytest.mark.parametrize("victim", ["redis-server", "postgres", "pqfarm_orchestrator"])
def test_a_killed_service_is_started_again(farm, victim):
    def healthy():
        try:
            return farm.get("/api/v1/health")
        except httpx.HTTPError:
            return False

    restarts = farm.stderr.count("starting it again")
    (job_id,) = farm.submit("ml-kem-512/ref", "--target", "x86-64", "--quick")
    farm.child(victim).kill()
    eventually(lambda: farm.stderr.count("starting it again") > restarts)
    eventually(healthy)
    assert_counted_once(farm, job_id)
