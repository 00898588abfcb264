"""On a small file system of the test's own, which really fills up."""

import os
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from fastapi.testclient import TestClient

from pqfarm.model.sources import SourceTree
from pqfarm_cli.farm.postgres import Postgres
from pqfarm_orchestrator.app.factory import create_app
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.storage.migrate import migrate
from tests.integration.lab.calls import claim_next
from tests.integration.orchestrator.api import Api
from tests.support.runs import PQFARM, WITH_TOY_SCHEMES, Ran
from tests.support.samples import passing_result
from tests.support.shared_data import CHECKOUT


def with_small_disk(place, size):
    return ["bwrap", "--dev-bind", "/", "/", "--size", str(size), "--tmpfs", str(place)]


@pytest.mark.parametrize(
    "kibibytes", [64, *(pytest.param(size, marks=pytest.mark.slow) for size in (700, 1_200))]
)
def test_on_an_agent_it_is_an_error_wherever_it_strikes(kibibytes):
    """Scratch folders and the cache share the disk, so all must be built again."""
    small_tmp = [*with_small_disk("/tmp", kibibytes << 10), "--die-with-parent"]
    small_tmp += ["--bind", CHECKOUT, CHECKOUT]  # It may lie under /tmp itself.
    done = subprocess.run(
        [*small_tmp, PQFARM, "run", "toy-signature/ref", "--target=x86-64", "--quick", "--json"],
        env=os.environ | WITH_TOY_SCHEMES | {"PQFARM_CACHE": "/tmp/cache", "TMPDIR": "/tmp"},
        capture_output=True,
        text=True,
        timeout=900,
    )
    ran = Ran(done.returncode, done.stdout, done.stderr)
    assert ran.status == 3, ran.stderr
    message = ran.finding("farm-error")["message"]
    assert "is full" in message or "No space left" in message


@contextmanager
def small_disk(place, size):
    """It is mounted for one process alone, through which others can reach it."""
    command = [*with_small_disk(place, size), "--die-with-parent", "sh", "-c", "echo $$; read end"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        yield Path(f"/proc/{int(holder.stdout.readline())}/root{place}")


def fill(path):
    with suppress(OSError), path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**20))


def test_under_the_database_it_loses_nothing_that_was_acknowledged(tmp_path, redis_url):
    (tmp_path / "disk").mkdir()
    with small_disk(tmp_path / "disk", 160 * 2**20) as disk:
        postgres = Postgres(disk / "postgres", tmp_path / "log")
        postgres.start()
        try:
            url = postgres.url("postgres")
            migrate(url)
            app = create_app(Settings(database_url=url, redis_url=redis_url))
            with closing(app.state.farm.database) as database:
                fill_and_free(Api(TestClient(app), database), disk, postgres)
        finally:
            postgres.stop()


def fill_and_free(api, disk, postgres):
    jobs = [api.submit() for _ in range(40)]
    fill(disk / "filler")
    refused = api.post("/sources", "submit", SourceTree(files={"big": os.urandom(2**20)}))
    assert refused.status_code == 503
    assert "disk is full" in refused.text

    acknowledged, lease, nonce = [], None, None
    for _ in jobs:
        nonce = uuid4()
        with suppress(httpx.HTTPStatusError):
            lease = claim_next(api, nonce=nonce)
            api.tell(lease, "result", passing_result(lease.spec)).raise_for_status()
            acknowledged.append(lease.job_id)
            continue
        break
    assert len(acknowledged) < len(jobs)

    postgres.child.stop(grace_seconds=0)
    (disk / "filler").unlink()
    postgres.start()
    assert api.sql("SELECT job_id FROM results ORDER BY 1") == acknowledged
    while lease := claim_next(api, nonce=nonce):  # First the call that was refused, as agents do.
        assert api.tell(lease, "result", passing_result(lease.spec)).json() == {"accepted": True}
        nonce = None
    assert api.sql("SELECT job_id FROM results WHERE verdict = 'pass' ORDER BY 1") == jobs
    assert api.sql("SELECT count(*) FROM attempts") == [len(jobs)]
