"""The system's Redis, run on a free port and a random password. It saves nothing."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

import redis

from pqfarm.model.errors import FarmError
from pqfarm_cli.farm.child import Child
from pqfarm_cli.farm.data_folder import write_private
from pqfarm_cli.farm.loopback import HOST, start_server


class RedisServer:
    child: Child

    def __init__(self, folder: Path, log: Path) -> None:
        self._folder = folder
        self._log = log
        self._password = secrets.token_hex(24)
        self._port = 0

    def start(self) -> None:
        self.child = start_server(self._launch, self._answers, self._port)

    def stop(self) -> None:
        self.child.stop()

    def url(self, database: int = 0) -> str:
        return f"redis://:{self._password}@{HOST}:{self._port}/{database}"

    def connect(self, database: int = 0) -> redis.Redis:
        return redis.Redis.from_url(self.url(database), socket_timeout=5)

    def _launch(self, port: int) -> Child:
        program = shutil.which("redis-server")
        if not program:
            raise FarmError("The Redis server is not installed. Run `pqfarm doctor`.")
        self._port = port
        self._folder.mkdir(mode=0o700, exist_ok=True)
        # In a file, since every user can read a command line.
        configuration = self._folder / "redis.conf"
        write_private(configuration, f"requirepass {self._password}\n")
        options = ["--bind", HOST, "--port", str(port), "--save", "", "--dir", str(self._folder)]
        return Child("Redis", [program, configuration, *options], log=self._log)

    def _answers(self) -> bool:
        with suppress(redis.RedisError), self.connect() as client:
            return bool(client.ping())
        return False
