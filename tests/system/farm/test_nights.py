import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from pqfarm.wire.nights import NightReport
from tests.support.farm import Farm, eventually
from tests.support.receiver import Receiver
from tests.support.runs import BOARD, HOST, WITH_TOY_SCHEMES, Copy

SIGNING = "    memmove(sm + CRYPTO_BYTES, m, mlen);\n"


def test_two_nights_through_the_scheduler(tmp_path):
    code = Copy(tmp_path / "toy", "toy-signature")
    (tmp_path / "farm").mkdir()
    with Receiver() as chat:
        settings = WITH_TOY_SCHEMES | {
            "PQFARM_NIGHTLY_AT": f"{datetime.now(UTC) - timedelta(minutes=2):%H:%M}",
            "PQFARM_NIGHTLY_WEBHOOK": chat.url,
            "PQFARM_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1",
        }
        with Farm(tmp_path / "farm", **settings) as farm:
            farm.start()
            farm.await_output("in the queue")
            ask(farm, "DELETE", "/submissions/1")  # ML-KEM would only make the nights longer.
            with second_scheduler(farm):
                publish(farm, code)
                assert {cell.status for cell in next_night(farm).cells} == {"agrees"}

                on_arm = "#ifdef __arm__\n    hedge[0] ^= 1;\n#endif\n"
                code.replace("sign.c", SIGNING, on_arm + SIGNING)
                publish(farm, code)
                report = next_night(farm)

            assert {cell.target: cell.status for cell in report.cells} == {
                HOST: "agrees",
                BOARD: "differs",
            }
            (change,) = report.changes
            assert (change.was, change.in_minority) == ("agrees", True)
            assert "record 0" in change.detail
            assert "signed message" in change.detail
            assert change.change in eventually(lambda: chat.bodies)[0]["text"]
            assert "in the minority" in farm.get("/nightly").text
            assert farm.query("SELECT count(*) FROM nights") == [(2,)]


@pytest.mark.slow
def test_spare_time_adds_to_an_entrys_running_total(tmp_path):
    code = Copy(tmp_path / "toy", "toy-signature")
    (tmp_path / "farm").mkdir()
    settings = WITH_TOY_SCHEMES | {
        "PQFARM_NIGHTLY_AT": f"{datetime.now(UTC) - timedelta(minutes=2):%H:%M}",
        "PQFARM_SOAK_LIMIT": "200",
    }
    with Farm(tmp_path / "farm", **settings) as farm:
        farm.start()
        farm.await_output("in the queue")
        ask(farm, "DELETE", "/submissions/1")
        publish(farm, code)
        next_night(farm)
        # The night's own job has 50 fresh seeds, and each soak 200.
        soaked = "SELECT 1 FROM soak_totals WHERE target = %s AND fresh >= 450"
        eventually(lambda: farm.query(soaked, BOARD), seconds=200)
        (table,) = farm.get(f"/api/v1/leaderboard?target={BOARD}").json()["tables"]
        page = farm.get(f"/entries/{table['rows'][0]['id']}").text
        assert int(re.search(r"([\d,]+) exchanges, none wrong", page)[1].replace(",", "")) > 700


def ask(farm, method, path, body=None):
    headers = {"Authorization": f"Bearer {farm.token}"}
    url = f"{farm.url}/api/v1{path}"
    reply = httpx.request(method, url, json=body, headers=headers, trust_env=False, timeout=60)
    reply.raise_for_status()


def publish(farm, code):
    """Its author tries it on the host alone."""
    chosen = ("--scheme", code.scheme, "--target", HOST, "--quick", "--json")
    call = farm.pqfarm("submit", code.folder, *chosen, **WITH_TOY_SCHEMES)
    assert call.returncode == 0, call.stderr
    ask(farm, "POST", f"/submissions/{json.loads(call.stdout)['id']}/publish", {"licence": "MIT"})


def next_night(farm):
    """A day goes by, as far as the record can tell."""
    ((before,),) = farm.query(
        "WITH n AS (UPDATE nights SET due_at = due_at - interval '1 day' RETURNING id), "
        "s AS (UPDATE submissions SET published_at = published_at - interval '1 day') "
        "SELECT coalesce(max(id), 0) FROM n"
    )
    ended = "SELECT id FROM nights WHERE id > %s AND ended_at IS NOT NULL"
    ((night_id,),) = eventually(lambda: farm.query(ended, before), seconds=400)
    return NightReport.model_validate_json(farm.get(f"/api/v1/nights/{night_id}").content)


@contextmanager
def second_scheduler(farm):
    settings = farm.child("pqfarm_orchestrator serve").environ()
    command = [sys.executable, "-m", "pqfarm_orchestrator", "beat"]
    with subprocess.Popen(command, env=os.environ | settings) as process:
        try:
            yield
            assert process.poll() is None
        finally:
            process.kill()
