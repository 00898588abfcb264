"""A running `pqfarm up`, driven from outside as a user drives it."""

import json
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
import redis

from pqfarm.wire.submissions import API_PREFIX, Job

PQFARM = Path(sys.executable).with_name("pqfarm")
_MARK = "PQFARM_TEST_FARM"


def eventually(condition, seconds=90):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return value


class Farm:
    """It can be started again on the same data. Leaving its `with` block stops it."""

    def __init__(self, folder, command=PQFARM, **environment):
        self.data = folder / "farm data"
        self.command = command
        self.process = None
        self._stdout = folder / "stdout"
        self._stderr = folder / "stderr"
        self._environment = {
            **os.environ,
            "PQFARM_LEASE_SECONDS": "5",
            "PQFARM_NIGHTLY_AT": "off",
            "PQFARM_FILL": "off",
            _MARK: uuid.uuid4().hex,
            **environment,
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop()

    def start(self, *options):
        # As from a terminal, even if the tests run under nohup.
        command = "/usr/bin/env", "--default-signal=HUP", self.command
        with self._stdout.open("w") as stdout, self._stderr.open("w") as stderr:
            self.process = subprocess.Popen(
                [*command, "up", "--data", self.data, "--port", "0", *options],
                stdout=stdout,
                stderr=stderr,
                env=self._environment,
                cwd=self.data.parent,
                start_new_session=True,
            )

    def await_output(self, text):
        def printed():
            ended = self.process.poll() is not None
            found = text in self.stdout + self.stderr
            assert found or not ended, self.stderr
            return found

        eventually(printed, seconds=550)

    def run_once(self):
        """Runs `up --once` to its end, and keeps what it printed and the token that it made."""
        self.start("--once", "--json")
        assert self.process.wait(300) == 0, self.stdout + self.stderr
        assert self.processes() == []
        self.first_report, self.first_token = json.loads(self.stdout), self.token

    def serve(self):
        """Starts it, and returns once its first jobs are done and its boards can take more."""
        self.start()
        self.await_output("Ctrl-C stops the farm")
        eventually(self._has_healthy_boards, seconds=240)

    def _has_healthy_boards(self):
        boards = self.get(f"{API_PREFIX}/boards").json()["boards"]
        return all(one["state"] != "offline" and one["health"] == "good" for one in boards)

    def stop(self, number=signal.SIGINT):
        """Signals the whole foreground group, as a terminal does. Returns the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, number)
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()

    @property
    def stdout(self):
        return self._stdout.read_text()

    @property
    def stderr(self):
        return self._stderr.read_text()

    @property
    def url(self):
        return (self.data / "url").read_text().strip()

    @property
    def token(self):
        return (self.data / "tokens/admin").read_text().strip()

    def pqfarm(self, *arguments, **environment):
        """Runs another pqfarm command against this farm."""
        settings = {**os.environ, "PQFARM_URL": self.url, "PQFARM_TOKEN": self.token, **environment}
        return subprocess.run(
            [self.command, *arguments], env=settings, capture_output=True, text=True, timeout=300
        )

    def submit(self, *arguments):
        """Returns the new jobs' ids, without waiting."""
        call = self.pqfarm("submit", *arguments, "--json")
        assert call.returncode == 0, call.stderr
        return [job["id"] for job in json.loads(call.stdout)["jobs"]]

    def get(self, path):
        headers = {"Authorization": f"Bearer {self.token}"}
        reply = httpx.get(self.url + path, headers=headers, trust_env=False, timeout=30)
        return reply.raise_for_status()

    def job(self, job_id):
        return Job.model_validate_json(self.get(f"{API_PREFIX}/jobs/{job_id}").content)

    def result(self, job_id):
        return eventually(lambda: self.job(job_id).result)

    def query(self, statement, *parameters):
        url = self._setting("PQFARM_DATABASE_URL").replace("+psycopg", "")
        with psycopg.connect(url) as connection:
            return connection.execute(statement, parameters).fetchall()

    def redis(self):
        return redis.Redis.from_url(self._setting("PQFARM_REDIS_URL"))

    def child(self, word):
        """The process, started by the farm itself, that has `word` in its command line."""
        children = psutil.Process(self.process.pid).children()
        (found,) = (child for child in children if word in " ".join(child.cmdline()))
        return found

    def processes(self):
        """Every live process that stems from this farm, whoever its parent is now."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                # The servers overwrite their environment, but work in the data folder.
                marked = process.environ().get(_MARK) == self._environment[_MARK]
                if marked or Path(process.cwd()).is_relative_to(self.data.parent):
                    found.append(process)
        return found

    def _setting(self, name):
        return self.child("pqfarm_orchestrator serve").environ()[name]


@pytest.fixture(scope="session")
def farm(tmp_path_factory):
    """Shared, at its second start. The first measured ML-KEM in six jobs; a test may add more."""
    with Farm(tmp_path_factory.mktemp("farm")) as running:
        running.run_once()
        running.serve()
        yield running
        assert running.stop(signal.SIGINT) == 0
        assert running.processes() == []
