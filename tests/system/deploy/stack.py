"""The services of docker-compose.yml as plain processes, with their own commands and settings.

Only the names of hosts, the ports and the mounted paths are changed, to this machine's.
"""

import os
import re
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from sqlalchemy import make_url

from pqfarm_cli.farm import loopback
from pqfarm_cli.farm.child import Child
from tests.support.runs import PQFARM, WITH_TOY_SCHEMES
from tests.support.shared_data import CHECKOUT

BASE_ENVIRONMENT = WITH_TOY_SCHEMES | {
    "PATH": f"{PQFARM.parent}:{os.environ['PATH']}",
    "HOME": os.environ.get("HOME", "/tmp"),
    "PQFARM_LEASE_SECONDS": "5",
    **{name: os.environ[name] for name in ["PQFARM_CACHE"] if name in os.environ},
}


def compose_config(env_file, *more_files):
    """Through the real `docker-compose config`."""
    command = ["docker-compose", "--env-file", env_file, "--profile", "usb"]
    command += [f"--file={name}" for name in ("docker-compose.yml", *more_files)]
    return subprocess.run(
        [*command, "config"],
        cwd=CHECKOUT,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
        timeout=120,
    )


def make_secrets(env_file, **chosen):
    env_file.write_text("\n".join(f"{name}={value}" for name, value in chosen.items()))
    subprocess.run([CHECKOUT / "scripts/compose-secrets", env_file], check=True)
    return dict(line.split("=", 1) for line in env_file.read_text().splitlines())


class Stack(ExitStack):
    def __init__(self, folder, database_url, **settings):
        super().__init__()
        self.folder, database = folder, make_url(database_url)
        with ExitStack() as held:
            self.ports = {
                port: str(held.enter_context(loopback.listen(0)).getsockname()[1])
                for port in ("6379", "6380", "8000", "8443")
            }
        self.ports["5432"] = str(database.port)
        self._database = database.database
        self.secrets = make_secrets(
            folder / "env",
            POSTGRES_PASSWORD=database.password,
            PQFARM_AGENT_REDIS_URL="rediss://localhost:6380",
            PQFARM_NIGHTLY_AT="off",
            PQFARM_TLS_FOLDER=folder,
            PQFARM_TLS_GID=1,
            **settings,
        )
        _write_certificate(folder)
        config = compose_config(folder / "env", "deploy/compose.tls.yml")
        assert config.returncode == 0, config.stderr
        self.services = yaml.safe_load(config.stdout)["services"]

    def start(self, name):
        service = self.services[name]
        command = map(self._here, [*service.get("entrypoint", []), *service["command"]])
        return self.spawn(name, list(command), self.environment(name))

    def spawn(self, name, command, environment):
        child = Child(name, command, log=self.folder / f"{name}.log", environment=environment)
        self.callback(child.stop)
        return child

    def execute(self, name, *command):
        """As `docker compose exec` would."""
        environment = self.environment(name)
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)

    def is_healthy(self, name):
        form, *check = map(self._here, self.services[name]["healthcheck"]["test"])
        return not self.execute(
            name, *(["sh", "-c"] if form == "CMD-SHELL" else []), *check
        ).returncode

    def environment(self, name):
        given = self.services[name]["environment"]
        return BASE_ENVIRONMENT | {key: self._here(value) for key, value in given.items()}

    def _here(self, text):
        text = text.replace(":5432/pqfarm", f":5432/{self._database}").replace("$$", "$")
        text = re.sub(r"\b(postgres|redis|orchestrator)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: self.ports[port[0]], text)
        text = text.replace("--save ''", "--save '' --bind 127.0.0.1")
        return re.sub("/etc/pqfarm/tls|/tmp(?=/heartbeat)", str(self.folder), text)


def _write_certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "a test farm")])
    day = timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "certificate.pem").write_bytes(certificate.public_bytes(pem))
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "key.pem").write_bytes(key.private_bytes(pem, *plain))
