import json
import os
import ssl
import subprocess
from contextlib import closing

import httpx
import pytest
import redis
import yaml
from kombu.exceptions import OperationalError

from pqfarm.wire.broker import queue_name
from pqfarm_orchestrator.queue.broker import Broker
from tests.support.farm import eventually
from tests.support.runs import BOARD, HOST
from tests.support.shared_data import CHECKOUT
from tests.system.deploy.stack import BASE_ENVIRONMENT, Stack, compose_config, make_secrets

ORCHESTRATOR = ("python", "-m", "pqfarm_orchestrator")


def test_there_is_no_default_password_and_no_privilege(tmp_path):
    env_file = tmp_path / "env"
    env_file.touch()
    assert "run scripts/compose-secrets" in compose_config(env_file).stderr

    assert make_secrets(env_file, REDIS_PASSWORD="chosen")["REDIS_PASSWORD"] == "chosen"
    services = yaml.safe_load(compose_config(env_file).stdout)["services"]
    assert len(services) == 9
    for name, service in services.items():
        assert not service.get("privileged"), name
        assert service["cap_drop"] == ["ALL"], name
        assert service["user"].partition(":")[0] not in ("0", "root"), name
        assert "healthcheck" in service or name == "migrate"
        assert "build" in service or service["image"].partition(":")[2][0].isdigit(), name
        if name.startswith("agent"):
            assert set(service["environment"]) == {"PQFARM_URL", "PQFARM_TOKEN"}
            assert list(service["networks"]) == ["agents"]


@pytest.mark.parametrize(
    ("version", "refused"),
    [("1.29.2", True), ("v2.9.0", True), ("2.14.2", True), ("2.15.0", False), ("5.0.1", False)],
)
def test_a_compose_that_cannot_start_the_agents_is_refused_at_once(tmp_path, version, refused):
    (tmp_path / "docker").write_text(f"#!/bin/sh\necho {version}\n")
    (tmp_path / "docker").chmod(0o755)
    ran = subprocess.run(
        [CHECKOUT / "scripts/compose-secrets", tmp_path / "env"],
        env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert (ran.returncode != 0, "2.15 or later" in ran.stderr) == (refused, refused)


def test_tls_opens_grafana_and_only_encrypted(tmp_path):
    make_secrets(
        tmp_path / "env",
        PQFARM_TLS_FOLDER="/tls",
        PQFARM_TLS_GID=110,
        GRAFANA_URL="https://farm.example:3443",
    )
    config = compose_config(tmp_path / "env", "deploy/compose.tls.yml").stdout
    grafana = yaml.safe_load(config)["services"]["grafana"]
    settings = grafana["environment"]
    assert {"published": 3443, "target": 3000} in grafana["ports"]
    assert settings["GF_SERVER_PROTOCOL"] == "https"
    assert settings["GF_SERVER_ROOT_URL"] == "https://farm.example:3443"
    assert settings["GF_SECURITY_COOKIE_SECURE"] == "true"
    assert not any("ANONYMOUS" in name for name in settings)
    mounts = dict(volume.split(":")[1::-1] for volume in grafana["volumes"])
    assert "/etc/grafana/provisioning" in mounts
    for setting, name in (("CERT_FILE", "certificate.pem"), ("CERT_KEY", "key.pem")):
        folder, file = os.path.split(settings[f"GF_SERVER_{setting}"])
        assert (mounts[folder], file) == ("/tls", name)
    assert grafana["group_add"] == ["110"]
    assert grafana["healthcheck"]["test"][-1] == "https://127.0.0.1:3000/api/health"


@pytest.fixture
def stack(tmp_path, database_url):
    with Stack(tmp_path, database_url) as running:
        yield running


def start_healthy(stack, *names):
    children = [stack.start(name) for name in names]
    for name, child in zip(names, children, strict=True):
        eventually(lambda: child.check() or stack.is_healthy(name), seconds=240)  # noqa: B023
    return children


def test_the_services_run_a_farm_that_an_agent_joins_over_tls(stack, monkeypatch):
    assert stack.is_healthy("postgres")
    assert not stack.is_healthy("orchestrator")
    stack.start("migrate").finish()
    server, *_ = start_healthy(stack, "redis", "orchestrator", "scheduler", "agent-virtual")

    def token(name, scope):
        issued = stack.execute("orchestrator", *ORCHESTRATOR, "token", name, "--scope", scope)
        assert issued.stdout, issued.stderr
        return issued.stdout

    url, certificate = f"https://localhost:{stack.ports['8443']}", stack.folder / "certificate.pem"
    outside = BASE_ENVIRONMENT | {"PQFARM_URL": url, "SSL_CERT_FILE": str(certificate)}
    remote, admin = token("remote", "agent").strip(), token("admin", "admin").strip()
    stack.spawn("remote", ["pqfarm", "agent", "--target", HOST], outside | {"PQFARM_TOKEN": remote})
    api = stack.enter_context(
        httpx.Client(
            base_url=f"{url}/api/v1",
            verify=ssl.create_default_context(cafile=certificate),
            headers={"Authorization": f"Bearer {remote}"},
            trust_env=False,
            timeout=60,
        )
    )
    board = {"name": "any", "target": HOST}
    eventually(lambda: api.post("/boards/broker", json=board).is_success, seconds=240)
    granted = api.post("/boards/broker", json=board).json()["redis_url"]
    assert granted.startswith("rediss://pqfarm-agent-")

    server.stop()  # Redis forgets its users.
    start_healthy(stack, "redis")
    submit = ["pqfarm", "submit", "toy-signature/ref", "--quick", "--wait", "--json"]
    stack.spawn("submit", submit, outside | {"PQFARM_TOKEN": admin}).finish(500)
    printed = (stack.folder / "submit.log").read_text()
    results = json.JSONDecoder().raw_decode(printed, printed.index("{\n"))[0]["results"]
    assert {one["target"]: one["verdict"] for one in results} == {HOST: "pass", BOARD: "pass"}

    with redis.Redis.from_url(granted, ssl_ca_certs=str(certificate)) as as_agent:
        assert as_agent.llen(queue_name(HOST)) == 0
        for command in (("LLEN", queue_name(BOARD)), ("LPUSH", queue_name(HOST), 1), ("FLUSHALL",)):
            with pytest.raises(redis.exceptions.NoPermissionError):
                as_agent.execute_command(*command)
        with closing(Broker(granted)) as stranger, pytest.raises(OperationalError, match="verify"):
            stranger.ping()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        misnamed = Broker(granted.replace("@localhost", "@127.0.0.1"))
        with closing(misnamed), pytest.raises(OperationalError, match="mismatch"):
            misnamed.ping()

        token("remote", "agent")  # Which ends the earlier one.
        eventually(lambda: is_refused(as_agent))


def is_refused(client):
    try:
        return not client.ping()
    except redis.ConnectionError:
        return True
