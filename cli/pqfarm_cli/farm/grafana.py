"""Grafana, where it is installed: on loopback, with the farm's dashboards and no sign-in."""

import os
import secrets
import shutil
from pathlib import Path

from sqlalchemy import make_url

from pqfarm.catalogue import paths
from pqfarm_cli.farm import loopback
from pqfarm_cli.farm.data_folder import DataFolder
from pqfarm_cli.farm.supervisor import Daemon
from pqfarm_orchestrator.storage.database import one_transaction
from pqfarm_orchestrator.storage.grafana_roles import Audience, admit_grafana

_PACKAGED = "/usr/share/grafana"


class Grafana(Daemon):
    @property
    def url(self) -> str:
        return f"http://{loopback.HOST}:{self.environment['GF_SERVER_HTTP_PORT']}"


def prepare_grafana(data: DataFolder, database_url: str) -> Grafana | None:
    program = shutil.which("grafana") or shutil.which("grafana", path=f"{_PACKAGED}/bin")
    if program is None:
        return None
    password, database = secrets.token_hex(24), make_url(database_url)
    with one_transaction(database_url) as session:
        admit_grafana(session, Audience.PUBLIC, password)
    folder = data.path / "grafana"
    folder.mkdir(mode=0o700, exist_ok=True)
    settings = {
        "PATH": os.defpath,
        "GF_PATHS_DATA": str(folder),
        "GF_PATHS_PLUGINS": str(folder / "plugins"),
        "GF_PATHS_PROVISIONING": str(paths.DASHBOARDS / "provisioning"),
        "GF_LOG_MODE": "console",
        "GF_SERVER_HTTP_ADDR": loopback.HOST,
        "GF_SERVER_HTTP_PORT": str(loopback.free_port()),
        "GF_AUTH_ANONYMOUS_ENABLED": "true",
        "GF_AUTH_DISABLE_LOGIN_FORM": "true",
        "GF_SECURITY_ADMIN_PASSWORD": secrets.token_hex(24),
        "GF_ANALYTICS_REPORTING_ENABLED": "false",
        "GF_PLUGINS_PREINSTALL_AUTO_UPDATE": "false",
        "PQFARM_GRAFANA_BOARDS": str(paths.DASHBOARDS / "boards"),
        "PQFARM_GRAFANA_DATABASE_HOST": f"{database.host}:{database.port}",
        "PQFARM_GRAFANA_PUBLIC_PASSWORD": password,
    }
    command = [program, "server", f"--homepath={_home(Path(program))}"]
    return Grafana("Grafana", command, settings, data.log_file("grafana"))


def _home(program: Path) -> Path:
    """An unpacked release keeps its files beside `bin/`."""
    unpacked = program.resolve().parents[1]
    return unpacked if (unpacked / "conf/defaults.ini").is_file() else Path(_PACKAGED)
