import base64
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4

import pytest

from pqfarm.wire.broker import queue_name
from pqfarm_orchestrator.queue.broker import Broker, fill_empty_queues


@pytest.fixture
def publish(api, redis_server, redis_url):
    def publish_and_list_queue(_=None):
        with closing(Broker(redis_url)) as broker, api.database.transaction() as session:
            fill_empty_queues(session, broker)
        with redis_server.connect() as client:
            messages = client.lrange(queue_name("x86-64"), 0, -1)
        bodies = [json.loads(base64.b64decode(json.loads(each)["body"])) for each in messages]
        return [job_id for (job_id,), *_ in reversed(bodies)]

    for name in ("one", "two"):
        api.post("/boards", "agent", {"name": name, "target": "x86-64"})
    return publish_and_list_queue


def test_an_empty_queue_gets_the_most_urgent_job_for_each_board(api, publish, redis_server):
    nightly = api.submit(priority=-10)
    first, second, third = (api.submit() for _ in range(3))
    api.submit(target="stm32f4discovery")
    assert publish() == publish() == [first, second]
    api.claim(first)
    api.claim(second, board="two")
    with redis_server.connect() as client:
        client.flushall()
    assert publish() == [third, nightly]


def test_several_orchestrators_publish_a_job_once(api, publish):
    job = api.submit()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(publish, range(4))) == [[job]] * 4


def test_even_a_refused_claim_wakes_the_publisher_but_an_empty_one_does_not(api, app):
    nonce = uuid4()
    api.claim(api.submit(), nonce=nonce)
    app.state.farm.queue_changed.clear()
    assert api.try_claim("two").json() is None
    assert not app.state.farm.queue_changed.is_set()
    assert api.try_claim("two", nonce=nonce).status_code == 409
    assert app.state.farm.queue_changed.is_set()
