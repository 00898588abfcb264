"""An orchestrator and workers as real processes."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

from pqfarm_orchestrator.app.listeners import LISTENERS
from pqfarm_orchestrator.storage.database import Database
from pqfarm_orchestrator.storage.migrate import migrate
from tests.integration.orchestrator.api import Api
from tests.support.runs import PQFARM, WITH_TOY_SCHEMES

LEASE_SECONDS = 3


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return value


class LiveFarm(Api):
    def __init__(self, database_url, redis_url, lease_seconds=LEASE_SECONDS):
        migrate(database_url)
        self._processes = []
        # Bound throughout, so the port stays ours while the orchestrator is down.
        self._listener = socket.create_server(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        super().__init__(httpx.Client(base_url=url, timeout=120), Database(database_url, LISTENERS))
        self._redis = {"PQFARM_REDIS_URL": redis_url}
        self._server = {"PQFARM_DATABASE_URL": database_url}
        self._server["PQFARM_LEASE_SECONDS"] = str(lease_seconds)
        self.agent_variables = {"PQFARM_URL": url, "PQFARM_TOKEN": self.tokens["agent"]}
        self.agent_variables |= self._redis

    def start_orchestrator(self):
        descriptor = self._listener.fileno()
        variables = self._server | self._redis | WITH_TOY_SCHEMES
        arguments = ["pqfarm_orchestrator", "serve", "--fd", str(descriptor)]
        self.orchestrator = self._start(arguments, variables, pass_fds=[descriptor])

    def start_worker(self, board="one", *arguments, **keys):
        command = ["tests.system.worker.scripted_worker", board, *map(str, arguments)]
        return self._start(command, self.agent_variables, **keys)

    def start_agent(self, *arguments, **keys):
        command = [PQFARM, "agent", *arguments]
        return self.launch(command, self.agent_variables | WITH_TOY_SCHEMES, **keys)

    def board(self, name):
        found = self.get("/api/v1/boards", "admin").json()["boards"]
        return next((one for one in found if one["name"] == name), {})

    def order(self, name, order):
        assert self.post(f"/boards/{self.board(name)['id']}/{order}", "admin").is_success

    def checks(self, name):
        return self.sql(
            "SELECT cause || ' ' || passed FROM health_checks JOIN boards ON boards.id = board_id "
            f"WHERE name = '{name}' ORDER BY created_at"
        )

    def boards_that_tried(self, job_id):
        return self.sql(
            "SELECT name FROM attempts JOIN boards ON boards.id = board_id "
            f"WHERE job_id = {job_id} ORDER BY fence"
        )

    def result(self, job_id):
        return eventually(lambda: self.job(job_id).result)

    def outcomes(self, job_id):
        return self.sql(f"SELECT outcome FROM attempts WHERE job_id = {job_id} ORDER BY fence")

    def close(self):
        for process in self._processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._listener.close()
        self.http.close()
        self.database.close()

    def _start(self, arguments, variables, **keys):
        return self.launch([sys.executable, "-m", *arguments], variables, **keys)

    def launch(self, command, variables, **keys):
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig=KILL", *command],  # Even if the tests themselves are killed.
            env=os.environ | variables,
            cwd=Path(__file__).parents[3],
            start_new_session=True,
            **keys,
        )
        self._processes.append(process)
        return process
