"""The site outlives every other part of `pqfarm up`."""

import re
from contextlib import ExitStack

import httpx
import pytest

from pqfarm.model.errors import FarmError
from pqfarm.model.results import Verdict
from pqfarm_cli.farm import supervisor as supervising
from pqfarm_cli.farm.child import Child
from tests.support.farm import eventually


class Quitter:
    def __init__(self, log):
        self.log, self.starts = log, 0

    def start(self):
        self.starts += 1
        self.child = Child("The quitter", ["sh", "-c", "echo no more; exit 4"], log=self.log)

    def stop(self):
        self.child.stop()


def test_only_an_essential_service_that_gives_up_ends_the_farm(tmp_path, monkeypatch):
    monkeypatch.setattr(supervising, "_PAUSES_SECONDS", (0,) * 7 + (300,))
    warnings, quitter = [], Quitter(tmp_path / "log")
    with ExitStack() as cleanup:
        supervisor = supervising.Supervisor(cleanup, warnings.append)
        supervisor.start(quitter, essential=False)
        eventually(lambda: supervisor.tend() or len(warnings) == 8)
        supervisor.tend()
        assert (quitter.starts, supervisor.keeps_failing(quitter)) == (8, True)
        assert re.search(r"(?s)status 4.*no more.*starting it again in 300 s", warnings[-1])

        supervisor.start(Quitter(tmp_path / "other log"))
        with pytest.raises(FarmError, match="status 4"):
            eventually(supervisor.tend)


def test_revoking_the_workers_token_gives_them_a_new_one(farm):
    file = farm.data / "tokens/agent"
    revoked = file.read_text()
    workers = [farm.child(f"local-{each}") for each in ("x86-64", "virtual-stm32f4discovery")]
    farm.query("UPDATE tokens SET revoked_at = now() WHERE name = 'agent' RETURNING id")
    eventually(lambda: not any(worker.is_running() for worker in workers))

    (job_id,) = farm.submit("ml-kem-512/ref", "--target", "x86-64", "--quick")
    assert farm.result(job_id).verdict is Verdict.PASS
    assert "The token agent no longer works, so a new one replaces it" in farm.stderr
    assert file.read_text() != revoked
    old = {"Authorization": f"Bearer {revoked.strip()}"}
    assert httpx.get(f"{farm.url}/api/v1/boards", headers=old, trust_env=False).status_code == 401
