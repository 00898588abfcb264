"""The lab's pages, probes, metrics and logs."""

import re
from dataclasses import replace
from uuid import uuid4

from prometheus_client.parser import text_string_to_metric_families

from pqfarm_cli.farm.redis_server import RedisServer
from tests.integration.lab.calls import claim_next, report
from tests.support.samples import SAMPLES, passing_result

SILICON = "stm32f4discovery"


def words(reply):
    return " ".join(re.sub(r"<[^>]*>", " ", reply.raise_for_status().text).split())


def pass_on_silicon(api, model_samples, image="ab"):
    job = api.submit(SILICON)
    lease = claim_next(api, "f4", SILICON)
    twin = {
        "target": f"virtual-{SILICON}",
        "timing_model": "1",
        "image": image * 32,
        "samples": dict.fromkeys(lease.spec.scheme.kind.operations, model_samples),
    }
    assert api.tell(lease, "result", passing_result(lease.spec, twin=twin)).is_success
    return job


def test_the_page_shows_all_but_private_jobs_and_notes_to_everyone(api):
    check = {"id": str(uuid4()), "cause": "fault", "step": "reset", "passed": False}
    for _ in range(2):
        report(api, "bad", health="quarantined", checks=[check | {"message": "<b>No\0 probe"}])
    assert api.sql("SELECT count(*) FROM health_checks") == [1]
    job, _ = api.submit(), api.submit()
    api.sql("UPDATE jobs SET created_at = now() - interval '330 s'")
    claim_next(api)

    public, admins = words(api.get("/lab", None)), words(api.browser("admin").get("/lab"))
    assert "x86-64 1 1 1 5 min 5 min" in public
    assert "bad x86-64 · heard from just now idle quarantined" in public
    for private in (f"job {job}", "&lt;b&gt;No", "Drain"):
        assert private in admins
        assert private not in public


def test_an_admin_drains_a_board_on_the_page(api):
    report(api)
    (board_id,) = api.sql("SELECT id FROM boards")
    assert (
        api.browser("submit").submit(f"/lab/boards/{board_id}", command="drain").status_code == 403
    )
    assert not report(api).drained
    assert (
        api.browser("admin").submit(f"/lab/boards/{board_id}", command="drain").status_code == 303
    )
    assert report(api).drained


def test_the_models_error_is_over_shared_seeds_and_each_images_latest_run(api):
    pass_on_silicon(api, [7])
    pass_on_silicon(api, [round(count * 1.02) for count in SAMPLES[:2]])
    published = pass_on_silicon(api, [round(SAMPLES[0] * 0.96)], image="cd")
    own = words(api.get("/lab/model"))
    assert "Mean difference 3.00% Largest difference 4.00% Operations 6 Programs 2" in own
    assert "keypair 1,000,200 1,020,204 +2.00%" in own
    assert "Nothing to compare yet" in words(api.get("/lab/model", None))
    api.publish(published)
    assert "Mean difference 4.00%" in words(api.get("/lab/model", None))


def test_metrics(api):
    api.submit(), api.submit()
    api.tell(claim_next(api), "release")
    report(api, "bad", health="quarantined")
    samples = {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(api.get("/metrics", None).text)
        for sample in family.samples
    }
    assert samples["pqfarm_target_queued", "x86-64"] == 2
    assert samples["pqfarm_target_healthy_boards", "x86-64"] == 1
    assert samples["pqfarm_board_health", "agent", "bad", "quarantined", "x86-64"] == 1
    assert samples["pqfarm_board_health", "agent", "bad", "good", "x86-64"] == 0
    assert samples["pqfarm_recent_attempts", "released", "x86-64"] == 1


def test_it_is_alive_but_not_ready_without_redis_or_the_right_schema(
    api, app, monkeypatch, tmp_path
):
    redis = RedisServer(tmp_path / "redis", tmp_path / "log")
    redis.start()
    monkeypatch.setitem(app.state._state, "farm", replace(app.state.farm, redis_url=redis.url()))
    assert api.get("/readyz", None).text == "ok"
    redis.stop()
    api.sql("UPDATE alembic_version SET version_num = '9' || version_num")
    try:
        unready = api.get("/readyz", None)
    finally:
        api.sql("UPDATE alembic_version SET version_num = substr(version_num, 2)")
    assert unready.status_code == 503
    assert re.fullmatch(r"The database is at revision 9.* Redis does not answer\.", unready.text)
    assert api.get("/healthz", None).text == "ok"
