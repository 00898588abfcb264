"""What a released version stored opens whole. `tests/fixtures/released` says what it holds."""

import io
import json
from contextlib import closing, contextmanager
from zipfile import ZipFile

import pytest
from fastapi.testclient import TestClient

from pqfarm.model.epoch import EPOCH
from pqfarm_orchestrator.app.factory import create_app
from pqfarm_orchestrator.leaderboard.remeasuring import queue_for_epoch
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.storage.backups import restore
from tests.integration.orchestrator.api import Api
from tests.integration.orchestrator.entries import BOARD, tables
from tests.support.runs import TESTS
from tests.support.samples import passing_result

RECORD = TESTS / "fixtures/released/0010"
TABLES = json.loads((RECORD / "manifest.json").read_text())["tables"]
RANKED = {
    ("ref", None, None),
    ("lattice", "first-member", "lattice"),
    ("src", "first-member", "alpha"),
    ("src", "first-member", "beta"),
    ("plain", "second-member", None),
}


def backup(edit):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        archive.write(RECORD / "manifest.json", "manifest.json")
        for table, stored in TABLES.items():
            member = f"tables/{table}.tsv"
            content = (RECORD / member).read_text() if stored["rows"] else ""
            archive.writestr(member, edit(table, content))
    return file


@contextmanager
def restored(postgres, redis_server, name, edit=lambda _, content: content):
    postgres.ensure_database(name)
    restore(postgres.url(name), backup(edit))
    app = create_app(Settings(database_url=postgres.url(name), redis_url=redis_server.url()))
    with closing(app.state.farm.database) as database:
        yield Released(TestClient(app), database)


class Released(Api):
    def __init__(self, http, database):
        self.http, self.database = http, database
        self.counts = {table: self.sql(f"SELECT count(*) FROM {table}")[0] for table in TABLES}
        self.sql("UPDATE tokens SET name = 'old ' || name")
        super().__init__(http, database)


@pytest.fixture(scope="module")
def api(postgres, redis_server):
    with restored(postgres, redis_server, "released") as opened:
        yield opened


def ranked(api, epoch):
    rows = [row for table in tables(api, f"epoch={epoch}&target={BOARD}") for row in table["rows"]]
    found = [(row["implementation"], row["author"], row["project"]) for row in rows]
    assert len(found) == len(set(found))
    return set(found)


def test_no_row_is_lost(api):
    expected = {table: stored["rows"] for table, stored in TABLES.items()}
    # On both targets `checkout` joins `lattice`, and on the board `src` becomes two.
    expected["entries"] += -2 + 1
    assert api.counts == expected


def test_every_page_opens(api):
    paths = ["/", "/leaderboard?epoch=1", "/projects", "/nightly/1", "/api/v1/nights/1"]
    paths += api.sql("""
        SELECT '/jobs/' || job_id FROM results
        UNION ALL SELECT '/api/v1/submissions/' || id FROM submissions
        UNION ALL SELECT '/entries/' || id FROM entries WHERE queued_in_epoch = 1
        UNION ALL SELECT '/projects/' || name FROM projects
        UNION ALL SELECT '/projects/' || name || '/commits/' || commits.id
                    FROM commits JOIN projects ON projects.id = project_id
    """)
    assert {path: api.get(path, None).status_code for path in paths} == dict.fromkeys(paths, 200)
    assert "free for all, see NOTES" in api.get("/projects/lattice", None).text


def test_a_project_has_its_history_steps_and_acceptances_under_one_name(api):
    steps = api.get("/api/v1/projects/lattice/steps", None).json()["steps"]
    assert [(one["branch"], one["before"], one["after"], one["accepted"]) for one in steps] == [
        ("main", 830_472, 910_478, {"by": "first-member", "reason": "Masking costs this."}),
        ("harden", 910_478, 1_000_483, {"by": "first-member", "reason": "So does hardening."}),
    ]
    history = api.get("/projects/lattice", None).text
    assert all(subject in history for subject in ("Start", "Mask encapsulation", "Explain"))
    for path in ("/projects/lattice", "/api/v1/jobs/10", "/api/v1/nights/1"):
        assert "checkout" not in api.get(path, None).text


def test_what_was_ranked_has_one_row_each_and_is_measured_again(api):
    assert ranked(api, 1) == RANKED
    with api.database.transaction() as session:
        assert queue_for_epoch(session, EPOCH) == 5 + 4, "`alpha` never ran on the host"
    for job in api.sql(f"SELECT id FROM jobs WHERE state = 'queued' AND target = '{BOARD}'"):
        lease = api.claim(job, target=BOARD)
        api.tell(lease, "result", passing_result(lease.spec)).raise_for_status()
    assert ranked(api, EPOCH) == RANKED


def test_two_names_that_ever_held_different_sources_stay_apart(postgres, redis_server):
    def edit(table, content):
        """Job 11 measured `lattice` at the commit that job 10 measured as `checkout`."""
        if table != "jobs":
            return content
        jobs = {line.partition("\t")[0]: line for line in content.splitlines()}
        own, other = (jobs[job].split("\t")[5] for job in ("11", "12"))
        for job in ("11", "20", "21"):
            jobs[job] = jobs[job].replace(own, other)
        return "".join(f"{line}\n" for line in jobs.values())

    with restored(postgres, redis_server, "released_apart", edit) as api:
        assert api.job(10).implementation == "checkout"
