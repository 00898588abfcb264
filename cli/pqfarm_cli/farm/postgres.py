"""The system's PostgreSQL, run on a private folder, a free port and a random password."""

import os
import pwd
import secrets
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
from psycopg import sql

from pqfarm.model.errors import FarmError
from pqfarm_cli.farm.child import Child
from pqfarm_cli.farm.data_folder import write_private
from pqfarm_cli.farm.loopback import HOST, start_server

DATABASE = "pqfarm"
_ROLE = "pqfarm"
_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C"}


class Postgres:
    child: Child

    def __init__(self, folder: Path, log: Path, *, durable: bool = True) -> None:
        """Without `durable`, it is faster and a power cut may lose the data."""
        self._folder = folder
        self._log = log
        self._durable = durable
        self._user = _unprivileged_user()
        self._password = ""
        self._port = 0

    def start(self) -> None:
        if not (self._folder / "cluster").exists():
            self._create_cluster()
        self._password = (self._folder / "password").read_text().strip()
        self._await_earlier_server()
        self.child = start_server(self._launch, self._answers, self._port)

    def attach(self) -> bool:
        """To the server that another process is running on this folder, if there is one."""
        try:
            self._password = (self._folder / "password").read_text().strip()
            self._port = int((self._folder / "cluster/postmaster.pid").read_text().splitlines()[3])
        except (OSError, IndexError, ValueError):
            return False
        return self._answers()

    def stop(self) -> None:
        self.child.stop(grace_seconds=30)

    def url(self, database: str) -> str:
        """In SQLAlchemy's form."""
        return f"postgresql+psycopg://{_ROLE}:{self._password}@{HOST}:{self._port}/{database}"

    def connect(self, database: str = "postgres") -> psycopg.Connection[tuple[object, ...]]:
        url = self.url(database).replace("+psycopg", "", 1)
        return psycopg.connect(url, autocommit=True, connect_timeout=5)

    def ensure_database(self, name: str) -> None:
        with self.connect() as connection:
            if not connection.execute(
                "SELECT 1 FROM pg_database WHERE datname = %s", [name]
            ).rowcount:
                connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))

    def _create_cluster(self) -> None:
        """Under another name, so that an interrupted first start leaves no half a cluster."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        draft = self._folder / "cluster.new"
        shutil.rmtree(draft, ignore_errors=True)
        write_private(self._folder / "password", secrets.token_hex(24))
        if self._user:
            for path in (self._folder, self._folder / "password"):
                os.chown(path, self._user.pw_uid, self._user.pw_gid)
        with self._opened_folder() as (descriptor, folder):
            command: list[str | Path] = [
                find_programs() / "initdb",
                f"--pgdata={folder}/{draft.name}",
                f"--username={_ROLE}",
                f"--pwfile={folder}/password",
                *("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"),
                *([] if self._durable else ["--no-sync"]),
            ]
            self._run("PostgreSQL's initdb", command, descriptor).finish()
        draft.rename(self._folder / "cluster")

    def _launch(self, port: int) -> Child:
        self._port = port
        version = (self._folder / "cluster/PG_VERSION").read_text().strip()
        settings = {
            "listen_addresses": HOST,
            "port": port,
            "unix_socket_directories": "",
            "timezone": "UTC",
            "fsync": "on" if self._durable else "off",
        }
        with self._opened_folder() as (descriptor, folder):
            command: list[str | Path] = [
                find_programs(version) / "postgres",
                *("-D", f"{folder}/cluster"),
                *(f"--{name}={value}" for name, value in settings.items()),
            ]
            return self._run("PostgreSQL", command, descriptor)

    def _run(self, name: str, command: list[str | Path], descriptor: int) -> Child:
        return Child(
            name,
            command,
            log=self._log,
            environment=_ENVIRONMENT,
            user=self._user,
            pass_fds=[descriptor],
            stop_signal=signal.SIGINT,  # A fast shutdown, which does not wait for clients.
            orphan_signal=signal.SIGINT,
        )

    @contextmanager
    def _opened_folder(self) -> Iterator[tuple[int, str]]:
        """A path through a descriptor needs no right to the parents, such as root's home."""
        descriptor = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield descriptor, f"/proc/self/fd/{descriptor}"
        finally:
            os.close(descriptor)

    def _await_earlier_server(self) -> None:
        """After a crash it may still be shutting down, or its id may now be another program's."""
        lock = self._folder / "cluster/postmaster.pid"
        with suppress(FileNotFoundError, ValueError, psutil.NoSuchProcess, psutil.AccessDenied):
            earlier = psutil.Process(int(lock.read_text().partition("\n")[0]))
            if earlier.cwd() == str(lock.parent.resolve()) and psutil.wait_procs([earlier], 30)[1]:
                raise FarmError(
                    f"Process {earlier.pid} runs PostgreSQL on {lock.parent}. Stop it first."
                )
        lock.unlink(missing_ok=True)

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), self.connect():
            return True
        return False


def find_programs(version: str | None = None) -> Path:
    """The folder of the server's programs: the newest, unless the data needs a certain version."""
    debian = {
        program.parents[1].name: program.parent
        for program in Path("/usr/lib/postgresql").glob("[1-9][0-9]/bin/initdb")
    }
    if debian and (folder := debian.get(version or max(debian))):
        return folder
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    if version and debian:
        raise FarmError(
            f"The farm's data needs PostgreSQL {version}, and this machine has {max(debian)}. "
            f"Install postgresql-{version}, or convert the data with pg_upgrade."
        )
    raise FarmError("The PostgreSQL server is not installed. Run `pqfarm doctor`.")


def _unprivileged_user() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")
