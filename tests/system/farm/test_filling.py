"""After its first table, `pqfarm up` fills the leaderboard."""

import pytest

from tests.support.farm import Farm, eventually
from tests.support.runs import BOARD

RUNNING = "SELECT id FROM jobs WHERE state = 'running' AND target = %s"
REPEATED = """SELECT scheme, implementation, target FROM jobs WHERE priority IN (0, -100)
    AND spec->'options'->>'effort' = 'standard' GROUP BY 1, 2, 3 HAVING count(*) > 1"""


@pytest.mark.slow
def test_it_gives_way_to_people_and_measures_nothing_twice(tmp_path):
    with Farm(tmp_path, PQFARM_FILL="on") as farm:
        farm.serve()
        farm.await_output("Your own jobs go first")
        eventually(lambda: "/m4" in farm.get(f"/leaderboard?target={BOARD}").text, seconds=400)
        assert "still filling" in farm.get("/").text

        # It takes far longer than a person will wait.
        slow = "scheme = 'slh-dsa-shake-256s' AND target = %s"
        (turned,) = farm.query(f"UPDATE jobs SET turn = -1 WHERE {slow} RETURNING id", BOARD)
        eventually(lambda: farm.query(RUNNING, BOARD) == [turned], seconds=400)
        (own,) = farm.submit("ml-kem-512/ref", "--quick", "--target", BOARD)
        assert farm.result(own).verdict == "pass"
        outcomes = farm.query(
            "SELECT outcome FROM attempts WHERE job_id = %s AND fence = 1", *turned
        )
        assert outcomes == [("released",)]
        assert farm.stop() == 0

        farm.serve()
        farm.await_output("Your own jobs go first")
        assert "An earlier start measured ML-KEM" in farm.stderr
        assert farm.query(REPEATED) == []
        assert farm.stop() == 0
        assert farm.processes() == []
