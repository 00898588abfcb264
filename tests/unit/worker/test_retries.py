"""How long a worker goes on trying, on a clock that only its own pauses move."""

from itertools import pairwise
from types import SimpleNamespace

import httpx
import pytest
import tenacity

from pqfarm.wire import connection
from pqfarm.wire.connection import Refused, Unreachable, through_outages
from pqfarm_agents.worker.client import Orchestrator


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, calls=[])
    clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    for module in (connection, tenacity):
        monkeypatch.setattr(module, "time", clock)
    return clock


def hand_back(clock, status_at, **keys):
    def answer(_):
        clock.calls.append(clock.now)
        return httpx.Response(status_at(clock.now))

    orchestrator = Orchestrator(SimpleNamespace(url="http://127.0.0.1", token="any"))
    orchestrator._http = httpx.Client(
        base_url="http://127.0.0.1", transport=httpx.MockTransport(answer)
    )
    lease = SimpleNamespace(job_id=1, fence=1)
    through_outages(lambda: orchestrator.release(lease), **keys)


def test_a_lasting_500_is_a_refusal_after_five_tries(clock):
    with pytest.raises(Refused, match="answered 500"):
        hand_back(clock, lambda _: 500)
    assert clock.calls == [0, 0.25, 0.75, 1.75, 3.75]


def test_a_passing_500_is_outlasted(clock):
    hand_back(clock, lambda now: 500 if now < 1 else 204)
    assert len(clock.calls) == 4


def test_an_outage_is_waited_out_for_an_hour_with_longer_pauses(clock):
    with pytest.raises(Unreachable):
        hand_back(clock, lambda _: 503)
    pauses = [later - earlier for earlier, later in pairwise(clock.calls)]
    assert pauses[:5] == [0.25, 0.5, 1, 2, 4]
    assert set(pauses[5:]) == {5}
    assert 3_600 < clock.now <= 3_605


def test_a_shutdown_cuts_a_pause_short(clock):
    with pytest.raises(Unreachable):
        hand_back(clock, lambda _: 503, give_up=lambda: clock.now >= 9)
    assert clock.now == 9
