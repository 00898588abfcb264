"""What the local farm hands to Grafana, as seen by a script in its place."""

from pathlib import Path
from string import Template

import psycopg
import yaml

from pqfarm_cli.farm.data_folder import DataFolder
from pqfarm_cli.farm.grafana import prepare_grafana
from pqfarm_orchestrator.storage.migrate import migrate


def test_the_provisioning_that_it_is_given_reaches_the_database(
    database_url, tmp_path, monkeypatch
):
    migrate(database_url)
    program = tmp_path / "bin/grafana"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\nenv\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")
    data = DataFolder(tmp_path / "data")
    with data.locked():
        grafana = prepare_grafana(data, database_url)
        grafana.start()
        grafana.child.finish()

    given = dict(line.split("=", 1) for line in data.log_file("grafana").read_text().splitlines())
    assert grafana.url == f"http://127.0.0.1:{given['GF_SERVER_HTTP_PORT']}"

    def provisioned(kind):
        (file,) = Path(given["GF_PATHS_PROVISIONING"], kind).iterdir()
        return yaml.safe_load(Template(file.read_text()).substitute(given))

    (provider,) = provisioned("dashboards")["providers"]
    assert len(list(Path(provider["options"]["path"]).glob("*.json"))) == 4
    (source,) = provisioned("datasources")["datasources"]
    login = f"{source['user']}:{source['secureJsonData']['password']}@{source['url']}"
    with psycopg.connect(f"postgresql://{login}/{database_url.rpartition('/')[2]}") as connection:
        assert connection.execute("TABLE leaderboard").fetchall() == []
